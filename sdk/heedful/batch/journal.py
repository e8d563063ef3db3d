"""The hidden file beside a results file, which tells --resume what the rows were made from.

It is a line of JSON with a digest of each setting, and then each row's input's fingerprint. It can always be
lost or cut short: a row that it does not cover is checked by scoring its input again.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from heedful.batch.rows import RefusedError
from heedful.batch.task import FINGERPRINT_BYTES

_VERSION = 1


class Journal:
    def __init__(self, results: Path, settings: Mapping[str, object]) -> None:
        self.path = results.with_name(f".{results.name}.heedful")
        self.fingerprints = bytearray()
        self._settings = {
            name: hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
            for name, value in settings.items()
        }

    def __len__(self) -> int:
        return len(self.fingerprints) // FINGERPRINT_BYTES

    def __getitem__(self, row: int) -> bytes:
        return bytes(self.fingerprints[row * FINGERPRINT_BYTES : (row + 1) * FINGERPRINT_BYTES])

    def load(self) -> bool:
        """Read an earlier run's journal, if there is one. Refuses other settings."""
        try:
            header, _, fingerprints = self.path.read_bytes().partition(b"\n")
            stored = json.loads(header)
            if stored["version"] != _VERSION:
                return False
            changed = [name for name, digest in self._settings.items() if stored["settings"][name] != digest]
        except (OSError, ValueError, LookupError, TypeError):
            return False
        if changed:
            raise RefusedError(
                f"Cannot resume: the rows so far were made with another {' and '.join(changed)}. "
                "Repeat that run's options, or start again with --overwrite."
            )
        self.fingerprints = bytearray(fingerprints)
        self.keep(len(self))
        return True

    def keep(self, rows: int) -> None:
        del self.fingerprints[rows * FINGERPRINT_BYTES :]

    def content(self) -> bytes:
        return (
            json.dumps({"version": _VERSION, "settings": self._settings}).encode() + b"\n" + self.fingerprints
        )
