"""A student's first weights: MiniLM's, or a wider student's, less the weakest heads and units."""

import copy
from collections.abc import Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from heedful_export.zoo.student import MINILM_HEADS, WIDE, Layer, Shape, Student, batches
from heedful_export.zoo.teacher import MINILM
from heedful_runtime.encoder import Reading
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.tokens import TokenTable


@torch.no_grad()
def from_minilm(spec: EncoderSpec, table: TokenTable) -> Student:
    """Its first layers, whole."""
    minilm = AutoModel.from_pretrained(MINILM)
    student = Student(spec, table, [Shape(MINILM_HEADS, minilm.config.intermediate_size)] * len(WIDE))
    kinds = minilm.embeddings.token_type_embeddings.weight
    student.positions.copy_(minilm.embeddings.position_embeddings.weight[: spec.max_tokens] + kinds[0])
    student.question_mark.copy_(kinds[1] - kinds[0])
    student.norm.load_state_dict(minilm.embeddings.LayerNorm.state_dict())
    for layer, source in zip(cast(Sequence[Layer], student.layers), minilm.encoder.layer, strict=False):
        _copy(source, layer)
    return student


def _copy(source: Any, layer: Layer) -> None:
    attention = source.attention
    for ours, theirs in (
        (layer.query, attention.self.query),
        (layer.key, attention.self.key),
        (layer.value, attention.self.value),
        (layer.mix, attention.output.dense),
        (layer.first_norm, attention.output.LayerNorm),
        (layer.expand, source.intermediate.dense),
        (layer.contract, source.output.dense),
        (layer.second_norm, source.output.LayerNorm),
    ):
        ours.load_state_dict(theirs.state_dict())


@torch.no_grad()
def narrowed(student: Student, shapes: Sequence[Shape], sample: Sequence[Reading]) -> Student:
    """A copy with the heads and units that matter most on `sample`."""
    student = copy.deepcopy(student).eval()
    states = [student.inputs([sample[row] for row in rows])[:2] for rows in batches(sample)]
    for layer, shape in zip(cast(Sequence[Layer], student.layers), shapes, strict=True):
        if shape.heads < layer.heads:
            _keep_heads(layer, shape.heads, torch.cat([layer.gathered(x, real)[real] for x, real in states]))
        _keep_units(layer, shape.inner, torch.cat([layer.attend(x, real)[real] for x, real in states]))
        states = [(layer(x, real), real) for x, real in states]
    return student


def _keep_heads(layer: Layer, count: int, gathered: Tensor) -> None:
    strength = _strength(gathered, layer.mix).reshape(layer.heads, -1).norm(dim=1)
    kept = torch.arange(gathered.shape[1]).reshape(layer.heads, -1)[strength.topk(count).indices].ravel()
    layer.query, layer.key, layer.value = (
        _only(each, kept) for each in (layer.query, layer.key, layer.value)
    )
    layer.mix, layer.heads = _refitted(gathered[:, kept], layer.mix(gathered)), count


def _keep_units(layer: Layer, count: int, x: Tensor) -> None:
    units, wanted = layer.units(x), layer.contract(functional.gelu(layer.expand(x)))
    kept = _strength(units, layer.contract).topk(count).indices
    layer.expand, layer.contract = _only(layer.expand, kept), _refitted(units[:, kept], wanted)


def _strength(inputs: Tensor, linear: nn.Linear) -> Tensor:
    return cast(Tensor, inputs.std(0) * linear.weight.norm(dim=0))


def _only(linear: nn.Linear, outputs: Tensor) -> nn.Linear:
    return _linear(linear.weight[outputs], linear.bias[outputs])


def _refitted(inputs: Tensor, wanted: Tensor) -> nn.Linear:
    """What is kept stands in for the rest, by least squares."""
    mean = inputs.mean(0)
    centred = inputs - mean
    weight = torch.linalg.solve(centred.T @ centred + torch.eye(len(mean)), centred.T @ wanted).T
    return _linear(weight, wanted.mean(0) - weight @ mean)


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], len(weight))
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
