"""What scoring returns. Nothing here holds a transcript's words."""

from typing import Literal

from pydantic import Field

from heedful_runtime.transcript import Frozen

Outcome = Literal["elevated", "not_elevated", "indeterminate", "insufficient"]
Reason = Literal["too_short", "off_topic", "not_english"]
Flag = Literal["self_harm", "self_harm_unchecked"]
Symptom = Literal["interest", "mood", "sleep", "energy", "appetite", "worth", "focus", "motion"]
Scale = Literal["PHQ-8", "PHQ-9"]


class PhqEstimate(Frozen):
    """An estimated questionnaire score, with an interval meant to hold `coverage` of true scores."""

    score: float
    low: float
    high: float
    coverage: float
    scale: Scale


class Evidence(Frozen):
    """`turns[turn].text[start:end]` moved the log-odds by `weight`; positive points to depression."""

    turn: int
    start: int
    end: int
    weight: float
    symptom: Symptom | None = None


class ModelId(Frozen):
    """A model's name, and a hash of everything in it that can change a result."""

    name: str
    hash: str


class Result(Frozen):
    """A screening result. It supports a clinician's judgement and is not a diagnosis."""

    outcome: Outcome
    reason: Reason | None = Field(default=None, description="Why the outcome is insufficient")
    probability: float | None = Field(
        default=None, ge=0, le=1, description="Chance of a questionnaire score of 10 or more, at prevalence"
    )
    prevalence: float = Field(gt=0, lt=1, description="The share of positives assumed")
    phq: PhqEstimate | None = None
    flags: tuple[Flag, ...] = Field(default=(), description="The absence of a flag rules nothing out")
    evidence: tuple[Evidence, ...] = ()
    words: int = Field(ge=0, description="Participant words")
    model: ModelId
