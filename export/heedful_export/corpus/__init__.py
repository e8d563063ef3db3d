"""Labelled interviews: loading, checking, splitting and shortening them. Nothing here needs torch."""

from heedful_export.corpus.checks import check_trainable
from heedful_export.corpus.gating import answers_of, cut, derive_lengths, gated_scores
from heedful_export.corpus.loading import load_corpus, scale_of
from heedful_export.corpus.splits import folds, holdout, labels_of, person_of

__all__ = [
    "answers_of",
    "check_trainable",
    "cut",
    "derive_lengths",
    "folds",
    "gated_scores",
    "holdout",
    "labels_of",
    "load_corpus",
    "person_of",
    "scale_of",
]
