"""Writes the student as an ONNX graph, in fp32 or in static int8."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn

from heedful_export.zoo.graph_writer import CONTRIB, GraphWriter, Port
from heedful_export.zoo.student import NORM_EPSILON, UNIT_LIMIT, Layer, Student
from heedful_runtime.encoder import Reading

# Seven bits: on CPUs without VNNI, sums of eight-bit products saturate.
_WEIGHT_LIMIT = 63
_Ranges = dict[nn.Linear, tuple[Tensor, Tensor]]


class _Fp32Writer(GraphWriter):
    def norm(self, x: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", x, norm.weight, norm.bias, epsilon=NORM_EPSILON)

    def linear(self, x: str, linear: nn.Linear, limit: float | None = None) -> str:
        """`x` is first cut off at `limit`."""
        x = self.op("Min", x, np.float32(limit)) if limit else x
        return self.op("Add", self.op("MatMul", x, linear.weight.T), linear.bias)

    def attention(self, x: str, layer: Layer) -> str:
        projected = [self.linear(x, each) for each in (layer.query, layer.key, layer.value)]
        return self.op("MultiHeadAttention", *projected, num_heads=layer.heads, domain=CONTRIB)

    def after_attention(self, x: str, gathered: str, layer: Layer) -> str:
        x = self.norm(self.op("Add", x, self.linear(gathered, layer.mix)), layer.first_norm)
        units = self.op("Gelu", self.linear(x, layer.expand), domain=CONTRIB)
        return self.norm(self.op("Add", x, self.linear(units, layer.contract, UNIT_LIMIT)), layer.second_norm)


class _Int8Writer(_Fp32Writer):
    def __init__(self, ranges: _Ranges) -> None:
        super().__init__()
        self._ranges = ranges

    def linear(self, x: str, linear: nn.Linear, limit: float | None = None) -> str:
        codes, step, zero, weight, steps = self._quantised(x, [linear], limit)
        return self.op(
            "MatMulIntegerToFloat", codes, weight, step, steps, zero, "", linear.bias, domain=CONTRIB
        )

    def attention(self, x: str, layer: Layer) -> str:
        linears = [layer.query, layer.key, layer.value]
        codes, step, zero, weight, steps = self._quantised(x, linears)
        bias = torch.cat([linear.bias for linear in linears])
        return self.op(
            "QAttention", codes, weight, bias, step, steps, "", zero, num_heads=layer.heads, domain=CONTRIB
        )

    def _quantised(
        self, x: str, linears: list[nn.Linear], limit: float | None = None
    ) -> tuple[str, Tensor, Tensor, Tensor, Tensor]:
        """The codes of `x` with their step and zero, then the layers' weights with a step for each output."""
        low, high = self._ranges[linears[0]]
        weight = torch.cat([linear.weight for linear in linears])
        if limit:  # the codes saturate there
            smoothing, high = torch.ones_like(low), torch.tensor(limit)
        else:  # move most of each channel's range into the weights (SmoothQuant, Xiao et al. 2023)
            smoothing = ((high - low) ** 0.75 / weight.abs().amax(0) ** 0.25).clamp(min=1e-4)
            x = self.op("Mul", x, 1 / smoothing)
        least, most = (low / smoothing).min().clamp(max=0), (high / smoothing).max()
        step = (most - least) / 255
        zero = (-least / step).round().to(torch.uint8)
        weight = weight * smoothing
        steps = weight.abs().amax(1) / _WEIGHT_LIMIT
        rounded = (weight / steps[:, None]).round().to(torch.int8).T
        return self.op("QuantizeLinear", x, step, zero), step, zero, rounded, steps


@torch.no_grad()
def export_student(student: Student, sample: Sequence[Reading] | None = None) -> bytes:
    """In int8 if there is a `sample` to measure the activations on, else in fp32."""
    graph = _Fp32Writer() if sample is None else _Int8Writer(_ranges(student, sample))
    zero, width = np.array([0], np.int64), student.table.width
    length = graph.op("Shape", "tokens", end=1)
    place = graph.op("Slice", np.arange(student.spec.max_tokens, dtype=np.int64)[:, None], zero, length)
    in_question = graph.op("Cast", graph.op("Less", place, "asked"), to=TensorProto.FLOAT)
    x = graph.op("Add", "tokens", graph.op("Slice", student.positions, zero, length))
    x = graph.op("Add", x, graph.op("Mul", in_question, student.question_mark))
    x = graph.norm(graph.op("Unsqueeze", x, zero), student.norm)
    for layer in cast(Sequence[Layer], student.layers):
        gathered = graph.attention(x, layer)
        if layer is student.layers[-1]:  # nothing reads the question's states after this
            x, gathered = (graph.op("Slice", each, "asked", length, [1]) for each in (x, gathered))
        x = graph.after_attention(x, gathered, layer)
    graph.op("ReduceMean", x, axes=[0, 1], keepdims=0)
    inputs: dict[str, Port] = {
        "tokens": (TensorProto.FLOAT, ["length", width]),
        "asked": (TensorProto.INT64, [1]),
    }
    return graph.written("student", inputs, "vector", (TensorProto.FLOAT, [width]))


def _ranges(student: Student, sample: Sequence[Reading]) -> _Ranges:
    """The lowest and highest value of each input channel of each linear layer."""
    ranges: _Ranges = {}

    def record(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        low, high = inputs[0].flatten(0, 1).aminmax(dim=0)
        before = ranges.get(linear, (low, high))
        ranges[linear] = (low.minimum(before[0]), high.maximum(before[1]))

    hooks = [m.register_forward_pre_hook(record) for m in student.modules() if isinstance(m, nn.Linear)]
    student.embed(sample)
    for hook in hooks:
        hook.remove()
    return ranges
