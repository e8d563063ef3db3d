"""The one place that opens ONNX Runtime: quiet, with a set thread count, and without telemetry."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.errors import ModelError

Floats = NDArray[np.float32]


class GraphRunner:
    """An ONNX graph. It opens on first use in each process, because thread pools do not survive fork."""

    def __init__(self, graph: bytes, threads: int = 1) -> None:
        self._graph = graph
        self._threads = threads
        # A parent's entry stays: freeing it in a child would wait for threads that do not exist there.
        self._opened: dict[int, tuple[Any, list[str], list[str]]] = {}

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
        """Run on those of `inputs` that the graph asks for."""
        process = os.getpid()
        session, wanted, outputs = self._opened.get(process) or self._opened.setdefault(process, self._open())
        return dict(zip(outputs, session.run(outputs, {name: inputs[name] for name in wanted}), strict=True))

    def _open(self) -> tuple[Any, list[str], list[str]]:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is first imported
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for a host that imported it first
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every input shape
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            session = onnxruntime.InferenceSession(
                self._graph,
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator is six times slower
            )
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelError(
                f"onnxruntime {onnxruntime.__version__} cannot open this model. Upgrade it, or train the "
                f"model again. It said: {error}"
            ) from None
        return session, [i.name for i in session.get_inputs()], [o.name for o in session.get_outputs()]
