"""Splits that keep each person on one side."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

Indices = NDArray[np.intp]


def person_of(interview: Interview) -> str:
    """Interviews of one `group` are one person's; any other interview is a person of its own."""
    return f"group {interview.group}" if interview.group else f"id {interview.id}"


def labels_of(interviews: Sequence[Interview]) -> NDArray[np.int64]:
    return np.array([interview.label for interview in interviews], np.int64)


def folds(interviews: Sequence[Interview], k: int = 5, seed: int = 0) -> list[tuple[Indices, Indices]]:
    """The training and test indices of `k` folds, stratified by label and grouped by person."""
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, interview in enumerate(interviews):
        rows_of[person_of(interview)].append(row)
    if not 2 <= k <= len(rows_of):
        raise InputError(f"Cannot split {len(rows_of)} people into {k} folds. Use from 2 to one a person.")
    labels, people = labels_of(interviews), list(rows_of.values())
    shuffled = [people[index] for index in np.random.default_rng(seed).permutation(len(people))]
    held = np.zeros((k, 2), np.int64)
    fold_of = np.zeros(len(interviews), np.intp)
    # The largest groups first, each into the fold that has least of its labels.
    for rows in sorted(shuffled, key=len, reverse=True):
        counts = np.bincount(labels[rows], minlength=2)
        fold_of[rows] = fold = np.lexsort((held.sum(axis=1), held @ counts))[0]
        held[fold] += counts
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(k)]


def holdout(interviews: Sequence[Interview], seed: int = 0) -> tuple[Indices, Indices]:
    """Four fifths to train on and one to validate on."""
    return folds(interviews, 5, seed)[0]
