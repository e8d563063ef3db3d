"""What a model must beat: each speaker's words alone, and chance. None of it needs torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

from heedful_export.corpus import folds, labels_of, rows_of
from heedful_export.evaluation.calibration import Array, Policy, fit_calibration
from heedful_export.evaluation.predictions import Prediction
from heedful_export.evaluation.splits import Split
from heedful_runtime.transcript import Interview, Role

PROMPT_ONLY = "prompt-only TF-IDF"
RESPONSE_ONLY = "response-only TF-IDF"
RANDOM = "random"
_INNER_FOLDS = 4


def baselines(
    interviews: Sequence[Interview], splits: Sequence[Split], policy: Policy, prevalence: float | None = None
) -> dict[str, list[Prediction]]:
    """Each baseline's predictions for the test interviews of every split, in order."""
    roles: dict[str, Role] = {PROMPT_ONLY: "interviewer", RESPONSE_ONLY: "participant"}
    found = {}
    for name, role in roles.items():
        model = _WordModel(interviews, role)
        found[name] = [p for split in splits for p in model.predict(split, policy, prevalence)]
    labels, random = labels_of(interviews), np.random.default_rng(splits[0].seed)
    found[RANDOM] = [p for s in splits for p in _guesses(labels[s.test], labels[s.known].mean(), random)]
    return found


def _guesses(labels: Array, share: float, random: np.random.Generator) -> list[Prediction]:
    """What guessing at the training share gives on average: that share of each class is called positive.

    One real draw would be no yardstick, since on 80 people its AUC can reach 0.65.
    """
    called = np.zeros(len(labels), bool)
    for label in (0, 1):
        rows = random.permutation(np.flatnonzero(labels == label))
        called[rows[: int(share * len(rows) + random.random())]] = True
    return [Prediction(0.0, share, "elevated" if yes else "not_elevated", yes) for yes in called.tolist()]


class _WordModel:
    """Logistic regression on the TF-IDF of one speaker's words and word pairs."""

    def __init__(self, interviews: Sequence[Interview], role: Role) -> None:
        self._interviews = interviews
        self._labels = labels_of(interviews)
        # The opening word keeps the vocabulary from being empty when this speaker is absent.
        texts = [" ".join(["start", *(t.text for t in i.turns if t.role == role)]) for i in interviews]
        self._counts: Any = CountVectorizer(ngram_range=(1, 2), token_pattern=r"\w+").fit_transform(texts)

    def predict(self, split: Split, policy: Policy, prevalence: float | None) -> list[Prediction]:
        known = split.known
        held_out = np.zeros(len(known))
        for train, test in folds(rows_of(self._interviews, known), _INNER_FOLDS, split.seed):
            held_out[test] = self._scores(known[train], known[test])
        calibration = fit_calibration(held_out, self._labels[known], None, policy, prevalence)
        return [Prediction.of(score, calibration) for score in self._scores(known, split.test)]

    def _scores(self, train: Array, test: Array) -> Array:
        if len(set(self._labels[train])) < 2:
            return np.zeros(len(test))
        counts = self._counts[:, np.flatnonzero(self._counts[train].getnnz(axis=0) >= 2)]
        weighted = TfidfTransformer(sublinear_tf=True).fit(counts[train]).transform(counts)
        model = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)
        scores: Array = model.fit(weighted[train], self._labels[train]).decision_function(weighted[test])
        return scores.round(9)  # rounding error must not rank identical texts
