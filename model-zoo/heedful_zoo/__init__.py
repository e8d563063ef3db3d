"""The trained bundles. They share their parts, which are stored once."""

import os
from pathlib import Path

from heedful_runtime.bundle import MANIFEST, Bundle
from heedful_runtime.errors import InputTypeError, ModelError

FOLDER = Path(__file__).parent
PARTS = FOLDER / "parts"


def names() -> list[str]:
    return sorted(manifest.parent.name for manifest in FOLDER.glob(f"*/{MANIFEST}"))


def load(model: str | os.PathLike[str]) -> Bundle:
    """A bundle by its zoo name or its folder. A `str` that is a zoo name never means a folder."""
    if not isinstance(model, str | os.PathLike):
        raise InputTypeError(f"A model is a zoo name or a bundle's folder, not {type(model).__name__}.")
    folder = FOLDER / model if model in names() else Path(model)
    if not model or not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        raise ModelError(
            f"Unknown model {str(model)[:200]!r}. Give a bundle's folder, or one of: {', '.join(names())}."
        )
    return Bundle.load(folder, PARTS if folder.resolve().parent == FOLDER.resolve() else None)


def remove_unused_parts(zoo: Path) -> None:
    manifests = "".join(path.read_text("utf-8") for path in zoo.glob(f"*/{MANIFEST}"))
    for part in (zoo / PARTS.name).iterdir():
        if part.name not in manifests:
            part.unlink()
