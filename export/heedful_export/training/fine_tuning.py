"""ULMFiT's recipe (Howard and Ruder 2018) on a transformer: gradual unfreezing, lower rates for lower
layers, and a slanted triangular schedule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol, cast

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from heedful_export.heads import Settings, settings_for
from heedful_export.heads.base import Outputs
from heedful_export.torch_setup import seeded
from heedful_export.training.head_fitting import FittedHead, new_head
from heedful_export.training.trainer import Group, Task, optimise
from heedful_runtime.encoder import Reading
from heedful_runtime.features import Features

_BATCH_TOKENS = 768
_MOST_ROWS = 16
_FAINT = 0.01


class Tunable(Protocol):
    """A torch module that stands for a runtime encoder's layers."""

    def __call__(self, readings: Sequence[Reading]) -> Tensor:
        """[readings, size]"""

    def layer_groups(self) -> Sequence[Sequence[nn.Parameter]]:
        """From the lowest to the highest."""


def fine_tune(
    encoder: Tunable, features: Sequence[Features], targets: ArrayLike, settings: Settings | None = None
) -> FittedHead:
    """Train `encoder` in place, where it lies, with a length-gated head, which is returned.

    `features` come from the encoder as it stands, and give the readings and their weights. Afterwards
    the head fits the tuned encoder's vectors only, so make features anew from the exported encoder.
    """
    settings = settings or settings_for("length-gated")
    layers = encoder.layer_groups()[::-1]
    place = layers[0][0].device
    with seeded(settings.seed):
        fitted = new_head("length-gated", features, settings)
        head = fitted.module.to(place)

        def forward(rows: list[int]) -> Outputs:
            drawn = [_drawn(features[row]) for row in rows]
            vectors = embed(encoder, [reading for readings, _ in drawn for reading in readings])
            answers = pad_sequence(list(vectors.split([len(weights) for _, weights in drawn])), True)  # type: ignore[no-untyped-call]
            weights = pad_sequence([weights for _, weights in drawn], True).to(place)
            return cast(Outputs, head({"answers": answers, "weights": weights}))

        groups = [Group(list(head.parameters()), settings.rate)] + [
            Group(
                parameters,
                settings.encoder_rate / settings.layer_ratio**depth,
                settings.unfreezing * (depth + 1) / len(layers),
            )
            for depth, parameters in enumerate(layers)
        ]
        model = nn.ModuleList([cast(nn.Module, encoder), head])
        curve = optimise(Task(model, head, groups, forward, targets, [1] * len(features)), settings)
    head.cpu()
    return replace(fitted, curve=curve)


def embed(encoder: Tunable, readings: Sequence[Reading]) -> Tensor:
    """Run readings of like length together, so that little is padding."""
    batches = list(_like_lengths(readings))
    vectors = torch.cat([encoder([readings[row] for row in rows]).float() for rows in batches])
    return vectors[np.argsort(np.concatenate(batches)).tolist()]


def _like_lengths(readings: Sequence[Reading]) -> Iterator[list[int]]:
    lengths = [len(question) + len(answer) + 3 for question, answer in readings]
    rows = sorted(range(len(readings)), key=lengths.__getitem__)
    while rows:
        fitting = (
            count
            for count, row in enumerate(rows, 1)
            if count * lengths[row] <= _BATCH_TOKENS and lengths[row] <= 2 * lengths[rows[0]]
        )
        count = max(fitting, default=1)
        yield rows[:count]
        rows = rows[count:]


def _drawn(features: Features) -> tuple[list[Reading], Tensor]:
    """The rows that matter. A long interview gives a sample of them, which bounds a step's memory."""
    weights = torch.from_numpy(features.weights)
    rows = (weights >= _FAINT * weights.max()).nonzero()[:, 0]
    if len(rows) > _MOST_ROWS:
        rows, counts = weights.multinomial(_MOST_ROWS, replacement=True).unique(return_counts=True)  # type: ignore[no-untyped-call]
        return [features.readings[row] for row in rows], counts.float()
    return [features.readings[row] for row in rows], weights[rows]
