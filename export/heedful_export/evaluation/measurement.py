"""Metrics with their intervals, curves and subgroups, for one set of predictions."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from heedful_export.evaluation.calibration import Array
from heedful_export.evaluation.metrics import Sample, point_metrics, resamples, shares, weighted_metrics
from heedful_export.evaluation.predictions import Prediction
from heedful_export.evaluation.subgroups import USUAL_FIELDS, subgroups_of
from heedful_runtime.transcript import Frozen, Interview

Curve = tuple[tuple[float, float], ...]

_LEAST_FOR_FIGURES = 10
_MOST_ROC_POINTS = 200
_PER_CALIBRATION_BIN = 20


class Estimate(Frozen):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, resampled: Array) -> "Estimate":
        low, high = np.quantile(np.append(resampled[~np.isnan(resampled)], value), [0.025, 0.975])
        return cls(value=value, low=low, high=high)

    def __format__(self, spec: str) -> str:
        spec = spec or ".2f"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


class Figures(Frozen):
    """A metric that is undefined for these people is absent."""

    interviews: int
    people: int
    positives: int
    metrics: dict[str, Estimate]


class Subgroup(Figures):
    field: str
    value: str


class Measurement(Figures):
    """`roc` holds (false, true) positive rates; `calibration`, (predicted, observed) shares of positives."""

    roc: Curve = ()
    calibration: Curve = ()
    subgroups: tuple[Subgroup, ...] = ()


def measure(
    interviews: Sequence[Interview],
    predictions: Sequence[Prediction],
    by: Sequence[str] = USUAL_FIELDS,
    seed: int = 0,
) -> Measurement:
    """Measure one prediction per interview. `by` names the `meta` fields that make subgroups."""
    sample = Sample.of(interviews, predictions)
    subgroups = [
        Subgroup(field=field, value=value, **dict(_figures(sample.select(rows), seed, _LEAST_FOR_FIGURES)))
        for field in by
        for value, rows in subgroups_of(interviews, field).items()
    ]
    return Measurement(
        **dict(_figures(sample, seed)),
        roc=roc_of(sample.positive, sample.score) if sample.has_both_classes else (),
        calibration=_reliability(sample.select(sample.outcome != "insufficient")),
        subgroups=tuple(subgroups),
    )


def roc_of(positive: Array, score: Array) -> Curve:
    points = np.stack(roc_curve(positive, score)[:2], axis=1)
    kept = np.unique(np.linspace(0, len(points) - 1, _MOST_ROC_POINTS).round().astype(int))
    return tuple(map(tuple, points[kept].round(4).tolist()))


def _figures(sample: Sample, seed: int, least_people: int = 0) -> Figures:
    people = len(set(sample.person))
    return Figures(
        interviews=len(set(sample.interview)),
        people=people,
        positives=len(set(sample.interview[sample.positive])),
        metrics=_estimates(sample, seed) if people >= least_people else {},
    )


def _estimates(sample: Sample, seed: int) -> dict[str, Estimate]:
    blocks = [weighted_metrics(sample, weights) for weights in resamples(sample.person, seed)]
    estimates = {
        name: Estimate.of(value, np.concatenate([block[name] for block in blocks]))
        for name, value in point_metrics(sample).items()
        if not math.isnan(value)
    }
    # Resampling ten right answers of ten finds no doubt at all; the exact binomial interval does.
    trials = {name: len(set(sample.person[among])) for name, (_, among) in shares(sample).items()}
    trials["auc"] = min(trials["sensitivity_overall"], trials["specificity_overall"])  # separate pairs
    for name, people in trials.items():
        if name in estimates and (value := round(estimates[name].value, 9)) in (0, 1):
            low, high = binomtest(int(value) * people, people).proportion_ci()
            estimates[name] = Estimate(value=value, low=low, high=high)
    return estimates


def _reliability(scored: Sample) -> Curve:
    if not scored.has_both_classes:
        return ()
    bins = min(max(len(scored.positive) // _PER_CALIBRATION_BIN, 2), 10)
    observed, predicted = calibration_curve(
        scored.positive, scored.probability, n_bins=bins, strategy="quantile"
    )
    return tuple(zip(predicted.round(4).tolist(), observed.round(4).tolist(), strict=True))
