"""Who is trained on and who is tested, in each run of each protocol."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from heedful_export.corpus import folds, holdout, person_of, rows_of
from heedful_export.corpus.splits import SPLITS
from heedful_export.evaluation.calibration import Array
from heedful_runtime.transcript import Interview


@dataclass(frozen=True)
class Split:
    """Rows of the corpus. Without `validation`, training sets its own aside if it needs any."""

    train: Array
    test: Array
    seed: int
    validation: Array | None = None

    @property
    def known(self) -> Array:
        """Everyone that a model may learn from."""
        return self.train if self.validation is None else np.union1d(self.train, self.validation)


def cross_validation(interviews: Sequence[Interview], k: int, seeds: Sequence[int]) -> list[Split]:
    return [Split(train, test, seed) for seed in seeds for train, test in folds(interviews, k, seed)]


def random_splits(interviews: Sequence[Interview], seeds: Sequence[int]) -> list[Split]:
    """For each seed, 30% to test on; a fifth of the rest is for validation."""
    splits = []
    for seed in seeds:
        test = np.sort(np.concatenate([rows for _, rows in folds(interviews, 10, seed)[:3]]))
        train = np.setdiff1d(np.arange(len(interviews)), test)
        splits.append(with_validation(interviews, Split(train, test, seed)))
    return splits


def marked_split(interviews: Sequence[Interview], seed: int) -> Split | None:
    """The corpus's own split, if it has a test part. Without a dev part, a fifth of the rest serves."""
    train, dev, test = (
        np.flatnonzero([(interview.split or "train") == name for interview in interviews]) for name in SPLITS
    )
    if not len(test):
        return None
    return (
        Split(train, test, seed, dev) if len(dev) else with_validation(interviews, Split(train, test, seed))
    )


def with_validation(interviews: Sequence[Interview], split: Split) -> Split:
    """A fifth of the training people become the validation data."""
    train, validation = holdout(rows_of(interviews, split.train), split.seed)
    return Split(split.train[train], split.test, split.seed, split.train[validation])


def tested(interviews: Sequence[Interview], splits: Sequence[Split]) -> list[Interview]:
    """The test interviews of every split, in the order of their predictions."""
    return [interviews[row] for split in splits for row in split.test]


def subset(interviews: Sequence[Interview], people: int, seed: int) -> list[Interview]:
    """The interviews of so many people, drawn at random."""
    everyone = list(dict.fromkeys(map(person_of, interviews)))
    drawn = {everyone[index] for index in np.random.default_rng(seed).permutation(len(everyone))[:people]}
    return [interview for interview in interviews if person_of(interview) in drawn]
