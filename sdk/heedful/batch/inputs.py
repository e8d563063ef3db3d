"""Paths to items, lazily, each with an id of its own."""

import hashlib
import os
import stat
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from heedful.batch.rows import Item, printable
from heedful.batch.task import explained
from heedful.reading import Entry, entries, files_in

STANDARD_INPUT = "-"


class Inputs:
    """The interviews in files, folders and standard input. The run's own `outputs` are left out."""

    def __init__(self, paths: Sequence[str], participant: str | None, single_speaker: bool) -> None:
        self.paths = paths
        self.outputs: list[os.stat_result] = []
        self.left_out: set[str] = set()
        self.renamed = 0
        self.bytes_read = 0
        self._options = participant, single_speaker

    def __iter__(self) -> Iterator[Item]:
        seen = _Seen()
        for number, (name, content) in enumerate(self._contents(), 1):
            own, place = (content.id, content.place) if isinstance(content, Entry) else (None, None)
            where = name if place is None else f"{name}:{place}"
            id = own if own and own.strip() else where if where.strip() else repr(where)
            if not seen.add(id):
                self.renamed += 1
                stem = id if id == where else f"{id}@{where}"
                id = (
                    stem if seen.add(stem) else next(filter(seen.add, (f"{stem}#{n}" for n in count(number))))
                )
            yield Item(id.encode(errors="backslashreplace").decode(), content)

    def files(self) -> Iterator[str]:
        return (name for path in self.paths for name in _files(path))

    def size(self) -> int | None:
        """The bytes to be read, unless some come from a stream."""
        if STANDARD_INPUT in self.paths:
            return None
        return sum(found.st_size for found in map(status_of, self.files()) if found)

    def _contents(self) -> Iterator[tuple[str, Entry | str]]:
        for path in self.paths:
            is_empty = True
            for name in _files(path):
                if is_among(name, self.outputs):
                    self.left_out.add(name)
                    continue
                is_empty = False
                yield from ((name, content) for content in self._read(name))
            if is_empty and path not in self.left_out:
                yield path, "The folder holds nothing to score. Hidden files and lock files are skipped."

    def _read(self, name: str) -> Iterator[Entry | str]:
        before = self.bytes_read
        try:
            with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as file:
                for entry in entries(file, *self._options):
                    self.bytes_read = before + (file.tell() if file.seekable() else 0)
                    yield entry
        except Exception as error:
            yield explained(error)


def _files(path: str) -> Iterator[str]:
    """Names keep the spelling that they were given in."""
    if path == STANDARD_INPUT or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        yield path
    else:
        yield from (os.path.join(path, file.relative_to(path)) for file in files_in(path))  # noqa: PTH118


def status_of(file: str | Path | IO[Any]) -> os.stat_result | None:
    """None for anything but a regular file."""
    with suppress(OSError, ValueError):
        opened = sys.stdin if file == STANDARD_INPUT else file
        found = Path(opened).stat() if isinstance(opened, str | Path) else os.fstat(opened.fileno())
        return found if stat.S_ISREG(found.st_mode) else None
    return None


def is_among(file: str | Path, others: Sequence[os.stat_result | None]) -> bool:
    found = status_of(file) if others else None
    return found is not None and any(other and os.path.samestat(found, other) for other in others)


class _Seen:
    """A set of ids in eight bytes each: a Python set of a million would outweigh the rest of the run."""

    def __init__(self) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def add(self, id: str) -> bool:
        """False if an id that prints the same was added before."""
        digest = hashlib.blake2b(printable(id).encode(), digest_size=10).digest()
        bucket = self._buckets[int.from_bytes(digest[:2]) % 1024]
        if digest[2:] in bucket:
            return False
        bucket += digest[2:]
        return True
