"""The safety screen: the scout marks passages that could disclose self-harm, and the transformer decides."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.encoder import Encoder, Memo
from heedful_runtime.graph_runner import Floats
from heedful_runtime.manifest import ScreenSpec
from heedful_runtime.passages import Passage
from heedful_runtime.scout import HARM, RELEVANT, Scout, Skim

# The two err on different passages, so the scout has a say too: on harm, and against idle talk.
_SCOUT_SAY, _SCOUT_CERTAIN = 0.6, 2.0
_REPLY_TOKENS = 16


class Readout:
    """Log-odds [passages, outputs] as a linear function of the passages' vectors."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._weight, self._bias = weights["weight"], weights["bias"]

    def __call__(self, vectors: Floats) -> Floats:
        log_odds: Floats = (vectors[:, None] * self._weight).sum(axis=2) + self._bias
        return log_odds


class SafetyScreen:
    def __init__(self, spec: ScreenSpec, scout: Scout, encoder: Encoder, readout: Readout) -> None:
        self._spec = spec
        self._scout = scout
        self._encoder = encoder
        self._readout = readout

    def disclosures(self, skim: Skim, memo: Memo) -> list[Passage]:
        """The passages that disclose thoughts of suicide or self-harm.

        Cheerful talk around a disclosure can drown it, so the sentences of a doubtful passage are also
        read alone. Without their context they must be clearer.
        """
        spec, harm = self._spec, skim.log_odds[:, HARM]
        doubtful = harm > spec.doubt_above
        # Word vectors often miss what a yes answers, so doubt is enough for a short, relevant reply.
        replies = (skim.readings.question_lengths > 0) & (skim.readings.answer_lengths <= _REPLY_TOKENS)
        marked = (harm > spec.look_above) | (doubtful & (skim.log_odds[:, RELEVANT] > 0) & replies)
        found = self._flagged(skim, marked, spec.flag_above, memo)
        settled = set(found)
        unsettled = [
            skim.passages[row] for row in np.flatnonzero(doubtful) if skim.passages[row] not in settled
        ]
        if sentences := [sentence for passage in unsettled for sentence in passage.sentences()]:
            alone = self._scout.skim(sentences)
            found += self._flagged(
                alone, alone.log_odds[:, HARM] > spec.look_above, spec.flag_alone_above, memo
            )
        return sorted(found, key=lambda passage: (passage.exchange.index, passage.first))

    def _flagged(self, skim: Skim, marked: NDArray[np.bool_], above: float, memo: Memo) -> list[Passage]:
        rows = np.flatnonzero(marked)
        if not len(rows):
            return []
        readings = [skim.readings[row] for row in rows.tolist()]
        log_odds = self._readout(self._encoder.embed(readings, memo))[:, 0]
        harm = skim.log_odds[rows, HARM].clip(-_SCOUT_CERTAIN, _SCOUT_CERTAIN)
        log_odds += _SCOUT_SAY * (harm + skim.log_odds[rows, RELEVANT].clip(-_SCOUT_CERTAIN, 0))
        return [skim.passages[row] for row in rows[log_odds > above]]
