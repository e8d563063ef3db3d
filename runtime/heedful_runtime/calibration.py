"""A head's raw score to an outcome, a probability and a questionnaire estimate."""

import math

from heedful_runtime.manifest import Calibration, PhqScale
from heedful_runtime.result import Outcome, PhqEstimate

_TOP_SCORE = {"PHQ-8": 24.0, "PHQ-9": 27.0}


def log_ratio(score: float, calibration: Calibration) -> float:
    """The log likelihood ratio, which does not depend on prevalence."""
    return calibration.slope * score + calibration.intercept


def probability_of(score: float, calibration: Calibration, prevalence: float) -> float:
    log_odds = log_ratio(score, calibration) + math.log(prevalence / (1 - prevalence))
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def outcome_of(score: float, calibration: Calibration, flagged: bool = False) -> Outcome:
    ratio = log_ratio(score, calibration)
    if ratio >= calibration.upper:
        return "elevated"
    return "not_elevated" if ratio < calibration.lower and not flagged else "indeterminate"


def phq_of(score: float, phq: PhqScale) -> PhqEstimate:
    centre = phq.slope * score + phq.intercept
    low, estimate, high = (
        round(min(max(centre + offset, 0.0), _TOP_SCORE[phq.scale]), 1)
        for offset in (phq.below, 0, phq.above)
    )
    return PhqEstimate(score=estimate, low=low, high=high, coverage=phq.coverage, scale=phq.scale)
