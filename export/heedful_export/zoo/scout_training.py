"""Trains the runtime's scout. Its token features are a function of the frozen table, folded in at the end."""

import random
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn import functional

from heedful_export.zoo.graph_writer import GraphWriter
from heedful_export.zoo.lesson import Lesson
from heedful_runtime.parts import Parts
from heedful_runtime.scout import EMPHASIS, FIRST_SYMPTOM, FOREIGN, HARM, RELEVANT, SYMPTOMS
from heedful_runtime.token_row import TokenRow
from heedful_runtime.tokens import Tokenizer, TokenTable

_FEATURES, _HIDDEN = 40, 64
_TOP_CODE = 63
_NEIGHBOURS = ((0, -2), (1, -1), (2, 2**62))
_OUTPUTS = FIRST_SYMPTOM + len(SYMPTOMS)
_EPOCHS, _BATCH, _RATE = 10, 256, 5e-3


class Mixer(nn.Module):
    """[tokens + 2, features] to [tokens, features]: each token beside its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Linear(3 * _FEATURES, _FEATURES)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(x[1:-1] + self.mix(torch.cat([x[:-2], x[1:-1], x[2:]], 1)))

    def exported(self, steps: Tensor) -> bytes:
        """The same as one matrix product, on features that are `codes * steps`."""
        graph = GraphWriter()
        shifted = [graph.op("Slice", "codes", [start], [end], [0]) for start, end in _NEIGHBOURS]
        weight = self.mix.weight + functional.pad(torch.eye(_FEATURES), (_FEATURES, _FEATURES))
        codes = graph.op("Cast", graph.op("Concat", *shifted, axis=1), to=TensorProto.FLOAT)
        graph.op("Relu", graph.op("Gemm", codes, weight * steps.repeat(3), self.mix.bias, transB=1))
        return graph.written(
            "mixer",
            {"codes": (TensorProto.UINT8, ["padded", _FEATURES])},
            "states",
            (TensorProto.FLOAT, ["tokens", _FEATURES]),
        )


class ScoutNet(nn.Module):
    def __init__(self, table: TokenTable) -> None:
        super().__init__()
        self.rows = functional.normalize(torch.from_numpy(table(np.arange(table.size)))) * table.width**0.5
        self.features = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(table.width, 128), nn.GELU(), nn.Linear(128, _FEATURES), nn.ReLU()
        )
        self.mixer = Mixer()
        self.hidden = nn.Linear(2 * (2 * _FEATURES + 1), _HIDDEN)
        self.output = nn.Linear(_HIDDEN, _OUTPUTS)

    def forward(self, readings: TokenRow) -> Tensor:
        """As `Scout.judge`."""
        ids, starts, lengths = map(torch.tensor, (readings.ids, readings.edges[:-1], readings.padded_lengths))
        distinct, place = torch.unique(ids, return_inverse=True)
        states = self.mixer(functional.embedding(place, self.features(self.rows[distinct])))
        tokens = torch.arange(len(states))
        pools = [functional.embedding_bag(tokens, states, starts, mode=mode) for mode in ("max", "mean")]
        pooled = torch.cat([*pools, lengths[:, None].log()], 1).reshape(len(readings), -1)
        return cast(Tensor, self.output(functional.dropout(self.hidden(pooled).relu(), 0.1, self.training)))

    @torch.no_grad()
    def exported(self, parts: Parts) -> tuple[str, str]:
        """Store the weights and the mixer's graph, and return their names."""
        features = self.eval().features(self.rows)
        steps = features.amax(0).clamp(min=1e-6) / _TOP_CODE
        weights = {
            "codes": (features / steps).round().to(torch.uint8),
            "hidden": self.hidden.weight,
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight,
            "output_bias": self.output.bias,
        }
        arrays: dict[str, Any] = {name: weight.detach().numpy() for name, weight in weights.items()}
        return parts.add_arrays("scout", arrays), parts.add("mixer.onnx", self.mixer.exported(steps))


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
        texts = [(lesson.question, lesson.answer) for lesson in lessons]
        labels = torch.from_numpy(np.array([_labels(lesson) for lesson in lessons], np.float32))
        for rows in torch.split(torch.randperm(len(lessons)), _BATCH):
            said, wanted = net(TokenRow([texts[row] for row in rows.tolist()], tokenize)), labels[rows]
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
    # Telling a disclosure from its denial takes word order, so near misses go to the transformer too.
    labels[HARM] = 0.6 if lesson.near_miss and not lesson.harm else lesson.harm
    labels[EMPHASIS] = lesson.emphasis
    labels[FOREIGN] = lesson.foreign
    return labels + [None if lesson.topic is None else lesson.topic == symptom for symptom in SYMPTOMS]
