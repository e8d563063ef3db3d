"""Fits what turns a raw score into a probability, an outcome and a questionnaire estimate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from heedful_runtime.errors import InputError
from heedful_runtime.manifest import Calibration, PhqScale
from heedful_runtime.result import Scale

Array = NDArray[Any]
Numbers = Sequence[float | None] | Array

DEFAULT_UNDECIDED = 0.25
PHQ_COVERAGE = 0.8
_LEAST_PHQ_SCORES = 10
# For scores that do not rise with the label: the order is kept, and no score reaches a threshold.
_FLAT_SLOPE = 1e-3
_OUT_OF_REACH = 1000.0


@dataclass(frozen=True)
class Policy:
    """How the two thresholds are set. With nothing given, a quarter is left undecided.

    sensitivity, specificity: targets among the decided, met with as few undecided as possible. Either one
        alone gives a single threshold.
    undecided: the share to leave between the thresholds, placed to balance sensitivity and specificity
        among the decided. Fewer are left if the classes overlap less than that.
    """

    sensitivity: float | None = None
    specificity: float | None = None
    undecided: float | None = None

    def __post_init__(self) -> None:
        targets = [target for target in (self.sensitivity, self.specificity) if target is not None]
        if not all(0 < target <= 1 for target in targets):
            raise InputError("sensitivity and specificity must be shares above 0 and up to 1, such as 0.9.")
        if self.undecided is not None and not 0 <= self.undecided < 1:
            raise InputError("undecided must be a share from 0 to below 1, such as 0.25.")
        if targets and self.undecided is not None:
            raise InputError("Give either a share to leave undecided, or sensitivity and specificity.")


DEFAULT_POLICY = Policy()


def fit_calibration(
    scores: Numbers,
    labels: Sequence[int | None] | Array,
    phq: Numbers | None = None,
    policy: Policy = DEFAULT_POLICY,
    prevalence: float | None = None,
    scale: Scale = "PHQ-9",
) -> Calibration:
    """Fit on scores of people whom the model never saw. A score of None, an abstention, is left out.

    `prevalence` defaults to the share of positives. If the scores do not rise with the label, the result
    leaves everyone undecided and `is_informative` is false; the slope is never negative.
    """
    values, classes = np.array(scores, float), np.array(labels, float)
    known = np.isfinite(values) & np.isfinite(classes)
    positive = classes[known] == 1
    if positive.all() or not positive.any():
        raise InputError("Calibration needs scored interviews of both classes. Add more interviews.")
    slope, intercept = _platt(values[known], positive)
    if slope > 0:
        lower, upper = _thresholds(slope * values[known] + intercept, positive, policy)
    else:
        slope = _FLAT_SLOPE / (values[known].std() + 1)
        intercept, lower, upper = -slope * values[known].mean(), -_OUT_OF_REACH, _OUT_OF_REACH
    return Calibration(
        slope=slope,
        intercept=intercept,
        lower=lower,
        upper=upper,
        prevalence=np.nanmean(classes) if prevalence is None else prevalence,
        phq=None if phq is None else _phq_scale(values, np.array(phq, float), scale),
    )


def is_informative(calibration: Calibration) -> bool:
    """False if the scores that it was fitted on did not rise with the label."""
    return calibration.upper < _OUT_OF_REACH


def _platt(scores: Array, positive: Array) -> tuple[float, float]:
    """The line to the log likelihood ratio. Platt's softened targets keep it finite if classes separate."""
    if np.ptp(scores) == 0 or scores[positive].mean() <= scores[~positive].mean():
        return 0.0, 0.0
    positives, negatives = positive.sum(), (~positive).sum()
    targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centre, spread = scores.mean(), scores.std()
    fitted = LogisticRegression(C=1e6, tol=1e-8).fit(
        np.tile((scores - centre) / spread, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        sample_weight=np.concatenate([targets, 1 - targets]),
    )
    slope = fitted.coef_.item() / spread
    return slope, fitted.intercept_.item() - slope * centre - math.log(positives / negatives)


def _thresholds(ratios: Array, positive: Array, policy: Policy) -> tuple[float, float]:
    values = np.unique(ratios)
    cuts = np.concatenate([values[:1] - 1, (values[:-1] + values[1:]) / 2, values[-1:] + 1])
    # How many of each class lie below each cut.
    missed, cleared = (np.searchsorted(np.sort(ratios[rows]), cuts) for rows in (positive, ~positive))
    if policy.sensitivity is None and policy.specificity is None:
        share = DEFAULT_UNDECIDED if policy.undecided is None else policy.undecided
        lower, upper = _balanced_band(missed, cleared, share)
    else:
        lower, upper = _band_for_targets(missed, cleared, policy.sensitivity, policy.specificity)
    return cuts[lower], cuts[upper]


def _band_for_targets(
    missed: Array, cleared: Array, sensitivity: float | None, specificity: float | None
) -> tuple[int, int]:
    """The two closest cuts that meet the targets among the decided."""
    caught, alarmed = missed[-1] - missed, cleared[-1] - cleared

    def meets(right: Array, wrong: Array, target: float | None) -> Array:
        return np.flatnonzero(right >= (target or 0) * (right + wrong) - 1e-9)

    lower, upper = meets(caught, missed, sensitivity)[-1], meets(cleared, alarmed, specificity)[0]
    if lower >= upper:  # one threshold is enough
        only = upper if sensitivity is None else lower if specificity is None else (lower + upper) // 2
        return only, only
    # Widening the band on one side takes right answers from the other, so repeat until both hold.
    while True:
        band = meets(caught[upper], missed, sensitivity)[-1], meets(cleared[lower], alarmed, specificity)[0]
        if band == (lower, upper):
            return band
        lower, upper = band


def _balanced_band(missed: Array, cleared: Array, share: float) -> tuple[int, int]:
    """The two cuts, at most `share` of people apart, at which the worse of the two rates is best."""
    below = missed + cleared
    uppers = np.searchsorted(below, below + round(share * below[-1]), side="right") - 1
    caught, alarmed = missed[-1] - missed[uppers], cleared[-1] - cleared[uppers]
    sensitivity = caught / np.maximum(caught + missed, 1)
    specificity = cleared / np.maximum(cleared + alarmed, 1)
    merit = np.minimum(sensitivity, specificity) + 1e-6 * (sensitivity + specificity)
    best = np.flatnonzero(merit == merit.max())
    lower = best[len(best) // 2]
    # Outside the classes' overlap, leaving someone undecided prevents no error.
    overlap = np.flatnonzero(missed == 0)[-1], np.flatnonzero(cleared == cleared[-1])[0]
    first, last = np.clip([lower, uppers[lower]], *overlap)
    return first, last


def _phq_scale(scores: Array, phq: Array, scale: Scale) -> PhqScale | None:
    """A least-squares line, with a conformal interval from its leave-one-out residuals."""
    known = np.isfinite(scores) & np.isfinite(phq)
    scores, phq, count = scores[known], phq[known], known.sum()
    if count < _LEAST_PHQ_SCORES or np.ptp(scores) == 0:
        return None
    centred = scores - scores.mean()
    slope = max(centred @ phq / (centred @ centred), 0.0)
    intercept = phq.mean() - slope * scores.mean()
    leverage = np.minimum(1 / count + centred**2 / (centred @ centred), 0.99)
    residuals = np.sort((phq - slope * scores - intercept) / (1 - leverage))
    outside = max(math.floor((count + 1) * (1 - PHQ_COVERAGE) / 2), 1)
    below, above = min(residuals[outside - 1], 0), max(residuals[-outside], 0)
    return PhqScale(
        scale=scale, slope=slope, intercept=intercept, below=below, above=above, coverage=PHQ_COVERAGE
    )
