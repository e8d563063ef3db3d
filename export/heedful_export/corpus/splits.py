"""Splits that keep each person on one side."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from heedful_export.corpus.copies import copied_pairs
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

Indices = NDArray[np.intp]
SPLITS = ("train", "dev", "test")


def group_of(interview: Interview) -> str:
    """The same however it is typed; empty if there is none."""
    return (interview.group or "").strip().casefold()


def person_of(interview: Interview) -> str:
    """Interviews of one `group` are one person's; any other is a person of its own."""
    group = group_of(interview)
    return f"group {group}" if group else f"id {interview.id}"


def labels_of(interviews: Sequence[Interview]) -> NDArray[np.int64]:
    return np.array([interview.label for interview in interviews], np.int64)


def rows_of(interviews: Sequence[Interview], rows: Indices) -> list[Interview]:
    return [interviews[row] for row in rows]


def people_by_class(interviews: Sequence[Interview]) -> list[int]:
    """How many people are negative, and how many positive."""
    return [len({person_of(i) for i in interviews if i.label == label}) for label in (0, 1)]


def smaller_class(interviews: Sequence[Interview]) -> int:
    """How many people the smaller class has."""
    return min(people_by_class(interviews))


def folds(interviews: Sequence[Interview], k: int = 5, seed: int = 0) -> list[tuple[Indices, Indices]]:
    """The training and test indices of `k` folds, stratified by label and grouped by person."""
    labels, people = labels_of(interviews), _inseparable(interviews)
    if not 2 <= k <= len(people):
        raise InputError(
            f"Cannot split {len(people)} people into {k} folds. Use from 2 to one a person; "
            "copies of an interview count as one."
        )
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


def in_one_split(interviews: Sequence[Interview]) -> list[Interview]:
    """Where copies put a person in several marked splits, keep only the first of train, dev and test."""
    order = [SPLITS.index(interview.split or "train") for interview in interviews]
    kept = []
    for rows in _inseparable(interviews):
        first = min(order[row] for row in rows)
        kept += [row for row in rows if order[row] == first]
    return [interviews[row] for row in sorted(kept)]


def _inseparable(interviews: Sequence[Interview]) -> list[list[int]]:
    """Each person's rows. Whoever has a copy of another's interview is the same person."""
    persons = [person_of(interview) for interview in interviews]
    aliases = {person: frozenset([person]) for person in persons}
    for first, second in copied_pairs(interviews, persons):
        merged = aliases[persons[first]] | aliases[persons[second]]
        aliases |= dict.fromkeys(merged, merged)
    rows: dict[frozenset[str], list[int]] = defaultdict(list)
    for row, person in enumerate(persons):
        rows[aliases[person]].append(row)
    return list(rows.values())
