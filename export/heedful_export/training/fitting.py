"""A calibrated bundle, in memory."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue
from scipy.special import logit

from heedful_export.corpus import (
    check_trainable,
    derive_lengths,
    folds,
    labels_of,
    person_of,
    rows_of,
    scale_of,
)
from heedful_export.corpus.checks import check_labelled
from heedful_export.corpus.splits import Indices
from heedful_export.evaluation import fingerprints_of, fit_calibration
from heedful_export.evaluation.predictions import ungated_score
from heedful_export.progress import progress
from heedful_export.training.base_bundle import base_bundle
from heedful_export.training.models import Model, fit_model
from heedful_export.training.options import Options
from heedful_export.training.samples import Cache, pipeline_of
from heedful_runtime.bundle import Bundle
from heedful_runtime.errors import InputError
from heedful_runtime.manifest import Calibration, Lengths
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview, Turn

_MOST_GATED = 600


class HeldOut:
    """A model for each fold, and each interview's raw score by the one that never saw that person."""

    def __init__(
        self,
        base: Bundle,
        interviews: Sequence[Interview],
        validation: Sequence[Interview],
        options: Options,
        cache: Cache,
    ) -> None:
        self.interviews, self._options, self._memo = interviews, options, cache.memo
        self.folds = folds(interviews, options.folds, options.seed)
        self._pipelines: dict[int, Pipeline] = {}
        for train, test in progress(self.folds, description="Folds"):
            model = fit_model(base, rows_of(interviews, train), validation, options, cache)
            self._pipelines |= dict.fromkeys(test.tolist(), pipeline_of(model.bundle))
        self.scores: NDArray[np.float64] = np.array(
            [self._score(row, i.turns) for row, i in enumerate(interviews)], float
        )

    def _score(self, row: int, turns: Sequence[Turn]) -> float | None:
        return ungated_score(self._pipelines[row], turns, self._memo)

    def calibration(self, rows: Indices | None = None) -> Calibration:
        """Fitted on the scores of `rows`, or of everyone."""
        rows = np.arange(len(self.scores)) if rows is None else rows
        chosen, options = rows_of(self.interviews, rows), self._options
        phq, scale = [interview.phq for interview in chosen], options.scale or scale_of(chosen)
        return fit_calibration(
            self.scores[rows], labels_of(chosen), phq, options.policy, options.prevalence, scale
        )

    def lengths(self) -> Lengths:
        rows = np.random.default_rng(self._options.seed).permutation(len(self.scores))[:_MOST_GATED].tolist()
        with progress(description="Gating") as bar:

            def score(index: int, turns: Sequence[Turn]) -> float | None:
                bar.update()
                return self._score(rows[index], turns)

            return derive_lengths(rows_of(self.interviews, rows), score)


@dataclass(frozen=True, repr=False)
class Run:
    """A bundle, with what was learned on the way. `model.head.curve` is the learning curve."""

    bundle: Bundle
    model: Model
    held_out: HeldOut | None


def fit(
    interviews: Sequence[Interview],
    options: Options,
    validation: Sequence[Interview] | None = None,
    cache: Cache | None = None,
) -> Bundle:
    """Train on all of `interviews`, whatever their `split`. `validation` guides choices, but no weight."""
    return fit_run(interviews, options, validation, cache).bundle


def fit_run(
    interviews: Sequence[Interview],
    options: Options,
    validation: Sequence[Interview] | None = None,
    cache: Cache | None = None,
) -> Run:
    """As `fit`, for callers who also want the torch head, the removed prompts or the held-out scores."""
    validation, cache = validation or [], cache or Cache()
    check_trainable(interviews)
    check_labelled(validation)
    if {*map(person_of, interviews)} & {*map(person_of, validation)}:
        raise InputError("Some people are in both the training and the validation data. Keep them apart.")
    base = base_bundle(interviews, options, cache)
    check_trainable(cache.sample(base, interviews).interviews)
    model = fit_model(base, interviews, validation, options, cache)
    bundle = model.bundle.changed(
        fingerprints=fingerprints_of([*interviews, *validation]),
        calibration=_uncalibrated(model, float(labels_of(interviews).mean()), options.prevalence),
        recipe=_recipe(model, options, len(interviews)),
    )
    run = Run(bundle, model, None)
    if not options.calibrate:
        return run
    held_out = HeldOut(base, interviews, validation, options, cache)
    lengths = held_out.lengths() if options.derive_lengths else Lengths()
    return replace(
        run, bundle=bundle.changed(calibration=held_out.calibration(), lengths=lengths), held_out=held_out
    )


def _uncalibrated(model: Model, rate: float, prevalence: float | None) -> Calibration:
    """The head's own decision, at a score of zero. Without class weights, a score includes the prior."""
    shift = 0.0 if model.settings.class_weights else -float(logit(rate))
    return Calibration(intercept=shift, lower=shift, upper=shift, prevalence=prevalence or rate)


def _recipe(model: Model, options: Options, interviews: int) -> dict[str, JsonValue]:
    told = options.model_dump(mode="json", exclude={"name", "licence", "epochs"})
    return told | {
        "heedful": version("heedful"),
        "interviews": interviews,
        "encoder": str(options.choice),
        "policy": asdict(options.policy),
        "settings": model.settings.model_dump() | {"epochs": len(model.head.curve)},
    }
