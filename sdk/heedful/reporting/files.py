"""From a transcript's file to a report's file."""

import os
import sys
import tempfile
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from heedful.reading import entries
from heedful_runtime.errors import HeedfulError, InputError
from heedful_runtime.transcript import Transcript


def read_one(path: Path | None, id: str | None, participant: str | None, single_speaker: bool) -> Transcript:
    """The only interview in a file or on standard input, or the one with this `id`."""
    if path is None and sys.stdin is None:
        raise InputError("Standard input (-) is closed. Name a file.")
    everything = entries(path or sys.stdin.buffer, participant, single_speaker)
    try:
        if path and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
            raise InputError("This is a folder, and a report is about one interview. Name a file in it.")
        found = list(islice(everything, 2))
        if id is not None and (len(found) > 1 or found[0].load().id != id):
            found = [entry for entry in chain(found, everything) if entry.id == id]
        if not found:
            raise InputError(f"No interview has the id {id!r}. `heedful score` lists the ids.")
        if len(found) > 1:
            remedy = "Choose one with --id." if id is None else "Give each its own id."
            raise InputError(f"This holds several interviews, and a report is about one. {remedy}")
        return found[0].load()
    except HeedfulError as error:
        raise type(error)(f"{path or 'Standard input'}: {error}") from None


def refusal(output: Path, source: Path | None, overwrite: bool) -> str | None:
    """Why a report may not be written to `output`."""
    with suppress(OSError):  # nothing is there, or saving will say what is wrong
        if not output.exists():
            return None
        if not output.is_file():
            return f"{output} is not a regular file. Name a file, such as report.html."
        if source and output.samefile(source):
            return f"{output} is the transcript itself. Choose another name."
        if not overwrite:
            return f"{output} already exists. Choose another name, or add --overwrite."
    return None


def save(html: str, output: Path, overwrite: bool) -> None:
    """Write it whole or not at all. It holds a transcript, so only its owner may read it."""
    target = Path(os.path.realpath(output))
    try:
        with tempfile.TemporaryDirectory(prefix=".heedful-", dir=target.parent) as folder:
            draft = Path(folder, "report")
            draft.touch(0o600)
            draft.write_bytes(html.encode())
            if not overwrite:
                target.touch(exist_ok=False)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}. Choose another place.") from None
