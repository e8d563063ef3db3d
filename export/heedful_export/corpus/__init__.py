"""Labelled interviews: loading, checking, splitting and shortening them. Nothing here needs torch."""

from heedful_export.corpus.checks import check_trainable
from heedful_export.corpus.gating import cut, derive_lengths
from heedful_export.corpus.loading import load_corpus, scale_of
from heedful_export.corpus.splits import (
    folds,
    group_of,
    holdout,
    in_one_split,
    labels_of,
    person_of,
    rows_of,
    smaller_class,
)

__all__ = [
    "check_trainable",
    "cut",
    "derive_lengths",
    "folds",
    "group_of",
    "holdout",
    "in_one_split",
    "labels_of",
    "load_corpus",
    "person_of",
    "rows_of",
    "scale_of",
    "smaller_class",
]
