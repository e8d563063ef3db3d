"""Every metric, for many bootstrap resamples at once. A resample is a row of weights, one per interview."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np
from sklearn.metrics import brier_score_loss, precision_recall_fscore_support, roc_auc_score

from heedful_export.abstentions import with_medians
from heedful_export.corpus import person_of
from heedful_export.evaluation.calibration import Array
from heedful_export.evaluation.predictions import Prediction
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

RESAMPLES = 2000
_WEIGHTS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Sample:
    """Labels and predictions as columns. An abstention has the median score and probability.

    An interview that was tested in several runs has a row for each.
    """

    positive: Array
    interview: Array
    person: Array
    score: Array
    probability: Array
    outcome: Array
    leans_positive: Array
    phq_error: Array
    phq_covered: Array

    @classmethod
    def of(cls, interviews: Sequence[Interview], predictions: Sequence[Prediction]) -> "Sample":
        if not interviews or any(interview.label is None for interview in interviews):
            raise InputError("Measuring needs interviews that each have a label or a phq score.")
        pairs = list(zip(interviews, predictions, strict=True))
        estimated = [(i.phq, p.phq) if i.phq is not None and p.phq else None for i, p in pairs]
        return cls(
            np.array([interview.label == 1 for interview in interviews]),
            _numbered(interview.id for interview in interviews),
            people_of(interviews),
            with_medians([p.score for p in predictions]),
            with_medians([p.probability for p in predictions], 0.5),
            np.array([p.outcome for p in predictions]),
            np.array([p.leans_positive for p in predictions], bool),
            np.array([e and abs(e[1].score - e[0]) for e in estimated], float),
            np.array([e and e[1].low <= e[0] <= e[1].high for e in estimated], float),
        )

    def select(self, rows: Array) -> "Sample":
        return Sample(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def has_both_classes(self) -> bool:
        return bool(self.positive.any() and not self.positive.all())


def people_of(interviews: Sequence[Interview]) -> Array:
    """A number for each interview; those of one group share it."""
    return _numbered(map(person_of, interviews))


def _numbered(names: Iterable[str]) -> Array:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names])


def resamples(person: Array, seed: int = 0, count: int = RESAMPLES) -> Iterator[Array]:
    """Blocks of weights [resamples, interviews]. People are drawn, each with all their interviews."""
    people, of_row = np.unique(person, return_inverse=True)
    random = np.random.default_rng(seed)
    step = max(_WEIGHTS_AT_ONCE // len(person), 1)
    for start in range(0, count, step):
        rows = min(step, count - start)
        drawn = random.integers(len(people), size=(rows, len(people)))
        drawn += len(people) * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)[:, of_row].astype(float)


def weighted_auc(positive: Array, score: Array, weights: Array) -> Array:
    """The chance that a positive outranks a negative, a tie counting half."""
    order = np.argsort(score)
    starts = np.unique(score[order], return_index=True)[1]
    positives, negatives = (
        np.add.reduceat((weights * rows)[:, order], starts, axis=1) for rows in (positive, ~positive)
    )
    wins = (positives * (negatives.cumsum(axis=1) - negatives / 2)).sum(axis=1)
    return _ratio(wins, positives.sum(axis=1) * negatives.sum(axis=1))


def shares(sample: Sample) -> dict[str, tuple[Array, Array]]:
    """The metrics that are a share: who counts, and among whom."""
    positive, everyone = sample.positive, np.ones_like(sample.positive)
    elevated, cleared = sample.outcome == "elevated", sample.outcome == "not_elevated"
    decided = elevated | cleared
    return {
        "sensitivity": (elevated, positive & decided),
        "specificity": (cleared, ~positive & decided),
        "ppv": (positive, elevated),
        "npv": (~positive, cleared),
        "undecided": (sample.outcome == "indeterminate", everyone),
        "insufficient": (sample.outcome == "insufficient", everyone),
        "sensitivity_overall": (elevated, positive),
        "specificity_overall": (cleared, ~positive),
        "accuracy": (sample.leans_positive == positive, everyone),
        "phq_coverage": (sample.phq_covered == 1, ~np.isnan(sample.phq_covered)),
    }


def weighted_metrics(sample: Sample, weights: Array) -> dict[str, Array]:
    """Each metric for each row of weights; NaN where it is undefined."""

    def mean(values: Array, among: Array) -> Array:
        return _ratio(weights @ np.where(among, values, 0), weights @ among)

    classes = np.stack([~sample.positive, sample.positive], axis=1)
    called = np.stack([~sample.leans_positive, sample.leans_positive], axis=1)
    right, actual, calls = weights @ (classes & called), weights @ classes, weights @ called
    return {
        "auc": weighted_auc(sample.positive, sample.score, weights),
        "brier": mean((sample.probability - sample.positive) ** 2, np.ones_like(sample.positive)),
        **{name: mean(*share) for name, share in shares(sample).items()},
        **_by_class(right / np.maximum(calls, 1), _ratio(right, actual), _ratio(2 * right, actual + calls)),
        "phq_mae": mean(sample.phq_error, ~np.isnan(sample.phq_error)),
    }


def point_metrics(sample: Sample) -> dict[str, float]:
    """The sample's own figures, from scikit-learn where it has them."""
    found = {k: v.item() for k, v in weighted_metrics(sample, np.ones((1, len(sample.score)))).items()}
    if sample.has_both_classes:
        by_class = precision_recall_fscore_support(sample.positive, sample.leans_positive, zero_division=0)
        found |= {name: float(value) for name, value in _by_class(*by_class[:3]).items()}
        found["auc"] = float(roc_auc_score(sample.positive, sample.score))
        found["brier"] = float(brier_score_loss(sample.positive, sample.probability))
    return found


def _by_class(precision: Array, recall: Array, f1: Array) -> dict[str, Array]:
    """Each argument ends in an axis of two classes: negative, positive."""
    return {
        "f1_positive": f1[..., 1],
        "f1_negative": f1[..., 0],
        "macro_f1": f1.mean(axis=-1),
        "macro_precision": precision.mean(axis=-1),
        "uar": recall.mean(axis=-1),
    }


def _ratio(part: Array, whole: Array) -> Array:
    ratio: Array = np.divide(part, whole, out=np.full(part.shape, np.nan), where=whole > 0)
    return ratio
