"""A dense layer over the mean vector: JLPC's baselines (section 4.1), and both length-gated systems."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from heedful_export.heads.base import Batch, Head, Outputs, Sizes, Standardise, shares_of
from heedful_export.heads.settings import Settings
from heedful_runtime.head_inputs import Arrays


class MeanHead(Head):
    outputs = ("score", "contributions")

    def __init__(self, sizes: Sizes, settings: Settings, views: Sequence[str] = ("answers",)) -> None:
        super().__init__()
        self.standardise = nn.ModuleDict({view: Standardise(getattr(sizes, view), view) for view in views})
        self.dropout = nn.Dropout(settings.dropout)
        self.weight = nn.Parameter(torch.zeros(sum(getattr(sizes, view) for view in views), 1))
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, batch: Batch) -> Outputs:
        if "means" in batch:
            return {"score": self._decide(batch["means"])}
        contributions = shares_of(batch["weights"]) * self._decide(self._rows(batch))
        return {"score": contributions.sum(-1), "contributions": contributions}

    def condensed(self, inputs: Arrays) -> Arrays:
        rows = self._rows({name: torch.from_numpy(array) for name, array in inputs.items()})
        return {"means": np.average(rows.numpy(), axis=0, weights=inputs["weights"])}

    def _rows(self, batch: Batch) -> Tensor:
        return torch.cat([standardise(batch[view]) for view, standardise in self.standardise.items()], -1)

    def _decide(self, vectors: Tensor) -> Tensor:
        decided: Tensor = (self.dropout(vectors) @ self.weight).sum(-1) + self.bias
        return decided


class SvmHead(MeanHead):
    """System 1 of Rutowski et al. (2019): a linear support vector machine, fitted in the primal."""

    def loss(self, scores: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        return targets * (1 - scores).relu().square(), (1 - targets) * (1 + scores).relu().square()
