"""Interviews with their features, and the cache that spares embedding anything twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit

import heedful_zoo
from heedful_export.corpus import labels_of, person_of
from heedful_export.corpus.loading import CUT_OFF
from heedful_export.encoders import BUNDLED, Choice, with_encoder
from heedful_export.progress import progress
from heedful_runtime.bundle import Bundle
from heedful_runtime.encoder import Memo
from heedful_runtime.features import Features
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview, Turn

_READING = {"encoder", "relevance", "weigh_by_words", "join_backchannels", "removed_prompts"}
# A questionnaire score this far from the cut-off makes a target of 0.27 or 0.73.
_SOFTNESS = 3.0


@dataclass(frozen=True, repr=False)
class Sample:
    """Those of some interviews in which there was something to read."""

    interviews: list[Interview]
    features: list[Features]

    @classmethod
    def of(
        cls, interviews: Sequence[Interview], read: Callable[[tuple[Turn, ...]], Features | None]
    ) -> "Sample":
        found = [(interview, features) for interview in interviews if (features := read(interview.turns))]
        return cls([interview for interview, _ in found], [features for _, features in found])

    @property
    def people(self) -> list[str]:
        return [person_of(interview) for interview in self.interviews]

    @property
    def labels(self) -> NDArray[np.int64]:
        return labels_of(self.interviews)

    def targets(self, soft: bool) -> NDArray[np.float64]:
        """A soft target follows the questionnaire's score, which says more than its side of the cut-off."""
        phq = np.array([interview.phq if soft else None for interview in self.interviews], float)
        return np.where(np.isnan(phq), self.labels, expit((phq - CUT_OFF + 0.5) / _SOFTNESS))

    def select(self, rows: NDArray[np.intp]) -> "Sample":
        return Sample([self.interviews[row] for row in rows], [self.features[row] for row in rows])


class Cache:
    """Share one between folds and architectures. Pass its `memo` to a Pipeline, to score without embedding.

    It holds the corpus's tokens and vectors, in memory only.
    """

    def __init__(self) -> None:
        self.memo: Memo = {}
        self.base = heedful_zoo.load(BUNDLED)
        self._encoded = lru_cache(4)(lambda *how: with_encoder(self.base, *how))
        self._features = lru_cache(4)(lambda _: dict[tuple[Turn, ...], Features | None]())

    def encoded(self, choice: Choice, vocabulary: tuple[str, ...] = (), whole: bool = False) -> Bundle:
        return self._encoded(choice, vocabulary, whole)

    def sample(self, bundle: Bundle, interviews: Sequence[Interview]) -> Sample:
        known = self._features(bundle.manifest.model_dump_json(include=_READING))
        if unread := [interview.turns for interview in interviews if interview.turns not in known]:
            pipeline = pipeline_of(bundle)
            for turns in progress(unread, description="Embedding"):
                known[turns] = pipeline.features(turns, self.memo)
        return Sample.of(interviews, known.__getitem__)


def pipeline_of(bundle: Bundle) -> Pipeline:
    """Only a Hugging Face encoder is large enough to gain from threads."""
    return Pipeline(bundle, torch.get_num_threads() if bundle.manifest.encoder.verbatim else 1)
