"""The zoo's encoder in torch: MiniLM's first layers, narrowed, over the frozen token table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from heedful_runtime.encoder import Reading, framed
from heedful_runtime.graph_runner import Floats
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.tokens import TokenTable

MINILM_HEADS = 12
NORM_EPSILON = 1e-12
# MiniLM has a few units ten times as large as the rest, which would waste most of int8's range.
UNIT_LIMIT = 4.0
_BATCH_TOKENS = 1024


class Shape(NamedTuple):
    """A layer's attention heads and inner units."""

    heads: int
    inner: int


WIDE = (Shape(12, 768),) * 3


class Layer(nn.Module):
    def __init__(self, width: int, shape: Shape) -> None:
        super().__init__()
        self.heads, inner = shape
        attended = width // MINILM_HEADS * self.heads
        self.query, self.key, self.value = (nn.Linear(width, attended) for _ in range(3))
        self.mix = nn.Linear(attended, width)
        self.expand, self.contract = nn.Linear(width, inner), nn.Linear(inner, width)
        self.dropout = nn.Dropout(0.1)
        self.first_norm, self.second_norm = (nn.LayerNorm(width, NORM_EPSILON) for _ in range(2))

    def gathered(self, x: Tensor, present: Tensor) -> Tensor:
        """What the heads gather, side by side. x [batch, tokens, width]; present [batch, tokens]"""
        query, key, value = (
            project(x).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        # Written out: torch's fused attention learns several times slower on a CPU.
        scores = query @ key.transpose(2, 3) * query.shape[3] ** -0.5 - 1e4 * ~present[:, None, None]
        return cast(Tensor, (scores.softmax(3) @ value).transpose(1, 2).flatten(2))

    def attend(self, x: Tensor, present: Tensor) -> Tensor:
        return cast(Tensor, self.first_norm(x + self.dropout(self.mix(self.gathered(x, present)))))

    def units(self, x: Tensor) -> Tensor:
        return functional.hardtanh(functional.gelu(self.expand(x)), max_val=UNIT_LIMIT)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        x = self.attend(x, present)
        return cast(Tensor, self.second_norm(x + self.dropout(self.contract(self.units(x)))))


class Student(nn.Module):
    def __init__(self, spec: EncoderSpec, table: TokenTable, shapes: Sequence[Shape] = WIDE) -> None:
        super().__init__()
        self.spec, self.table = spec, table
        self.positions = nn.Parameter(torch.zeros(spec.max_tokens, table.width))
        self.question_mark = nn.Parameter(torch.zeros(table.width))
        self.norm = nn.LayerNorm(table.width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(table.width, shape) for shape in shapes)

    def forward(self, readings: Sequence[Reading]) -> Tensor:
        """[readings, width]: the mean state of each answer's tokens."""
        x, present, answer = self.inputs(readings)
        for layer in self.layers:
            x = layer(x, present)
        return (x * answer[..., None]).sum(1) / answer.sum(1, keepdim=True)

    def inputs(self, readings: Sequence[Reading]) -> tuple[Tensor, Tensor, Tensor]:
        """The first states [batch, tokens, width], and masks of the real tokens and of the answer's."""
        texts, asked = zip(*(framed(reading, self.spec) for reading in readings), strict=True)
        ids = np.zeros((len(texts), min(max(map(len, texts)), self.spec.max_tokens)), np.int64)
        for row, text in zip(ids, texts, strict=True):
            row[: len(text)] = text[: len(row)]
        place = torch.arange(ids.shape[1])
        present = place < torch.tensor([len(text) for text in texts])[:, None]
        question = place < torch.tensor(asked)[:, None]
        tokens = torch.from_numpy(self.table(ids.ravel())).reshape(*ids.shape, -1)
        if self.training:
            tokens = functional.dropout(tokens, 0.1)
        x = self.norm(tokens + self.positions[: ids.shape[1]] + question[..., None] * self.question_mark)
        return x, present, present & ~question

    def layer_groups(self) -> list[list[nn.Parameter]]:
        """From the lowest to the highest."""
        first = [self.positions, self.question_mark, *self.norm.parameters()]
        return [first, *(list(layer.parameters()) for layer in self.layers)]

    @torch.no_grad()
    def embed(self, readings: Sequence[Reading]) -> Floats:
        self.eval()
        vectors = np.zeros((len(readings), self.table.width), np.float32)
        for rows in batches(readings):
            vectors[rows] = self([readings[row] for row in rows]).numpy()
        return vectors


def batches(readings: Sequence[Reading]) -> Iterator[list[int]]:
    """Indices in groups of like length, so that little is padding."""
    lengths = [len(question) + len(answer) + 3 for question, answer in readings]
    batch: list[int] = []
    for row in sorted(range(len(readings)), key=lengths.__getitem__):
        if batch and lengths[row] * (len(batch) + 1) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
