"""What a model said of one person, in the form that every metric takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from heedful_runtime.calibration import log_ratio, outcome_of, phq_of, probability_of
from heedful_runtime.encoder import Memo
from heedful_runtime.manifest import Calibration
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.result import Outcome, PhqEstimate
from heedful_runtime.transcript import Transcript, Turn


@dataclass(frozen=True)
class Prediction:
    """With no arguments, an abstention.

    score: what the AUC ranks. `of` gives the log likelihood ratio, which is comparable across folds.
    leans_positive: the forced choice, cut midway between the two thresholds.
    raw: the head's own score, to fit another calibration on.
    """

    score: float | None = None
    probability: float | None = None
    outcome: Outcome = "insufficient"
    leans_positive: bool = False
    phq: PhqEstimate | None = None
    raw: float | None = None
    flagged: bool = False

    @classmethod
    def of(
        cls,
        raw: float | None,
        calibration: Calibration,
        prevalence: float | None = None,
        flagged: bool = False,
    ) -> "Prediction":
        """What the runtime makes of a raw score. `flagged` means a self-harm flag."""
        if raw is None:
            return cls()
        raw = float(raw)
        ratio = log_ratio(raw, calibration)
        return cls(
            ratio,
            probability_of(raw, calibration, prevalence or calibration.prevalence),
            outcome_of(raw, calibration, flagged),
            ratio >= (calibration.lower + calibration.upper) / 2,
            phq_of(raw, calibration.phq) if calibration.phq else None,
            raw,
            flagged,
        )


def predict(
    pipeline: Pipeline,
    interviews: Iterable[Transcript],
    prevalence: float | None = None,
    memo: Memo | None = None,
) -> list[Prediction]:
    """Score as a deployed bundle does, gates and safety screen included."""
    return [
        Prediction.of(
            analysis.output.score if analysis.output else None,
            pipeline.manifest.calibration,
            prevalence,
            "self_harm" in analysis.result.flags,
        )
        for analysis in (pipeline.analyse(interview.turns, memo=memo) for interview in interviews)
    ]


def ungated_score(pipeline: Pipeline, turns: Sequence[Turn], memo: Memo | None = None) -> float | None:
    """The raw score however short or off topic the turns are; None if there is nothing to read."""
    features = pipeline.features(turns, memo)
    return pipeline.head(features).score if features else None
