"""Where rows go: a stream, or a file that can be resumed. Each row is flushed as it is written."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from heedful.batch.journal import Journal
from heedful.batch.rows import RefusedError, printable
from heedful_runtime.errors import HeedfulError


class OutputError(HeedfulError):
    """Rows that cannot be written."""


class Stream:
    """Standard output, a pipe or a device."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def write(self, text: bytes, fingerprint: bytes = b"") -> None:
        with _explaining("the results", "They are incomplete."):
            self.file.write(text)
            self.file.flush()


class ResultsFile(Stream):
    """A file with a journal. It keeps its old content until the first write, which keeps `keep` bytes."""

    def __init__(self, path: Path, settings: Mapping[str, object], stack: ExitStack) -> None:
        self.name = printable(str(path))
        self.journal = Journal(path, settings)
        self.keep = 0
        self._stack = stack
        self._log: IO[bytes] | None = None
        super().__init__(opened(path, "a+b", stack))
        self._lock()

    def write(self, text: bytes, fingerprint: bytes = b"") -> None:
        with _explaining(self.name, "The rows so far are safe: make room, then add --resume."):
            if self._log is None:
                self.file.truncate(self.keep)
                self._log = opened(self.journal.path, "wb", self._stack)
                self._log.write(self.journal.content())
            for file, content in ((self._log, fingerprint), (self.file, text)):
                file.write(content)
                file.flush()

    def _lock(self) -> None:
        """Two runs on one file would double its rows."""
        if sys.platform == "win32":
            return
        import fcntl

        try:
            fcntl.lockf(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise RefusedError(f"Another run is writing {self.name}. Wait for it, or stop it.") from None
        except OSError:
            pass  # a file system without locks


def opened(path: Path, mode: str, stack: ExitStack) -> IO[bytes]:
    with _explaining(printable(str(path)), "Choose another place."):
        file = path.open(mode)

    @stack.callback
    def close() -> None:
        with suppress(OSError):  # everything was flushed, unless a write failed and has been reported
            file.close()

    return file


@contextmanager
def _explaining(name: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write {name}: {error.strerror}. {remedy}") from None
