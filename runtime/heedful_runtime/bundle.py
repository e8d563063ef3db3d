"""A model as a folder: a manifest, a card, and parts that are named by their hashes."""

import hashlib
import json
import re
import shutil
import uuid
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from heedful_runtime.alongside import alongside
from heedful_runtime.errors import InputError, ModelError
from heedful_runtime.manifest import FORMAT_VERSION, Manifest
from heedful_runtime.parts import Parts

MANIFEST = "manifest.json"
CARD = "card.md"
_PART_NAME = re.compile(r'"([a-z]+-[0-9a-f]{64}\.[a-z]+)"')


@dataclass(frozen=True)
class Bundle:
    """A model in memory. `stored_hash` is the one that it was loaded with."""

    manifest: Manifest
    parts: Parts = field(repr=False)
    card: str = field(default="", repr=False)
    stored_hash: str | None = None

    @cached_property
    def hash(self) -> str:
        """Covers the manifest and, through their names, every part."""
        return self.stored_hash or _digest(self.manifest.model_dump(mode="json"))

    @property
    def part_names(self) -> list[str]:
        return _part_names(self.manifest.model_dump(mode="json"))

    @property
    def size(self) -> int:
        return sum(len(self.parts[name]) for name in self.part_names)

    def changed(self, card: str | None = None, **fields: Any) -> "Bundle":
        """A copy with other manifest fields, or another card."""
        return Bundle(self.manifest.changed(**fields), self.parts, self.card if card is None else card)

    @classmethod
    def load(cls, folder: Path, store: Path | None = None) -> "Bundle":
        """Read and verify a bundle. Its parts are in `store`, if it shares them with others."""
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise ModelError(f"The bundle {folder} was made by a newer Heedful. Upgrade Heedful.")
            if _digest(stored["manifest"]) != stored["sha256"]:
                raise _damaged(folder, f"{MANIFEST} does not match its hash")
            read_parts = cache(lambda: _read_parts(_part_names(stored["manifest"]), folder, store))
            with alongside(read_parts):  # pydantic's first validation takes as long
                manifest = Manifest.model_validate(stored["manifest"])
            parts = read_parts()
            card = (folder / CARD).read_text("utf-8") if (folder / CARD).exists() else ""
        except OSError as error:
            raise _damaged(folder, f"{error.filename} cannot be read ({error.strerror})") from None
        except (json.JSONDecodeError, UnicodeError, RecursionError, KeyError, TypeError, ValidationError):
            raise _damaged(folder, f"{MANIFEST} or {CARD} is malformed") from None
        return cls(manifest, parts, card, stored["sha256"])

    def save(self, folder: Path, store: Path | None = None, *, replace: bool = False) -> None:
        """Write the bundle whole or not at all. Its parts go to `store`, if it shares them with others."""
        check_destination(folder, replace=replace)
        folder = folder.resolve()
        draft = folder.with_name(f".{folder.name}.{uuid.uuid4().hex}")
        manifest = self.manifest.model_dump(mode="json")
        stored = {"format_version": FORMAT_VERSION, "sha256": _digest(manifest), "manifest": manifest}
        try:
            draft.mkdir(parents=True)
            for name in self.part_names:
                if not (path := (store or draft) / name).exists():
                    path.write_bytes(self.parts[name])
            (draft / CARD).write_bytes(self.card.encode())
            (draft / MANIFEST).write_bytes(json.dumps(stored, indent=1).encode() + b"\n")
            _swap(draft, folder)
        except OSError as error:
            raise InputError(f"Cannot write {folder}: {error.strerror}. Choose another folder.") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def check_destination(folder: Path, *, replace: bool = False) -> None:
    """Refuse a place where saving a bundle would destroy something."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    is_bundle = (folder / MANIFEST).is_file() and all(
        path.name in (MANIFEST, CARD) or _PART_NAME.fullmatch(f'"{path.name}"') for path in folder.iterdir()
    )
    if not is_bundle:
        raise InputError(f"{folder} holds files that are not a bundle's. Choose a new or empty folder.")
    if not replace:
        raise InputError(f"{folder} already holds a bundle. Choose another folder, or ask to overwrite it.")


def _swap(draft: Path, folder: Path) -> None:
    previous = draft.with_name(f"{draft.name}.previous")
    try:
        if folder.exists():
            folder.rename(previous)
        draft.rename(folder)
    finally:
        if previous.exists() and not folder.exists():
            previous.rename(folder)
    shutil.rmtree(previous, ignore_errors=True)


def _part_names(manifest: dict[str, Any]) -> list[str]:
    return sorted(set(_PART_NAME.findall(json.dumps(manifest | {"recipe": None, "fingerprints": None}))))


def _read_parts(names: list[str], folder: Path, store: Path | None) -> Parts:
    parts = Parts()
    for name in names:
        if parts.add(re.sub(r"-\w+", "", name), ((store or folder) / name).read_bytes()) != name:
            raise _damaged(folder, f"{name} does not match its hash")
    return parts


def _digest(manifest: object) -> str:
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"The bundle {folder} is damaged: {cause}. Copy, install or train it again.")
