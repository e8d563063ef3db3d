"""Trains the runtime's scout. Its token features are a function of the frozen table, folded in at the end."""

import random
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from heedful_export.zoo.lesson import Lesson, tokenized
from heedful_runtime.encoder import Reading
from heedful_runtime.scout import EMPHASIS, FIRST_SYMPTOM, FOREIGN, HARM, RELEVANT, SYMPTOMS
from heedful_runtime.tokens import Tokenizer, TokenTable, flatten

_FEATURES, _HIDDEN = 40, 64
_OUTPUTS = FIRST_SYMPTOM + len(SYMPTOMS)
_EPOCHS, _BATCH, _RATE = 10, 256, 5e-3


class ScoutNet(nn.Module):
    def __init__(self, table: TokenTable) -> None:
        super().__init__()
        self.rows = functional.normalize(torch.from_numpy(table(np.arange(table.size)))) * table.width**0.5
        self.features = nn.Sequential(
            nn.Dropout(0.25), nn.Linear(table.width, 128), nn.GELU(), nn.Linear(128, _FEATURES), nn.ReLU()
        )
        self.hidden = nn.Linear(2 * (2 * _FEATURES + 1), _HIDDEN)
        self.output = nn.Linear(_HIDDEN, _OUTPUTS)

    def forward(self, readings: Sequence[Reading]) -> Tensor:
        """The same pooling as `Scout._pool`."""
        ids, lengths = map(
            torch.from_numpy, flatten([text or [0] for reading in readings for text in reading])
        )
        distinct, place = ids.unique(return_inverse=True)
        features = self.features(self.rows[distinct])
        starts = lengths.cumsum(0) - lengths
        pools = [functional.embedding_bag(place, features, starts, mode=mode) for mode in ("max", "mean")]
        pooled = torch.cat([*pools, lengths[:, None].log()], 1).reshape(len(readings), -1)
        return cast(Tensor, self.output(functional.dropout(self.hidden(pooled).relu(), 0.1, self.training)))

    @torch.no_grad()
    def arrays(self) -> dict[str, Any]:
        features = self.eval().features(self.rows)
        scale = features.amax(0).clamp(min=1e-6) / 255
        weights = {
            "features": (features / scale).round().to(torch.uint8),
            "feature_scale": scale,
            "hidden": self.hidden.weight,
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight,
            "output_bias": self.output.bias,
        }
        return {name: weight.detach().numpy() for name, weight in weights.items()}


def train_scout(
    draw: Callable[[random.Random], Sequence[Lesson]], table: TokenTable, tokenize: Tokenizer, seed: int
) -> ScoutNet:
    rng = random.Random(seed)
    torch.manual_seed(seed)
    net = ScoutNet(table)
    optimiser = torch.optim.AdamW(net.parameters(), _RATE, weight_decay=0.1, fused=True)
    for epoch in range(_EPOCHS):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - epoch / _EPOCHS)
        lessons = draw(rng)
        readings = tokenized(lessons, tokenize)
        labels = torch.from_numpy(np.array([_labels(lesson) for lesson in lessons], np.float32))
        for rows in torch.randperm(len(lessons)).split(_BATCH):
            said, wanted = net([readings[row] for row in rows.tolist()]), labels[rows]
            losses = functional.binary_cross_entropy_with_logits(said, wanted.nan_to_num(), reduction="none")
            losses = losses * ~wanted.isnan()
            optimiser.zero_grad()
            torch.autograd.backward(
                (losses[:, :FIRST_SYMPTOM].sum() + 0.4 * losses[:, FIRST_SYMPTOM:].sum()) / len(rows)
            )
            optimiser.step()
    return net


def _labels(lesson: Lesson) -> list[float | None]:
    labels: list[float | None] = [None] * FIRST_SYMPTOM
    labels[RELEVANT] = lesson.relevant
    # Telling a disclosure from its denial takes word order, so near misses are left to the transformer.
    labels[HARM] = None if lesson.near_miss and not lesson.harm else lesson.harm
    labels[EMPHASIS] = lesson.emphasis
    labels[FOREIGN] = lesson.foreign
    return labels + [None if lesson.topic is None else lesson.topic == symptom for symptom in SYMPTOMS]
