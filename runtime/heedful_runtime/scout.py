"""The cheap first pass: a small network on word vectors that reads every passage and its question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.encoder import Reading
from heedful_runtime.graph_runner import Floats, GraphRunner
from heedful_runtime.passages import Passage
from heedful_runtime.result import Symptom
from heedful_runtime.tokens import Ids, Tokenizer

SYMPTOMS: tuple[Symptom, ...] = get_args(Symptom)
# The outputs. Emphasis is how much a relevant passage counts.
RELEVANT, EMPHASIS, HARM, FOREIGN, FIRST_SYMPTOM = range(5)
QUESTION_TOKENS = 72


@dataclass(frozen=True, repr=False)
class Skim:
    """Passages with their token ids and the scout's log-odds [passages, outputs]."""

    passages: list[Passage]
    readings: list[Reading]
    log_odds: Floats

    def symptom(self, index: int) -> Symptom | None:
        odds = self.log_odds[index, FIRST_SYMPTOM:]
        best = int(odds.argmax())
        return SYMPTOMS[best] if odds[best] > 0 else None


class Scout:
    """`mix` turns each token's `codes`, with those of its two neighbours, into its `states`."""

    def __init__(self, tokenize: Tokenizer, weights: Mapping[str, NDArray[Any]], mix: GraphRunner) -> None:
        self._mix = mix
        self._tokenize = tokenize
        self._weights = weights

    def skim(self, passages: list[Passage]) -> Skim:
        readings = readings_of(passages, self._tokenize)
        return Skim(passages, readings, self.judge(readings))

    def judge(self, readings: Sequence[Reading]) -> Floats:
        weights = self._weights
        if not readings:
            return np.zeros((0, len(weights["output"])), np.float32)
        pooled = self._pool([ids for reading in readings for ids in reading])
        inputs = pooled.reshape(len(readings), -1)
        # einsum, not matmul: BLAS would start threads, and its sums vary with the number of rows.
        hidden = np.maximum(np.einsum("pi,hi->ph", inputs, weights["hidden"]) + weights["hidden_bias"], 0)
        log_odds: Floats = np.einsum("ph,oh->po", hidden, weights["output"]) + weights["output_bias"]
        return log_odds

    def _pool(self, texts: Sequence[Ids]) -> Floats:
        """[texts, 2 * features + 1]: the maximum and mean of the tokens' states, and the log length."""
        ids, lengths = laid_out(texts)
        states = self._mix({"codes": self._weights["codes"].take(ids, axis=0)})["states"]
        starts, counts = np.cumsum(lengths) - lengths, lengths[:, None].astype(np.float32)
        # No state is negative, so their bits sort as they do, and integers compare twice as fast.
        peaks = np.maximum.reduceat(states.view(np.int32), starts).view(np.float32)
        return np.concatenate([peaks, np.add.reduceat(states, starts) / counts, np.log(counts)], axis=1)


def laid_out(texts: Sequence[Ids]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """All ids in one row, and each text's length. Padding tokens keep each text blind to its neighbours.

    The row has one more at each end, which the mixing of neighbours uses up.
    """
    ids, lengths = [0], []
    for text in texts:
        ids += (0, *text, 0)
        lengths.append(len(text) + 2)
    ids.append(0)
    return np.fromiter(ids, np.intp, len(ids)), np.array(lengths, np.intp)


def readings_of(passages: Sequence[Passage], tokenize: Tokenizer) -> list[Reading]:
    """Each passage with the end of its question, where the question usually is."""
    return [Reading(tokenize(p.question)[-QUESTION_TOKENS:], tokenize(p.text)) for p in passages]
