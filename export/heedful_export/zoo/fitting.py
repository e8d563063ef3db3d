"""One recipe, fitted on one set of people."""

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from heedful_export.heads.means import MeanHead
from heedful_export.training import FittedHead, Settings, fine_tune, fit_head, settings_for
from heedful_export.training.head_fitting import new_head
from heedful_export.training.references import reference_inputs
from heedful_export.training.samples import Sample
from heedful_export.zoo.composed import written_interviews
from heedful_export.zoo.distil import SCORE, SCORE_CENTRE, SCORE_UNIT, Pupil
from heedful_export.zoo.forms import training_forms, with_turns
from heedful_export.zoo.recipes import Recipe
from heedful_export.zoo.workshop import Workshop
from heedful_runtime.bundle import Bundle
from heedful_runtime.encoder import Memo
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview

_COMPOSED = 1200
_TUNED_ON_ONE_IN = 5  # a person has six forms, so each is still met, in one or two of them


@dataclass(frozen=True, repr=False)
class Fitted:
    """An uncalibrated bundle, and the torch modules that it was exported from."""

    bundle: Bundle
    head: FittedHead
    pupil: Pupil | None


class Fitter:
    """Recipes fitted on the same people share their encoder and their features."""

    def __init__(self, workshop: Workshop, people: Sequence[Interview]) -> None:
        self._workshop, self._people = workshop, people
        self._bases: dict[str, tuple[Pupil | None, Bundle]] = {}
        self._samples: dict[str, Sample] = {}

    def fit(self, recipe: Recipe) -> Fitted:
        pupil, base, head = self._trained(recipe)
        if recipe.topic_floor and (relevance := base.manifest.relevance):
            base = base.changed(relevance=relevance.model_copy(update={"topic_floor": recipe.topic_floor}))
        return Fitted(head.attach(base), head, pupil)

    def _trained(self, recipe: Recipe) -> tuple[Pupil | None, Bundle, FittedHead]:
        layers = "permissive" if recipe.layers == "fine-tuned" else recipe.layers
        pupil, base = self._base(layers)
        if pupil and recipe.settings is None:
            return pupil, base, _readout_head(pupil, base)
        if layers not in self._samples:
            self._samples[layers] = _sample(base, self._interviews())
        sample = self._samples[layers]
        settings = settings_for(recipe.arch, seed=self._workshop.seed, **recipe.settings or {})
        if pupil and recipe.layers == "fine-tuned":
            pupil, head = self._fine_tuned(pupil, sample, settings)
            return pupil, self._workshop.bundle(pupil), head
        head = fit_head(
            recipe.arch, sample.features, sample.targets(soft=True), settings, people=sample.people
        )
        return pupil, base, head

    def _base(self, layers: str) -> tuple[Pupil | None, Bundle]:
        if layers not in self._bases:
            workshop = self._workshop
            pupil = None if layers == "none" else workshop.permissive
            pupil = workshop.adapted(self._people) if layers == "adapted" else pupil
            self._bases[layers] = pupil, workshop.bundle(pupil)
        return self._bases[layers]

    def _interviews(self) -> list[Interview]:
        workshop, rng = self._workshop, random.Random(self._workshop.seed)
        visits, prompts = workshop.corpora.training_visits, workshop.written.prompts
        return written_interviews(workshop.written, _COMPOSED, rng) + [
            with_turns(person, turns)
            for person in self._people
            for turns in training_forms(person.turns, visits, prompts, rng)
        ]

    def _fine_tuned(self, pupil: Pupil, sample: Sample, settings: Settings) -> tuple[Pupil, FittedHead]:
        pupil = copy.deepcopy(pupil)
        sample = sample.select(np.arange(0, len(sample.features), _TUNED_ON_ONE_IN))
        head = fine_tune(pupil.student, sample.features, sample.targets(soft=True), settings)
        return pupil.eval(), head


def _sample(bundle: Bundle, interviews: Sequence[Interview]) -> Sample:
    pipeline, memo = Pipeline(bundle), Memo()
    return Sample.of(interviews, lambda turns: pipeline.features(turns, memo))


@torch.no_grad()
def _readout_head(pupil: Pupil, base: Bundle) -> FittedHead:
    """The weighted mean of the passages' own scores, in questionnaire points."""
    example = _sample(base, [Interview(id="example", turns=reference_inputs()[0])]).features
    head = new_head("response-only", example, settings_for("response-only", standardise=False))
    assert isinstance(head.module, MeanHead)
    head.module.weight.copy_(SCORE_UNIT * pupil.readout.weight[SCORE, :, None])
    head.module.bias.copy_(SCORE_UNIT * pupil.readout.bias[SCORE] + SCORE_CENTRE)
    return head
