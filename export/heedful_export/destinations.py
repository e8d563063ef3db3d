"""Finds out before the work, not after it, that its result cannot be written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from heedful_runtime.bundle import check_destination
from heedful_runtime.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def check_bundle_folder(folder: Path, overwrite: bool) -> None:
    with writing(folder):
        check_destination(folder, replace=overwrite)
        TemporaryFile(dir=next(above for above in folder.resolve().parents if above.exists())).close()


def check_file(path: Path) -> None:
    with writing(path):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")
        if not path.exists():
            TemporaryFile(dir=path.parent).close()
