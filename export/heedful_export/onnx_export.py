"""The one exporter: a torch module to an ONNX graph with dynamic lengths."""

import io
import warnings
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

OPSET = 17


def to_onnx(
    module: nn.Module, example: Mapping[str, Tensor], dynamic: Mapping[str, int], outputs: Sequence[str]
) -> bytes:
    """Trace `module(*example.values())`. `dynamic` says how many leading dimensions of a name may vary."""
    graph = io.BytesIO()
    # Tracing takes a tenth of a second where torch.export takes several. Its warnings are about shapes
    # that it may have frozen; the parity check tests those on other lengths.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in range(n)} for name, n in dynamic.items()},
            opset_version=OPSET,
            dynamo=False,
        )
    return graph.getvalue()
