import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from evaluation.invented import changed, people
from heedful_export.evaluation import Prediction, measure
from heedful_export.evaluation.metrics import Sample, resamples, weighted_metrics
from heedful_export.evaluation.significance import differences, holm, t_test
from heedful_runtime.manifest import Calibration

CALIBRATION = Calibration(lower=0, upper=1, prevalence=0.4)
PEOPLE = people(200)
LABELS = np.array([person.label for person in PEOPLE])


def predictions(scores):
    return [Prediction.of(score, CALIBRATION) for score in scores]


def noisy(gap, seed=0):
    return np.random.default_rng(seed).normal(gap * LABELS).round(1)  # rounded, so that scores tie


def by_sklearn(scores, weights):
    called, weighted = scores >= 0.5, {"sample_weight": weights}
    decided = (scores < 0) | (scores >= 1)
    among_decided = metrics.precision_recall_fscore_support(
        LABELS[decided], called[decided], sample_weight=weights[decided]
    )
    probabilities = 1 / (1 + np.exp(-scores) * 0.6 / 0.4)
    return {
        "auc": metrics.roc_auc_score(LABELS, scores, **weighted),
        "brier": metrics.brier_score_loss(LABELS, probabilities, **weighted),
        "accuracy": metrics.accuracy_score(LABELS, called, **weighted),
        "f1_positive": metrics.f1_score(LABELS, called, **weighted),
        "f1_negative": metrics.f1_score(LABELS, called, pos_label=0, **weighted),
        "macro_f1": metrics.f1_score(LABELS, called, average="macro", **weighted),
        "macro_precision": metrics.precision_score(LABELS, called, average="macro", **weighted),
        "uar": metrics.balanced_accuracy_score(LABELS, called, **weighted),
        "npv": among_decided[0][0],
        "ppv": among_decided[0][1],
        "specificity": among_decided[1][0],
        "sensitivity": among_decided[1][1],
        "sensitivity_overall": metrics.recall_score(LABELS, scores >= 1, **weighted),
        "specificity_overall": metrics.recall_score(LABELS, scores >= 0, pos_label=0, **weighted),
        "undecided": np.average(~decided, weights=weights),
    }


def test_figures_and_resamples_agree_with_sklearn():
    scores = noisy(1)
    found = measure(PEOPLE, predictions(scores)).metrics
    expected = by_sklearn(scores, np.ones(len(scores)))
    assert {name: found[name].value for name in expected} == pytest.approx(expected)
    sample = Sample.of(PEOPLE, predictions(scores))
    weights = next(resamples(sample.person, count=3))
    resampled = weighted_metrics(sample, weights)
    for row, own in enumerate(weights):
        assert {name: resampled[name][row] for name in expected} == pytest.approx(by_sklearn(scores, own))


def test_interval_agrees_with_scipy():
    scores = noisy(1)
    found = measure(PEOPLE, predictions(scores), by=()).metrics["accuracy"]
    right = (scores >= 0.5) == LABELS
    expected = stats.bootstrap((right,), np.mean, method="percentile", random_state=0).confidence_interval
    assert (found.low, found.high) == pytest.approx(expected, abs=0.011)


def test_repeating_a_person_does_not_narrow_the_interval():
    scores = noisy(1)
    once = measure(PEOPLE, predictions(scores), by=())
    repeats = [changed(p, id=f"{p.id}-{copy}", group=p.id) for copy in range(4) for p in PEOPLE]
    repeated = measure(repeats, predictions(np.tile(scores, 4)), by=())
    assert (repeated.interviews, repeated.people) == (800, 200)
    assert dict(repeated.metrics["auc"]) == pytest.approx(dict(once.metrics["auc"]), abs=0.01)


def test_an_abstention_ranks_as_the_median():
    scores = noisy(1)
    wrong = (scores >= 0.5) != LABELS
    found = measure(PEOPLE, predictions(np.where(wrong, None, scores)), by=()).metrics
    filled = np.where(wrong, np.median(scores[~wrong]), scores)
    assert found["auc"].value == pytest.approx(metrics.roc_auc_score(LABELS, filled))
    assert found["insufficient"].value == pytest.approx(wrong.mean())
    silent = measure(PEOPLE, [Prediction()] * len(PEOPLE), by=()).metrics
    assert silent["auc"].value == 0.5
    assert "sensitivity" not in silent


def test_a_perfect_small_sample_keeps_its_doubt():
    found = measure(PEOPLE[:12], predictions(4 * LABELS[:12] - 2), by=()).metrics
    for name in ("sensitivity", "auc"):
        assert (found[name].value, found[name].low) == pytest.approx((1, 0.025 ** (1 / 6)))


def test_subgroups_count_everyone_and_name_no_rare_value():
    metas = [{"Site": " North ", "age": "29"}] * 100 + [{"site": "north", "age": 30}] * 94
    metas += [{"site": "Lighthouse"}] * 2 + [{}] * 4
    interviews = [changed(person, meta=meta) for person, meta in zip(PEOPLE, metas, strict=True)]
    scores = noisy(1)
    groups = measure(interviews, predictions(scores), by=["site", "age"]).subgroups
    assert [(group.value, group.interviews, bool(group.metrics)) for group in groups] == [
        ("north", 194, True),
        ("not stated", 4, False),
        ("rarer values", 2, False),
        ("under 30", 100, True),
        ("30 to under 45", 94, True),
        ("not stated", 6, False),
    ]
    assert groups[3].metrics["auc"].value == pytest.approx(metrics.roc_auc_score(LABELS[:100], scores[:100]))


def test_an_age_band_of_one_person_is_not_named():
    interviews = [changed(p, meta={"age": 25 if n else 80}) for n, p in enumerate(PEOPLE)]
    groups = measure(interviews, predictions(noisy(1))).subgroups
    assert [(group.value, group.people) for group in groups] == [("under 30", 199), ("rarer values", 1)]


def delong_p(first, second):
    def placements(scores):
        return (np.sign(scores[LABELS == 1][:, None] - scores[LABELS == 0]) + 1) / 2

    gap = placements(first) - placements(second)
    variance = sum(gap.mean(axis).var(ddof=1) / gap.shape[1 - axis] for axis in (0, 1))
    return 2 * stats.norm.sf(abs(gap.mean()) / variance**0.5)


def test_paired_test_agrees_with_delong():
    scores = {"good": noisy(1.5), "near": noisy(1.2, 1), "same": noisy(1.5), "chance": noisy(0, 2)}
    samples = {name: Sample.of(PEOPLE, predictions(own)) for name, own in scores.items()}
    near, same, chance = differences({"good": samples.pop("good")}, samples)
    assert near.p == pytest.approx(delong_p(scores["good"], scores["near"]), abs=0.02)
    assert (same.p, same.auc.value) == (1, 0)
    assert chance.p < chance.p_holm < 0.001


def test_holm_and_t_test():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    first, second = noisy(1)[:9], noisy(1)[9:40]
    for equal in (True, False):
        assert t_test(first, second, equal) == pytest.approx(
            stats.ttest_ind(first, second, equal_var=equal)[1]
        )
