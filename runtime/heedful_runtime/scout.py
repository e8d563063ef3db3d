"""The cheap first pass: a small network on word vectors that reads every passage and its question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.graph_runner import Floats, GraphRunner
from heedful_runtime.passages import Passage
from heedful_runtime.result import Symptom
from heedful_runtime.token_row import TokenRow
from heedful_runtime.tokens import Tokenizer

SYMPTOMS: tuple[Symptom, ...] = get_args(Symptom)
# The outputs. Emphasis is how much a relevant passage counts.
RELEVANT, EMPHASIS, HARM, FOREIGN, FIRST_SYMPTOM = range(5)


@dataclass(frozen=True, eq=False, repr=False)
class Skim:
    """Passages with their token ids and the scout's log-odds [passages, outputs]."""

    passages: list[Passage]
    readings: TokenRow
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
        readings = TokenRow([(passage.question, passage.text) for passage in passages], self._tokenize)
        return Skim(passages, readings, self.judge(readings))

    def judge(self, readings: TokenRow) -> Floats:
        weights = self._weights
        if not readings:
            return np.zeros((0, len(weights["output"])), np.float32)
        inputs = self._pool(readings).reshape(len(readings), -1)
        # einsum, not matmul: BLAS would start threads, and its sums vary with the number of rows.
        hidden = np.maximum(np.einsum("pi,hi->ph", inputs, weights["hidden"]) + weights["hidden_bias"], 0)
        log_odds: Floats = np.einsum("ph,oh->po", hidden, weights["output"]) + weights["output_bias"]
        return log_odds

    def _pool(self, row: TokenRow) -> Floats:
        """[texts, 2 * features + 1]: the maximum and mean of the tokens' states, and the log length.

        Mixing uses up an id at each end, so each text's states have one of padding on either side.
        """
        states = self._mix({"codes": self._weights["codes"].take(row.ids, axis=0)})["states"]
        starts, counts = row.edges[:-1], row.padded_lengths[:, None].astype(np.float32)
        # No state is negative, so their bits sort as they do, and integers compare twice as fast.
        peaks = np.maximum.reduceat(states.view(np.int32), starts).view(np.float32)
        return np.concatenate([peaks, np.add.reduceat(states, starts) / counts, np.log(counts)], axis=1)
