"""Finds the prompts that give the label away (Rinaldi et al. 2020, appendix A.3)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from heedful_export.corpus import folds, labels_of, person_of
from heedful_export.corpus.common_words import LEAST_PEOPLE
from heedful_runtime.passages import exchanges_of
from heedful_runtime.transcript import Interview
from heedful_runtime.words import prompt_key

_FOLDS, _REPEATS = 5, 2
_STANDARD_ERRORS = 2.0


def predictive_prompts(
    interviews: Sequence[Interview], seed: int = 0, join_backchannels: bool = False
) -> list[str]:
    """Remove the most telling prompt until the rest predict no better than chance, and return those removed.

    They come in plain spelling, without leading backchannels. A prompt must have been put to five people.
    """
    asked = [
        {
            prompt_key(e.prompt)
            for e in exchanges_of(interview.turns, join_backchannels)
            if e.prompt and e.words
        }
        for interview in interviews
    ]
    people: dict[str, set[str]] = defaultdict(set)
    for interview, prompts in zip(interviews, asked, strict=True):
        for prompt in prompts:
            people[prompt].add(person_of(interview))
    varied = people.keys() - set.intersection(*asked)
    candidates = sorted(prompt for prompt in varied if len(people[prompt]) >= LEAST_PEOPLE)
    present = np.array([[prompt in prompts for prompt in candidates] for prompts in asked], float)
    labels = labels_of(interviews)
    splits = [
        (train, test)
        for repeat in range(_REPEATS)
        for train, test in folds(interviews, _FOLDS, seed + repeat)
        if np.ptp(labels[train]) and np.ptp(labels[test])
    ]
    # The standard error of an AUC under chance is that of Mann and Whitney's U.
    error = np.sqrt((len(labels) + 1) / (12 * labels.sum() * (1 - labels).sum()))
    removed = []
    while candidates and splits:
        aucs, weights = [], np.zeros(len(candidates))
        for train, test in splits:
            model = LogisticRegression(solver="liblinear", random_state=0).fit(present[train], labels[train])
            aucs.append(roc_auc_score(labels[test], model.decision_function(present[test])))
            weights += model.coef_[0]
        if np.mean(aucs) <= 0.5 + _STANDARD_ERRORS * error:
            break
        strongest = int(np.abs(weights).argmax())
        removed.append(candidates.pop(strongest))
        present = np.delete(present, strongest, axis=1)
    return removed
