"""What all heads share. A batch is the runtime's head inputs, stacked and padded with rows of weight 0."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.head_inputs import Arrays

Batch = Mapping[str, Tensor]
Outputs = dict[str, Tensor]
TINY = 1e-20
_LENGTH = 4.0
_LEAST_SPREAD = 0.2
_LEAST_VARIANCE = 0.02


class Sizes(NamedTuple):
    prompts: int
    answers: int


class Standardise(nn.Module):
    """Centres vectors and brings their spread to one length. An absent vector stays zero: the average one."""

    mean: Tensor
    scale: Tensor

    def __init__(self, size: int, view: str, *, by_rows: bool = False) -> None:
        """The spread is that between interviews or, `by_rows`, between rows. A `view` may be "both"."""
        super().__init__()
        self._views = ("prompts", "answers") if view == "both" else (view,)
        self._by_rows = by_rows
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("scale", torch.ones(()))

    def fit(self, interviews: Sequence[Features]) -> None:
        found = [
            _moments(np.concatenate([getattr(f, view) for view in self._views]), f.weights)
            for f in interviews
        ]
        present = [moments for moments in found if moments]
        if not present:
            return
        means, squares = (np.array(column, np.float64) for column in zip(*present, strict=True))
        mean = means.mean(axis=0)
        # The floors keep rounding noise from being blown up where vectors hardly vary.
        rows = max(squares.mean() - (mean**2).sum(), _LEAST_VARIANCE * squares.mean())
        between = max(means.var(axis=0).sum(), _LEAST_SPREAD**2 * rows)
        self.mean.copy_(torch.from_numpy(mean))
        self.scale.fill_(_LENGTH / np.sqrt(rows if self._by_rows else between))

    def forward(self, vectors: Tensor) -> Tensor:
        present = vectors.abs().sum(-1, keepdim=True).sign()
        return (vectors - self.mean) * (present * self.scale)


def _moments(vectors: Floats, weights: Floats) -> tuple[Floats, float] | None:
    """The weighted mean and mean squared length of the vectors that are present."""
    squares = np.einsum("nd,nd->n", vectors, vectors)
    shares = np.tile(weights, len(vectors) // len(weights)) * (squares > 0)
    return (shares @ vectors / shares.sum(), shares @ squares / shares.sum()) if shares.any() else None


class Head(nn.Module):
    """Maps a batch to `score` [batch] and, outside training, to whatever else the runtime's HeadOutput holds.

    In training it may add a `penalty` to the loss.
    """

    outputs: ClassVar[tuple[str, ...]] = ("score",)

    def condensed(self, inputs: Arrays) -> Arrays:
        """One interview's inputs, or smaller ones that give the same score."""
        return inputs

    def loss(self, scores: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """Each interview's loss as a positive and as a negative, weighted by its target."""
        return targets * functional.softplus(-scores), (1 - targets) * functional.softplus(scores)

    def size(self) -> Tensor:
        """What weight decay penalises."""
        return torch.stack([p.square().sum() for p in self.parameters() if p.ndim > 1]).sum()


def shares_of(weights: Tensor, dim: int = -1) -> Tensor:
    return weights / weights.sum(dim, keepdim=True).clamp(min=TINY)
