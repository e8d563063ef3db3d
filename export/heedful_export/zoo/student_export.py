"""Writes the student as an ONNX graph, in fp32 or in static int8."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from heedful_export.zoo.student import HEADS, NORM_EPSILON, UNIT_LIMIT, Layer, Student
from heedful_runtime.encoder import Reading

_OPSET, _IR_VERSION = 17, 8
_CONTRIB = "com.microsoft"
# Seven bits: on CPUs without VNNI, sums of eight-bit products saturate.
_WEIGHT_LIMIT = 63
_Ranges = dict[nn.Linear, tuple[Tensor, Tensor]]


class _Graph:
    def __init__(self, ranges: _Ranges | None) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._ranges = ranges

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a value's name, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **attributes))
        return f"v{len(self.nodes) - 1}"

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return f"c{len(self.constants) - 1}"

    def norm(self, x: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", x, norm.weight, norm.bias, epsilon=NORM_EPSILON)

    def linears(self, x: str, *linears: nn.Linear, limit: float | None = None) -> list[str]:
        """Layers that share the input `x`, which is first cut off at `limit`."""
        if self._ranges is None:
            x = self.op("Min", x, np.float32(limit)) if limit else x
            return [self.op("Add", self.op("MatMul", x, linear.weight.T), linear.bias) for linear in linears]
        low, high = self._ranges[linears[0]]
        if limit:  # the codes saturate there
            smoothing, high = torch.ones_like(low), torch.tensor(limit)
        else:  # move most of each channel's range into the weights (SmoothQuant, Xiao et al. 2023)
            reach = torch.cat([linear.weight for linear in linears]).abs().amax(0)
            smoothing = ((high - low) ** 0.75 / reach**0.25).clamp(min=1e-4)
            x = self.op("Mul", x, 1 / smoothing)
        least, most = (low / smoothing).min().clamp(max=0), (high / smoothing).max()
        step = (most - least) / 255
        zero = (-least / step).round().to(torch.uint8)
        codes = self.op("QuantizeLinear", x, step, zero)
        outputs = []
        for linear in linears:
            weight = linear.weight * smoothing
            steps = weight.abs().amax(1) / _WEIGHT_LIMIT
            rounded = (weight / steps[:, None]).round().to(torch.int8).T
            outputs.append(
                self.op(
                    "MatMulIntegerToFloat",
                    codes,
                    rounded,
                    step,
                    steps,
                    zero,
                    "",
                    linear.bias,
                    domain=_CONTRIB,
                )
            )
        return outputs

    def layer(self, x: str, layer: Layer) -> str:
        projected = self.linears(x, layer.query, layer.key, layer.value)
        attended = self.op("MultiHeadAttention", *projected, num_heads=HEADS, domain=_CONTRIB)
        x = self.norm(self.op("Add", x, *self.linears(attended, layer.mix)), layer.first_norm)
        units = self.op("Gelu", *self.linears(x, layer.expand), domain=_CONTRIB)
        return self.norm(
            self.op("Add", x, *self.linears(units, layer.contract, limit=UNIT_LIMIT)), layer.second_norm
        )


@torch.no_grad()
def export_student(student: Student, sample: Sequence[Reading] | None = None) -> bytes:
    """In int8 if there is a `sample` to measure the activations on, else in fp32."""
    graph = _Graph(None if sample is None else _ranges(student, sample))
    zero, width = np.array([0], np.int64), student.table.width
    length = graph.op("Shape", "tokens", end=1)
    place = graph.op("Slice", np.arange(student.spec.max_tokens, dtype=np.int64)[:, None], zero, length)
    in_question = graph.op("Cast", graph.op("Less", place, "asked"), to=TensorProto.FLOAT)
    x = graph.op("Add", "tokens", graph.op("Slice", student.positions, zero, length))
    x = graph.op("Add", x, graph.op("Mul", in_question, student.question_mark))
    x = graph.norm(graph.op("Unsqueeze", x, zero), student.norm)
    for layer in student.layers:
        x = graph.layer(x, cast(Layer, layer))
    answer = graph.op("Slice", graph.op("Squeeze", x, zero), "asked", length)
    graph.op("ReduceMean", answer, axes=[0], keepdims=0)
    graph.nodes[-1].output[0] = "vector"
    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["length", width]),
        helper.make_tensor_value_info("asked", TensorProto.INT64, [1]),
    ]
    outputs = [helper.make_tensor_value_info("vector", TensorProto.FLOAT, [width])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "student", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=_IR_VERSION,
    )
    return cast(bytes, model.SerializeToString())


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
