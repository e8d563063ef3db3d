import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heedful import HeedfulError
from heedful_export.evaluation import Policy, fit_calibration, is_informative
from heedful_runtime.calibration import outcome_of, phq_of


def normal_scores(count, share=0.3, seed=0):
    """Unit normals 1.5 apart, whose true log likelihood ratio is 1.5 * score - 1.125."""
    random = np.random.default_rng(seed)
    labels = (random.random(count) < share).astype(int)
    return random.normal(1.5 * labels), labels


def outcomes(scores, calibration):
    return np.array([outcome_of(score, calibration) for score in scores])


@pytest.mark.parametrize("share", [0.1, 0.6])
def test_recovers_the_likelihood_ratio_whatever_the_share_of_positives(share):
    calibration = fit_calibration(*normal_scores(20_000, share))
    assert (calibration.slope, calibration.intercept) == pytest.approx((1.5, -1.125), abs=0.07)
    assert calibration.prevalence == pytest.approx(share, abs=0.01)


def test_default_leaves_a_quarter_of_new_people_undecided_and_balances_the_rest():
    calibration = fit_calibration(*normal_scores(4000))
    scores, labels = normal_scores(4000, seed=1)
    found = outcomes(scores, calibration)
    decided = found != "indeterminate"
    assert decided.mean() == pytest.approx(0.75, abs=0.03)
    sensitivity = (found[decided & (labels == 1)] == "elevated").mean()
    specificity = (found[decided & (labels == 0)] == "not_elevated").mean()
    assert sensitivity == pytest.approx(specificity, abs=0.04)


@pytest.mark.parametrize(("sensitivity", "specificity"), [(0.95, 0.9), (0.9, None), (None, 0.9), (0.5, 0.5)])
def test_targets_are_met(sensitivity, specificity):
    scores, labels = normal_scores(500)
    found = outcomes(scores, fit_calibration(scores, labels, policy=Policy(sensitivity, specificity)))
    decided = found != "indeterminate"
    assert (found[decided & (labels == 1)] == "elevated").mean() >= (sensitivity or 0.5)
    assert (found[decided & (labels == 0)] == "not_elevated").mean() >= (specificity or 0.4)
    assert ("indeterminate" in found) == (sensitivity == 0.95)


def test_targets_leave_as_few_undecided_as_possible():
    scores, labels = normal_scores(80)
    ranked = labels[np.argsort(scores)]

    def meets(below, above):
        caught, cleared = above.sum(), (1 - below).sum()
        return caught >= 0.9 * (caught + below.sum()) and cleared >= 0.9 * (cleared + (1 - above).sum())

    fewest = min(
        high - low for high in range(81) for low in range(high + 1) if meets(ranked[:low], ranked[high:])
    )
    found = outcomes(scores, fit_calibration(scores, labels, policy=Policy(0.9, 0.9)))
    assert 0 < (found == "indeterminate").sum() == fewest


def test_separable_scores_give_a_modest_slope_and_decide_everyone():
    scores, labels = [0, 0.1, 0.2, 5, 5.1, 5.2], [0, 0, 0, 1, 1, 1]
    calibration = fit_calibration(scores, labels)
    assert 0 < calibration.slope < 1
    assert list(outcomes(scores, calibration)) == ["not_elevated"] * 3 + ["elevated"] * 3


@pytest.mark.parametrize("scores", [[3, 2, 1, 0], [1, 1, 1, 1]])
def test_scores_that_do_not_rise_decide_nobody(scores):
    calibration = fit_calibration(scores, [0, 0, 1, 1])
    assert not is_informative(calibration)
    assert set(outcomes([-50, *scores, 50], calibration)) == {"indeterminate"}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.floats(-1e4, 1e4, width=32), st.integers(0, 1)), max_size=20),
    st.sampled_from([Policy(), Policy(undecided=0), Policy(undecided=0.9), Policy(1, 1), Policy(0.1, 0.1)]),
)
def test_any_small_sample_gives_a_usable_calibration(pairs, policy):
    scores, labels = zip(*pairs, (0.0, 0), (1.0, 1), strict=True)
    calibration = fit_calibration(scores, labels, policy=policy)
    assert calibration.slope > 0
    assert calibration.lower <= calibration.upper
    assert math.isfinite(calibration.slope + calibration.intercept + calibration.upper + calibration.lower)


def test_abstentions_are_left_out():
    scores, labels = normal_scores(50)
    with_gaps = fit_calibration([*scores, None, None], [*labels, 1, 0], prevalence=0.2)
    assert with_gaps == fit_calibration(scores, labels, prevalence=0.2)


def test_phq_interval_covers_new_people():
    random = np.random.default_rng(0)
    phq = random.integers(0, 25, 3000)
    scores = phq + random.normal(0, 5, len(phq))
    scale = fit_calibration(scores[:1000], phq[:1000] >= 10, phq[:1000], scale="PHQ-8").phq
    estimates = [phq_of(score, scale) for score in scores[1000:]]
    covered = np.mean([e.low <= true <= e.high for e, true in zip(estimates, phq[1000:], strict=True)])
    assert covered == pytest.approx(scale.coverage, abs=0.04)
    assert fit_calibration(scores, phq >= 10, [None] * len(phq)).phq is None


@pytest.mark.parametrize(
    "bad",
    [
        lambda: fit_calibration([0, 1, None], [1, 1, 0]),
        lambda: Policy(sensitivity=90),
        lambda: Policy(undecided=1),
        lambda: Policy(sensitivity=0.9, undecided=0.2),
    ],
)
def test_refusals(bad):
    with pytest.raises(HeedfulError):
        bad()
