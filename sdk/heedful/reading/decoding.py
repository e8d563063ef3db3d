"""Bytes to lines and text."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any, AnyStr

from heedful.reading import limits

_NARROW = ("ascii", "utf-8", "utf-8-sig", "cp1252", "mac-roman")
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_BLOCK_LINES = 200


def _encoding_of(data: bytes, candidates: tuple[str, ...]) -> str:
    import chardet

    data = data.replace(b"\x15", b" ")  # CHAT's time marks would pass for binary data
    found = chardet.detect(data, include_encodings=candidates, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    return data.decode(_encoding_of(data, _NARROW), "replace").replace("\ufeff", "")


def decode_lines(lines: Iterable[bytes]) -> Iterator[str]:
    """Decode a few lines at a time, and give them without their ends."""
    lines = iter(lines)
    while block := list(islice(lines, _BLOCK_LINES)):
        yield from decode(b"".join(block)).removesuffix("\n").split("\n")


def pieces(read: Callable[[int], AnyStr], at_most: int) -> Iterator[AnyStr]:
    """One large read would set aside memory for the limit, however small the file."""
    while at_most > 0 and (piece := read(min(at_most, 1 << 18))):
        at_most -= len(piece)
        yield piece


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back. Closing it leaves the caller's stream open."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._read = getattr(rest, "read1", rest.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class ByteLines:
    """A stream's lines, undecoded, so that one damaged line cannot change how the others are read.

    Every kind of line end becomes a line feed, and UTF-16 and UTF-32 become UTF-8.
    """

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        is_wide = head.count(0) > len(head) / 4
        self._carrier = "utf-8" if is_wide else "latin-1"
        stream = io.BufferedReader(_Rejoined(head, rest))
        self._text = io.TextIOWrapper(stream, _encoding_of(head, _WIDE) if is_wide else "latin-1", "replace")
        self._is_mid_line = False

    def __iter__(self) -> "ByteLines":
        return self

    def __next__(self) -> bytes:
        """The next line. One that is over the limit is cut just past it."""
        while self._is_mid_line:
            self._is_mid_line = self._text.readline(1 << 20)[-1:] not in ("", "\n")
        line = self._text.readline(limits.MAX_BYTES + 1)
        if not line:
            raise StopIteration
        self._is_mid_line = not line.endswith("\n")
        return line.encode(self._carrier)

    def rest(self, at_most: int) -> bytes:
        return b"".join(piece.encode(self._carrier) for piece in pieces(self._text.read, at_most))
