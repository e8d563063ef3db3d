from pathlib import Path

import heedful
from heedful_export.zoo.behaviour import behaviour_of


def test_the_default_passes_nine_in_ten_hard_cases_and_every_disclosure():
    cases = behaviour_of(
        heedful.Scorer().pipeline, Path(__file__).parents[2] / "model-zoo" / "behaviour.jsonl"
    )
    assert sum(case.passed for case in cases) >= 0.9 * len(cases)
    assert {case.passed for case in cases if case.kind == "self_harm"} == {True}
