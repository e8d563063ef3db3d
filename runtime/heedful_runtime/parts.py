"""A bundle's files, each named by its hash."""

import hashlib
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Parts(dict[str, bytes]):
    def add(self, kind: str, content: bytes) -> str:
        """Store `content` as a `kind` such as "head.onnx", and return its name for the manifest."""
        stem, suffix = kind.split(".")
        name = f"{stem}-{hashlib.sha256(content).hexdigest()}.{suffix}"
        self[name] = content
        return name

    def add_arrays(self, kind: str, arrays: Mapping[str, Any]) -> str:
        """As the fields of one .npy record, which unlike an .npz can be used without a copy."""
        given = {name: np.asarray(array) for name, array in arrays.items()}
        record = np.zeros((), np.dtype([(name, a.dtype, a.shape) for name, a in given.items()], align=True))
        for name, array in given.items():
            record[name] = array
        np.save(file := io.BytesIO(), record, allow_pickle=False)
        return self.add(f"{kind}.npy", file.getvalue())

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        """Read-only views of the part's bytes."""
        np.lib.format.read_magic(file := io.BytesIO(self[name]))
        _, _, fields = np.lib.format.read_array_header_1_0(file)
        record = np.frombuffer(self[name], fields, 1, file.tell()).reshape(())
        return {field: record[field] for field in fields.names or ()}
