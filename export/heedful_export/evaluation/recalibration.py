"""A copy of a bundle whose probabilities and thresholds are fitted to other people."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace

from heedful_export.corpus import folds, labels_of, rows_of, scale_of, smaller_class
from heedful_export.corpus.checks import LEAST_PER_CLASS
from heedful_export.evaluation.calibration import Policy, fit_calibration, is_informative
from heedful_export.evaluation.cards import card
from heedful_export.evaluation.fingerprints import fingerprints_of
from heedful_export.evaluation.predictions import Prediction
from heedful_export.evaluation.results import Results
from heedful_export.evaluation.tables import escaped
from heedful_runtime.bundle import Bundle
from heedful_runtime.errors import InputError
from heedful_runtime.manifest import Calibration, Reference
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview

CROSS_FITTED = (
    "The recalibrated figures are cross-fitted: each person is scored with a calibration that was fitted "
    "without them."
)
_FOLDS = 10
_RECALIBRATED = "recalibrated"


class Recalibration:
    """`predictions` are the original bundle's, for people whom it never saw."""

    def __init__(
        self,
        bundle: Bundle,
        interviews: Sequence[Interview],
        predictions: Sequence[Prediction],
        policy: Policy,
        prevalence: float | None,
    ) -> None:
        scored = [i for i, p in zip(interviews, predictions, strict=True) if p.raw is not None]
        if (people := smaller_class(scored)) < LEAST_PER_CLASS:
            raise InputError(
                f"Too few people to recalibrate on: the smaller class has {people} whom the model scored. "
                f"Add interviews until each class has {LEAST_PER_CLASS}."
            )
        self._bundle, self._interviews, self._policy = bundle, interviews, policy
        self._prevalence = prevalence or float(labels_of(interviews).mean())
        self._scored = scored
        self.name = f"{bundle.manifest.name}-{_RECALIBRATED}"
        self._original = {i.id: p for i, p in zip(interviews, predictions, strict=True)}
        self.calibration = self._fit(scored)
        if not is_informative(self.calibration):
            raise InputError(
                "The model's scores do not rise with these labels, so no recalibration can help. Check that "
                "1 means a questionnaire score of 10 or more, or train a model on this corpus."
            )

    def cross_fitted(self, seed: int) -> list[Prediction]:
        """Each prediction under a calibration that was fitted without that person."""
        found = dict(self._original)
        for train, test in folds(self._scored, _FOLDS, seed):
            calibration = self._fit(rows_of(self._scored, train))
            for interview in rows_of(self._scored, test):
                before = found[interview.id]
                after = Prediction.of(before.raw, calibration, flagged=before.flagged)
                # The copy ranks people as the original does, so its AUC is the same.
                found[interview.id] = replace(after, score=before.score)
        return list(found.values())

    def copy(self, results: Results) -> Bundle:
        manifest = self._bundle.manifest
        copy = self._bundle.changed(
            name=self.name,
            calibration=self.calibration,
            fingerprints=fingerprints_of(self._interviews, manifest.fingerprints),
            recipe=manifest.recipe | {_RECALIBRATED: {"from": self._bundle.hash, **asdict(self._policy)}},
        )
        pipeline = Pipeline(copy)
        references = tuple(_replayed(reference, pipeline) for reference in manifest.references)
        original = re.sub(r"(?m)^(#+ )", r"##\1", self._bundle.card)
        described = card(
            copy,
            {self.name: results.models[self.name]} | results.models,
            summary="A copy of the model at the end of this card, with new probabilities and thresholds.",
            method="\n\n".join([escaped(results.method), *(f"**{text}**" for text in results.warnings)]),
            baselines=results.baselines,
            sections={"The original's card": original} if original else {},
        )
        return copy.changed(card=described, references=references)

    def _fit(self, interviews: Sequence[Interview]) -> Calibration:
        fitted = fit_calibration(
            [self._original[interview.id].raw for interview in interviews],
            labels_of(interviews),
            [interview.phq for interview in interviews],
            self._policy,
            self._prevalence,
            scale_of(interviews),
        )
        return fitted.model_copy(update={"phq": fitted.phq or self._bundle.manifest.calibration.phq})


def _replayed(reference: Reference, pipeline: Pipeline) -> Reference:
    result = pipeline.analyse(reference.turns).result
    return reference.model_copy(update={"outcome": result.outcome, "probability": result.probability})
