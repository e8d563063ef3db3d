import random
from types import SimpleNamespace

import pytest
from scipy.stats import ttest_ind

from evaluation.invented import exchange
from heedful_export.analyses import Study, length
from heedful_export.analyses.categories import filler_rate
from heedful_export.analyses.speech import speech
from heedful_runtime.manifest import Calibration
from heedful_runtime.transcript import Interview, Turn


def planted(number):
    """Answers of 20 and 60 words. Only the last word of the second tells the label."""
    turns = [*exchange("One?", "word " * 20), *exchange("Two?", "word " * 59 + ("good", "bad")[number % 2])]
    return Interview(id=str(number), label=number % 2, turns=turns)


@pytest.fixture
def effects(monkeypatch):
    monkeypatch.setattr(
        length, "ungated_score", lambda _, turns, memo: sum(t.text.count("bad") for t in turns)
    )
    corpus = [planted(number) for number in range(12)]
    pipeline = SimpleNamespace(manifest=SimpleNamespace(calibration=Calibration()))
    run = SimpleNamespace(test=corpus, pipeline=lambda: pipeline)
    return length.length_effects(Study("planted", "planted", corpus, [run]))


def test_gating_finds_where_the_signal_lies(effects):
    overall, openings, extremes, rocs = ({n: dict(p) for n, p in c.series.items()} for c in effects.charts)
    assert (overall["interview"][60], overall["interview"][80]) == (0.5, 1)
    assert (overall["answer"][50], overall["answer"][60]) == (0.5, 0.75)
    assert (openings["first 1"], openings["first 2"][80]) == ({10: 0.5, 20: 0.5}, 1)
    assert (extremes["shortest answer"][20], extremes["longest answer"][60]) == (0.5, 1)
    assert (rocs["10 words"][0], rocs["all"][0]) == (0, 1)
    assert [(row[0], row[2][:4], row[3][:4]) for row in effects.tables[-1].rows] == [
        ("20 to 59", "0.50", "0.50"),
        ("60 to 149", "0.50", "1.00"),
    ]


def test_halves_keep_the_prompt_and_every_word():
    answer = [*exchange("Well?", "One, two"), Turn(role="participant", text="three. Four five six")]
    early, late = ([turn.text.strip() for turn in half] for half in length.halves_of(answer))
    assert (early, late) == (["Well?", "One, two three."], ["Well?", "Four five six"])


def test_lengths_by_order():
    charts = {chart.title[:9]: chart.series for chart in speech([planted(n) for n in range(12)]).charts}
    assert charts["Length by"]["positive"] == ((1, 20), (2, 60))
    assert charts["Where the"] == {"shortest": ((1, 1), (2, 0)), "longest": ((1, 0), (2, 1))}


def test_speaking_rate():
    rng = random.Random(0)
    rates = [rng.uniform(2, 3) - 0.5 * (number % 2) for number in range(20)]
    corpus = [
        Interview(
            id=str(n), label=n % 2, turns=[Turn(role="participant", text="a " * 30, start=0, end=30 / rate)]
        )
        for n, rate in enumerate(rates)
    ]
    _, _, positive, negative, p = speech(corpus).tables[-1].rows[0]
    assert (positive, negative) == pytest.approx((sum(rates[1::2]) / 10, sum(rates[::2]) / 10))
    assert float(p.lstrip("<")) == pytest.approx(
        ttest_ind(rates[1::2], rates[::2], equal_var=False)[1], abs=1e-3
    )
    assert "no speaking rate" in speech([planted(0), planted(1)]).note


def test_filler_rate_counts_phrases_once():
    assert filler_rate(["Um", "you", "know", "I", "likely", "know"]) == 2 / 6
