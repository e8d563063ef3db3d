"""Token ids to one vector for each passage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from heedful_runtime.graph_runner import Floats, GraphRunner
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.tokens import Ids, Tokenizer, TokenTable

# Vectors that were already computed, by layers and input. It lives for one transcript or one live session.
Memo = dict[tuple[object, ...], Floats]


class Reading(NamedTuple):
    """What the transformer reads at once. The question gives context; only the answer is pooled."""

    question: Ids
    answer: Ids


class Encoder:
    """Each passage runs alone, so there is no padding and a vector cannot depend on its neighbours.

    The layers take `tokens` [length, width] and `asked` [1], the count of leading tokens that are
    context, and give `vector` [size].
    """

    def __init__(
        self, spec: EncoderSpec, tokenize: Tokenizer, table: TokenTable, layers: GraphRunner | None
    ) -> None:
        self.spec = spec
        self.tokenize = tokenize
        self.table = table
        self.layers = layers

    def embed(self, readings: Sequence[Reading], memo: Memo | None = None) -> Floats:
        """[readings, size]; there must be at least one."""
        if self.layers is None:
            return self.table.means([reading.answer for reading in readings])
        memo = {} if memo is None else memo
        vectors = []
        for question, answer in readings:
            key = (self.spec.layers, len(question), *question, *answer)
            if key not in memo:
                memo[key] = self._run(self.layers, question, answer)
            vectors.append(memo[key])
        return np.stack(vectors)

    def _run(self, layers: GraphRunner, question: Ids, answer: Ids) -> Floats:
        room = self.spec.max_tokens - len(question) - 3
        if len(answer) > room:
            chunks = [answer[start : start + room] for start in range(0, len(answer), room)]
            vectors = [self._run(layers, question, chunk) for chunk in chunks]
            mean: Floats = np.average(vectors, axis=0, weights=[len(chunk) for chunk in chunks])
            return mean.astype(np.float32)
        ids, asked = framed(Reading(question, answer), self.spec)
        return layers({"tokens": self.table(ids), "asked": np.array([asked], np.int64)})["vector"]


def framed(reading: Reading, spec: EncoderSpec) -> tuple[Ids, int]:
    """The ids with their special tokens, and how many of them belong to the question."""
    context = [*reading.question, spec.end_id] if reading.question else []
    return [spec.start_id, *context, *reading.answer, spec.end_id], len(context) + bool(context)
