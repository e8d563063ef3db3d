"""The one place that opens ONNX Runtime: quiet, with a set thread count, and without telemetry."""

import ctypes
import os
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.errors import ModelError

Floats = NDArray[np.float32]
# A session, with the names of its inputs and outputs.
_Opened = tuple[Any, list[str], list[str]]


class GraphRunner:
    """An ONNX graph. It opens on first use in each process, because thread pools do not survive fork."""

    def __init__(self, graph: bytes, threads: int = 1) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is first imported
        self._graph = graph
        self._threads = threads
        self._opened: _Opened | None = None
        _RUNNERS.add(self)

    def open(self) -> _Opened:
        self._opened = opened = self._opened or self._open()
        return opened

    @property
    def input_names(self) -> list[str]:
        return self.open()[1]

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
        """Run on those of `inputs` that the graph asks for."""
        session, wanted, outputs = self.open()
        return dict(zip(outputs, session.run(outputs, {name: inputs[name] for name in wanted}), strict=True))

    def abandon(self) -> None:
        """Leak the parent's session: freeing it, even at exit, would wait for threads that are not here."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._opened))
        self._opened = None

    def _open(self) -> _Opened:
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


_RUNNERS: weakref.WeakSet[GraphRunner] = weakref.WeakSet()


def _after_fork() -> None:
    for runner in _RUNNERS:
        runner.abandon()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
