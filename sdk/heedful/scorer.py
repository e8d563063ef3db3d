"""Scoring transcripts with a model."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from numbers import Real
from pathlib import Path

import heedful_zoo
from heedful.reading import Source, as_transcript
from heedful_runtime.errors import InputError, InputTypeError
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.result import ModelId, Result
from heedful_runtime.transcript import Transcript


class Scorer:
    """A loaded model. Threads can share one, and it pickles as its settings.

    `model` is a zoo name or a bundle's folder. `prevalence` is the share of positives among the people
    screened; it moves `probability`, never `outcome`.
    """

    def __init__(
        self, model: str | os.PathLike[str] = "default", threads: int = 1, prevalence: float | None = None
    ) -> None:
        if not isinstance(threads, int) or not 1 <= threads <= 256:
            raise InputError("threads must be a whole number from 1 to 256.")
        if prevalence is not None and not (isinstance(prevalence, Real) and 0 < float(prevalence) < 1):
            raise InputError("prevalence must be a share between 0 and 1, such as 0.1 for 10%.")
        self.pipeline = Pipeline(heedful_zoo.load(model), threads)
        self.prevalence = float(prevalence or self.pipeline.manifest.calibration.prevalence)
        self._settings = (
            model if model in heedful_zoo.names() else Path(model).resolve(),
            threads,
            prevalence,
        )

    @property
    def model(self) -> ModelId:
        return self.pipeline.model

    def score(
        self,
        transcript: Source,
        *,
        participant: str | None = None,
        single_speaker: bool = False,
        explain: bool = False,
    ) -> Result:
        """Screen one transcript. `explain` finds evidence by occlusion for models that need it."""
        turns = as_transcript(transcript, participant=participant, single_speaker=single_speaker).turns
        return self.pipeline.analyse(turns, self.prevalence, explain).result

    def score_many(
        self,
        transcripts: Iterable[Source],
        *,
        participant: str | None = None,
        single_speaker: bool = False,
        explain: bool = False,
    ) -> Iterator[Result]:
        """Screen transcripts lazily and in order."""
        if isinstance(transcripts, str | bytes | Mapping | Transcript) or not isinstance(
            transcripts, Iterable
        ):
            raise InputTypeError(
                f"score_many takes an iterable of transcripts, not {type(transcripts).__name__}. "
                "Use score for one transcript, or read_many for a file of many."
            )
        return (
            self.score(transcript, participant=participant, single_speaker=single_speaker, explain=explain)
            for transcript in transcripts
        )

    def __reduce__(self) -> tuple[type["Scorer"], tuple[object, ...]]:
        return type(self), self._settings


@cache
def default_scorer() -> Scorer:
    return Scorer()


def score(
    transcript: Source, *, participant: str | None = None, single_speaker: bool = False, explain: bool = False
) -> Result:
    """Screen one transcript with the default model, which is loaded once."""
    return default_scorer().score(
        transcript, participant=participant, single_speaker=single_speaker, explain=explain
    )
