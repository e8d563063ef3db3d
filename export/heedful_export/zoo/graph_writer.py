"""Writes ONNX graphs node by node, to get faster ones than torch's exporter gives."""

from typing import Any, cast

import numpy as np
from onnx import helper, numpy_helper
from torch import Tensor

CONTRIB = "com.microsoft"
_OPSET, _IR_VERSION = 17, 8

# An input's or output's type and shape.
Port = tuple[int, list[int | str]]


class GraphWriter:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a value's name, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, names, [f"v{len(self._nodes)}"], **attributes))
        return f"v{len(self._nodes) - 1}"

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return f"c{len(self._constants) - 1}"

    def written(self, name: str, inputs: dict[str, Port], output: str, port: Port) -> bytes:
        """The graph, with its last node as `output`."""
        self._nodes[-1].output[0] = output
        given = [helper.make_tensor_value_info(key, *value) for key, value in inputs.items()]
        outputs = [helper.make_tensor_value_info(output, *port)]
        model = helper.make_model(
            helper.make_graph(self._nodes, name, given, outputs, self._constants),
            opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(CONTRIB, 1)],
            ir_version=_IR_VERSION,
        )
        return cast(bytes, model.SerializeToString())
