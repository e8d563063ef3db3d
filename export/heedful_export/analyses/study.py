"""What every analysis starts from, and the statistics that they share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from heedful_export.abstentions import with_medians
from heedful_export.corpus import labels_of, person_of
from heedful_export.evaluation.calibration import Numbers
from heedful_export.evaluation.measurement import Estimate
from heedful_export.evaluation.metrics import people_of, resamples, weighted_auc
from heedful_export.evaluation.predictions import Prediction
from heedful_export.evaluation.significance import p_text, t_test
from heedful_export.evaluation.splits import Split
from heedful_export.evaluation.tables import Cell
from heedful_runtime.bundle import Bundle
from heedful_runtime.encoder import Memo
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview

CLASSES = {1: "positive", 0: "negative"}


@dataclass(frozen=True, repr=False)
class Run:
    """A model and interviews that it never saw. `curve` holds each epoch's step, loss and dev macro-F1."""

    bundle: Bundle | None
    test: Sequence[Interview]
    predictions: Sequence[Prediction]
    curve: Sequence[tuple[int, float, float | None]] = ()
    validation: Sequence[Prediction] = ()

    def pipeline(self) -> Pipeline:
        assert self.bundle, "Analyses.reads did not ask for this run's model"
        return Pipeline(self.bundle)


@dataclass(frozen=True, repr=False)
class Study:
    """One model's runs. `refit` trains it on a split with some options changed; a bundle has none."""

    name: str
    arch: str
    corpus: Sequence[Interview]
    runs: Sequence[Run]
    memo: Memo = field(default_factory=dict)
    splits: Sequence[Split] = ()
    refit: Callable[[Split, Mapping[str, Any]], Run] | None = None


def auc_of(interviews: Sequence[Interview], scores: Numbers) -> Estimate | None:
    """One interview for each score; they may repeat. None without both classes."""
    positive = labels_of(interviews) == 1
    if positive.all() or not positive.any():
        return None
    ranked = with_medians(scores)
    resampled = [weighted_auc(positive, ranked, weights) for weights in resamples(people_of(interviews))]
    return Estimate.of(roc_auc_score(positive, ranked), np.concatenate(resampled))


def shown(estimate: Estimate | None) -> Cell:
    return f"{estimate}" if estimate else None


def class_means(values: Iterable[tuple[Interview, float]]) -> tuple[Cell, Cell, Cell]:
    """The mean of the positives and of the negatives, and Welch's p. Each person counts once."""
    by_person: dict[tuple[int | None, str], list[float]] = defaultdict(list)
    for interview, value in values:
        by_person[interview.label, person_of(interview)].append(value)
    first, second = ([np.mean(own) for (of, _), own in by_person.items() if of == label] for label in CLASSES)
    positive, negative = (float(np.mean(means)) if means else None for means in (first, second))
    return positive, negative, p_text(t_test(first, second, equal_var=False))
