"""Many passages and their questions as one row of token ids, which takes one call of the tokenizer."""

from collections.abc import Iterable

import numpy as np

from heedful_runtime.encoder import Reading
from heedful_runtime.tokens import Tokenizer

QUESTION_TOKENS = 72
_PADDING = 2


class TokenRow:
    """Each question and answer in turn. Two ids of 0 stand between texts, and at both ends of the row.

    The texts must be in plain spelling, which has no full stops: those stand in for the padding.
    A long question keeps only its end, where the question usually is.
    """

    def __init__(self, exchanges: Iterable[tuple[str, str]], tokenize: Tokenizer) -> None:
        ids = tokenize.array(" . . ".join(["", *(text for pair in exchanges for text in pair), ""]).strip())
        stop = ids[0]
        edges = np.flatnonzero(ids == stop)[::_PADDING]
        if too_long := [
            (start + _PADDING, end - QUESTION_TOKENS)
            for start, end in edges[:-1].reshape(-1, 2).tolist()
            if end - start > QUESTION_TOKENS + _PADDING
        ]:
            kept = np.ones(len(ids), bool)
            for start, end in too_long:
                kept[start:end] = False
            ids = ids[kept]
            edges = np.flatnonzero(ids == stop)[::_PADDING]
        self.ids = ids * (ids != stop)
        # Text `i` and the padding before it are `ids[edges[i] : edges[i + 1]]`.
        self.edges = edges
        self.padded_lengths = edges[1:] - edges[:-1]
        self.question_lengths, self.answer_lengths = (self.padded_lengths - _PADDING).reshape(-1, 2).T

    def __len__(self) -> int:
        return len(self.answer_lengths)

    def __getitem__(self, index: int) -> Reading:
        start, middle, end = self.edges[2 * index : 2 * index + 3].tolist()
        ids = self.ids
        return Reading(ids[start + _PADDING : middle].tolist(), ids[middle + _PADDING : end].tolist())
