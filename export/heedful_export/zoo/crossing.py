"""Cross-validation by person, with the encoder, the head and the calibration all refitted in each fold."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeCV

from heedful_export.corpus import folds, labels_of, rows_of
from heedful_export.corpus.splits import Indices
from heedful_export.evaluation import Measurement, Policy, Prediction, fit_calibration, measure, predict
from heedful_export.zoo.corpora import Corpora
from heedful_export.zoo.forms import measured_forms, unprompted
from heedful_export.zoo.teacher import MINILM, MPNET, Pretrained
from heedful_runtime.bundle import Bundle
from heedful_runtime.encoder import Memo
from heedful_runtime.manifest import Calibration
from heedful_runtime.pipeline import Pipeline

FOLDS = 5
PREVALENCE = 0.25
POLICY = Policy(undecided=0.28)
_CALIBRATED_ON = ("six answers", "paragraphs")
_BASELINE_FORMS = ("six answers", "paragraphs")
_PENALTIES = np.logspace(-2, 2, 9)

# By form, one for each person.
Predictions = Mapping[str, Sequence[Prediction]]


class Crossing:
    def __init__(self, corpora: Corpora, seed: int) -> None:
        self.people = corpora.mood
        self.folds = folds(self.people, FOLDS, seed)
        self.forms = measured_forms(self.people, corpora.unseen_visits, seed)

    def held_out(self, bundles: Sequence[Bundle]) -> Predictions:
        """Each person through the exported model of the fold that left them out."""
        found = {form: [Prediction()] * len(self.people) for form in self.forms}
        for bundle, (_, test) in zip(bundles, self.folds, strict=True):
            pipeline, memo = Pipeline(bundle), Memo()
            for form, interviews in self.forms.items():
                for row, said in zip(
                    test, predict(pipeline, rows_of(interviews, test), memo=memo), strict=True
                ):
                    found[form][row] = said
        return found

    def calibration(self, held_out: Predictions, rows: Indices | None = None) -> Calibration:
        """Fitted on the out-of-fold scores of `rows`, or of everyone."""
        chosen = [
            (form, row)
            for form in _CALIBRATED_ON
            for row in (range(len(self.people)) if rows is None else rows)
        ]
        people = [self.people[row] for _, row in chosen]
        scores = [held_out[form][row].raw for form, row in chosen]
        return fit_calibration(
            scores, labels_of(people), [person.phq for person in people], POLICY, PREVALENCE
        )

    def measured(self, held_out: Predictions, given: Calibration | None = None) -> dict[str, Measurement]:
        """Unless one is `given`, each fold takes its calibration and thresholds from the other folds."""
        calibrations: dict[int, Calibration] = {}
        for train, test in self.folds:
            calibrations |= dict.fromkeys(test.tolist(), given or self.calibration(held_out, train))
        rate = float(labels_of(self.people).mean())
        return {
            form: measure(
                self.forms[form],
                [
                    Prediction.of(said.raw, calibrations[row], rate, said.flagged)
                    for row, said in enumerate(raw)
                ],
            )
            for form, raw in held_out.items()
        }

    def baselines(self, cache: Path) -> dict[str, Measurement]:
        """The usual recipes, with ridge regression on the questionnaire score, trained on each form."""
        encoders = {"MiniLM": Pretrained(cache, MINILM), "mpnet": Pretrained(cache, MPNET)}
        found = {}
        for form in _BASELINE_FORMS:
            answers = [[turn.text for turn in unprompted(interview.turns)] for interview in self.forms[form]]
            found[f"TF-IDF, {form}"] = self._ridge(np.array([" ".join(texts) for texts in answers]))
            for name, embed in encoders.items():
                vectors = embed([text for texts in answers for text in texts])
                found[f"{name}, {form}"] = self._ridge(
                    vectors.reshape(len(answers), len(answers[0]), -1).mean(axis=1)
                )
        return found

    def _ridge(self, inputs: NDArray[Any]) -> Measurement:
        """`inputs` holds a vector or a text for each person."""
        phq, scores = np.array([person.phq for person in self.people]), np.zeros(len(self.people))
        for train, test in self.folds:
            rows = inputs
            if inputs.ndim == 1:
                rows = (
                    TfidfVectorizer(sublinear_tf=True, min_df=2)
                    .fit(inputs[train])
                    .transform(inputs)
                    .toarray()
                )
            scores[test] = RidgeCV(_PENALTIES).fit(rows[train], phq[train]).predict(rows[test])
        return measure(
            self.people, [Prediction.of(score, Calibration(intercept=-10)) for score in scores], by=()
        )
