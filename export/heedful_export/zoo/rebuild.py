"""From recipes to the zoo's bundles and cards."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import heedful_zoo
from heedful_export.corpus import derive_lengths, rows_of
from heedful_export.evaluation import fingerprints_of
from heedful_export.evaluation.predictions import ungated_score
from heedful_export.progress import progress
from heedful_export.training import check_parity, with_references
from heedful_export.zoo.cards import zoo_card
from heedful_export.zoo.crossing import PREVALENCE, Crossing
from heedful_export.zoo.encoder_parity import Parity, check_encoder
from heedful_export.zoo.fitting import Fitted, Fitter
from heedful_export.zoo.recipes import RECIPES
from heedful_export.zoo.workshop import Workshop
from heedful_runtime.bundle import Bundle
from heedful_runtime.errors import InputError
from heedful_runtime.manifest import Calibration, Lengths, PhqScale
from heedful_runtime.parts import Parts
from heedful_runtime.pipeline import Pipeline

# For a model with no questionnaire scores to calibrate on: its estimate is taken to err by 5 points, and
# those within 2 points of the cut-off are left undecided. 1.7 matches a logistic curve to a normal one.
_ERROR, _CUT_OFF = 5.0, 9.5
_SLOPE, _REACH = 1.7 / _ERROR, 1.28 * _ERROR
_ASSUMED = Calibration(
    slope=_SLOPE,
    intercept=-_SLOPE * _CUT_OFF,
    lower=-2 * _SLOPE,
    upper=2 * _SLOPE,
    prevalence=PREVALENCE,
    phq=PhqScale(scale="PHQ-8", slope=1, intercept=0, below=-_REACH, above=_REACH, coverage=0.8),
)


def rebuild(names: Sequence[str], data: Path, zoo: Path, cache: Path, seed: int = 0) -> Iterator[Bundle]:
    """Train, measure and save each model in turn. `zoo` is a clone's `model-zoo` folder."""
    if unknown := [name for name in names if name not in RECIPES]:
        raise InputError(f"There is no recipe for {unknown[0]!r}. Use one of: {', '.join(RECIPES)}.")
    builder = Builder(Workshop(data, zoo, cache, seed))
    for name in names:
        bundle = builder.build(name)
        folder = zoo / "heedful_zoo"
        bundle.save(folder / name, folder / heedful_zoo.PARTS.name, replace=True)
        heedful_zoo.remove_unused_parts(folder)
        yield bundle


class Builder:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._crossing = crossing = Crossing(workshop.corpora, workshop.seed)
        self._everyone = Fitter(workshop, crossing.people)
        self._folds = [Fitter(workshop, rows_of(crossing.people, train)) for train, _ in crossing.folds]

    def build(self, name: str) -> Bundle:
        recipe, workshop, crossing = RECIPES[name], self._workshop, self._crossing
        fitted = self._everyone.fit(recipe)
        models = [fitter.fit(recipe).bundle for fitter in progress(self._folds, description=name)]
        held_out = crossing.held_out(models)
        trained_on = [*workshop.corpora.training_visits, *(crossing.people if recipe.sees_mood else ())]
        bundle = fitted.bundle.changed(
            name=name,
            licence="GPL-3.0-only" if recipe.sees_mood else "Apache-2.0",
            calibration=crossing.calibration(held_out) if recipe.sees_mood else _ASSUMED,
            lengths=self._lengths(models) if recipe.arch == "length-gated" else Lengths(),
            fingerprints=fingerprints_of(trained_on),
            recipe=asdict(recipe) | {"seed": workshop.seed, "inputs": workshop.inputs_hash},
        )
        check_parity(bundle, fitted.head)
        bundle = with_references(bundle)
        measured = crossing.measured(held_out, None if recipe.sees_mood else _ASSUMED)
        baselines = crossing.baselines(workshop.cache)
        return bundle.changed(
            card=zoo_card(bundle, recipe, workshop, measured, baselines, self._parity(bundle, fitted))
        )

    def _parity(self, bundle: Bundle, fitted: Fitted) -> Parity | None:
        if fitted.pupil is None:
            return None
        exact = self._workshop.bundle(fitted.pupil, int8=False)
        fp32 = Bundle(
            bundle.manifest.changed(encoder=exact.manifest.encoder), Parts(bundle.parts | exact.parts)
        )
        return check_encoder(bundle, fp32, fitted.pupil.student, fitted.head, self._crossing.people)

    def _lengths(self, models: Sequence[Bundle]) -> Lengths:
        """By cumulative gating, each person through the model that left them out."""
        pipelines: dict[int, Pipeline] = {}
        for model, (_, test) in zip(models, self._crossing.folds, strict=True):
            pipelines |= dict.fromkeys(test.tolist(), Pipeline(model))
        derived = derive_lengths(
            self._crossing.people, lambda row, turns: ungated_score(pipelines[row], turns)
        )
        # The corpus opens with the direct question, so it saturates far sooner than a real interview.
        return derived.model_copy(update={"saturation": Lengths().saturation})
