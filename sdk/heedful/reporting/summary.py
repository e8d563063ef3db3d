"""The outcome in plain words."""

from typing import NamedTuple

from heedful_runtime.calibration import outcome_of, probability_of
from heedful_runtime.manifest import Calibration, Manifest
from heedful_runtime.pipeline import Analysis
from heedful_runtime.result import Outcome


class Verdict(NamedTuple):
    headline: str
    meaning: str


class Zone(NamedTuple):
    """The probabilities that give an outcome."""

    outcome: Outcome
    low: float
    high: float


_SCORED = {
    "elevated": Verdict(
        "Signs of depression are elevated",
        "The answers resemble those of people who screen positive for depression. "
        "Consider a questionnaire and a clinical assessment.",
    ),
    "indeterminate": Verdict(
        "Undecided: the signs are unclear",
        "This is not a negative screen: the score lies between the two thresholds. "
        "Ask more, or use a questionnaire.",
    ),
    "not_elevated": Verdict(
        "Signs of depression are not elevated",
        "The answers resemble those of people who screen negative for depression. "
        "That does not rule it out: if you are concerned, assess further.",
    ),
}
_LOW_BUT_FLAGGED = Verdict(
    "Undecided: a low score, but a self-harm flag",
    "The score alone is below the lower threshold. It does not measure the risk of self-harm, "
    "and must not be taken as reassurance.",
)
_UNSCORED = {
    "too_short": Verdict(
        "No result: too little was said",
        "The model needs at least {minimum} words from the participant. Ask more, or use a questionnaire.",
    ),
    "off_topic": Verdict(
        "No result: too little about mood",
        "The model found nothing that bears clearly on how the participant has been feeling. "
        "Ask about mood, sleep, energy and interest, or use a questionnaire.",
    ),
    "not_english": Verdict(
        "No result: the text is not in English",
        "The model reads only English. Use a questionnaire in the participant's own language.",
    ),
}


def verdict_of(analysis: Analysis, manifest: Manifest) -> Verdict:
    result, output = analysis.result, analysis.output
    if result.reason:
        headline, meaning = _UNSCORED[result.reason]
        meaning = meaning.format(minimum=max(manifest.lengths.minimum, 1))
        return Verdict(headline, f"This is not a negative screen. {meaning}")
    if output and outcome_of(output.score, manifest.calibration) != result.outcome:
        return _LOW_BUT_FLAGGED
    return _SCORED[result.outcome]


def zones_of(calibration: Calibration, prevalence: float) -> list[Zone]:
    lower, upper = (
        probability_of(ratio, Calibration(), prevalence) for ratio in (calibration.lower, calibration.upper)
    )
    zones = [Zone("not_elevated", 0, lower), Zone("indeterminate", lower, upper), Zone("elevated", upper, 1)]
    return [zone for zone in zones if zone.high > zone.low]


def chance(probability: float) -> str:
    """A whole percentage that never claims certainty."""
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"
