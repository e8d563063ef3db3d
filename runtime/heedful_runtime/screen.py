"""The safety screen: the scout marks passages that could disclose self-harm, and the transformer decides."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.encoder import Encoder, Memo
from heedful_runtime.graph_runner import Floats
from heedful_runtime.manifest import ScreenSpec
from heedful_runtime.scout import HARM, Skim


class Readout:
    """Log-odds [passages, outputs] as a linear function of the passages' vectors."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._weight, self._bias = weights["weight"], weights["bias"]

    def __call__(self, vectors: Floats) -> Floats:
        log_odds: Floats = (vectors[:, None] * self._weight).sum(axis=2) + self._bias
        return log_odds


class SafetyScreen:
    def __init__(self, spec: ScreenSpec, encoder: Encoder, readout: Readout) -> None:
        self._spec = spec
        self._encoder = encoder
        self._readout = readout

    def disclosures(self, skim: Skim, memo: Memo) -> list[int]:
        """The indices of the passages that disclose thoughts of suicide or self-harm."""
        marked = np.flatnonzero(skim.log_odds[:, HARM] > self._spec.look_above)
        if not len(marked):
            return []
        log_odds = self._readout(self._encoder.embed([skim.readings[i] for i in marked], memo))
        found: list[int] = marked[log_odds[:, 0] > self._spec.flag_above].tolist()
        return found
