"""Cross-validation, and what the papers' protocols share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from heedful_export.corpus import rows_of
from heedful_export.evaluation.calibration import Array
from heedful_export.evaluation.metrics import Sample, point_metrics
from heedful_export.evaluation.predictions import Prediction
from heedful_export.evaluation.results import Predictions, described
from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.splits import Split, cross_validation
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

FINE_TUNED = "length-gated"
_FOLDS = 5


@dataclass(frozen=True)
class Request:
    """What the caller asked for. None leaves the choice to the protocol."""

    encoder: str | None = None
    encoder_is_tunable: bool = False
    epochs: int | None = None
    folds: int | None = None
    seeds: int | None = None
    seed: int = 0
    calibrate: bool = True
    relevance: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)


class Protocol:
    """Cross-validation by person, with Heedful's settings."""

    title: ClassVar[str] = "Cross-validation"
    archs: ClassVar[tuple[str, ...]] = ()
    seed_count: ClassVar[int] = 1
    # What is said of an interview in which a model finds nothing to read.
    unread: ClassVar[Prediction] = Prediction()

    def __init__(self, corpus: Sequence[Interview], request: Request) -> None:
        self.request = request
        self.seeds = range(request.seed, request.seed + (request.seeds or self.seed_count))
        self.corpus = corpus
        self.interviews = self._used(corpus)
        self.splits = self._splits()

    def _used(self, corpus: Sequence[Interview]) -> Sequence[Interview]:
        return [interview for interview in corpus if interview.split != "test"]

    def _splits(self) -> list[Split]:
        return cross_validation(self.interviews, self.request.folds or _FOLDS, self.seeds)

    @property
    def calibrates(self) -> bool:
        return self.request.calibrate

    def options(self, arch: str) -> dict[str, Any]:
        """The training options of one architecture."""
        request = self.request
        return {
            "arch": arch,
            "encoder": request.encoder if request.encoder_is_tunable or arch != FINE_TUNED else None,
            "epochs": request.epochs,
            "settings": dict(request.settings),
            "relevance": request.relevance,
            "calibrate": self.calibrates,
            "derive_lengths": False,
        }

    def method(self) -> str:
        repeats = f", repeated with {len(self.seeds)} seeds" if len(self.seeds) > 1 else ""
        tuned = "Prompt search, tuning and calibration" if self.calibrates else "Prompt search and tuning"
        folds = len(self.splits) // len(self.seeds)
        sentences = [
            f"{described(self.interviews)}, in {folds} folds by person{repeats}.",
            f"{tuned} happen inside each training fold, and scoring has no gates.",
        ]
        if not self.calibrates:
            sentences.append("The models are not calibrated: each decides at a raw score of zero.")
        if left_out := len(self.corpus) - len(self.interviews):
            sentences.append(f"The {left_out} interviews of the test split are left out.")
        return " ".join(sentences)

    def departures(self, archs: Sequence[str]) -> Iterator[str]:
        return iter(())

    def paper(self, test: Predictions, validation: Predictions) -> Section | None:
        """The paper's table, from each model's predictions for the test and the validation parts."""
        return None


class PaperProtocol(Protocol):
    """A paper's own settings. Every interview is classified, at the head's own threshold."""

    encoder: ClassVar[str]
    unread = Prediction(outcome="not_elevated")

    def _used(self, corpus: Sequence[Interview]) -> Sequence[Interview]:
        if self.request.folds or self.request.relevance:
            raise InputError("A paper's protocol has no folds and no relevance pass. Use the cv protocol.")
        return corpus

    @property
    def calibrates(self) -> bool:
        return False

    def options(self, arch: str) -> dict[str, Any]:
        options = super().options(arch) | {"paper": True, "whole_vocabulary": True}
        return options if arch == FINE_TUNED else options | {"encoder": options["encoder"] or self.encoder}

    def departures(self, archs: Sequence[str]) -> Iterator[str]:
        request = self.request
        if len(self.seeds) != self.seed_count:
            yield f"Runs: {len(self.seeds)}, where the paper has {self.seed_count}."
        if request.epochs:
            yield f"Epochs: {request.epochs} for every model, as asked."
        if request.settings:
            yield f"Changed settings: {', '.join(f'{k} = {v}' for k, v in request.settings.items())}."
        if others := [arch for arch in archs if arch not in self.archs]:
            yield f"Not in the paper: {', '.join(others)}."

    def by_run(self, predictions: Sequence[Prediction], parts: Sequence[Array]) -> dict[str, Array]:
        """Each metric's value in each run. `predictions` are for the rows of `parts`, in order."""
        ends = np.cumsum([len(rows) for rows in parts])
        runs = [
            point_metrics(Sample.of(rows_of(self.interviews, rows), predictions[end - len(rows) : end]))
            for rows, end in zip(parts, ends, strict=True)
        ]
        return {name: np.array([run[name] for run in runs]) for name in runs[0]}


def mean_and_deviation(values: Array, digits: int) -> str:
    deviation = f" ({values.std(ddof=1):.{digits}f})" if len(values) > 1 else ""
    return f"{values.mean():.{digits}f}{deviation}"
