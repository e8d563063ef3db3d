"""What passes between the stages of a run. Only an `Item` holds a transcript's words."""

import re
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from heedful.reading import Entry
from heedful_runtime.errors import InputError
from heedful_runtime.result import Flag, Outcome, Result

Status: TypeAlias = Outcome | Literal["error"]

# Controls, line separators, the marks that reverse text, and the stand-ins for a file name's stray bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class RefusedError(InputError):
    """A run that cannot start as it was asked for. Nothing has been written."""


def printable(text: str) -> str:
    """Users' text on one line, with whatever could drive a terminal spelled out."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


@dataclass(frozen=True)
class Item:
    """One input, or the reason why there is none. Without `score`, it is only read and fingerprinted."""

    id: str
    content: Entry | str = field(repr=False)
    score: bool = True


@dataclass(frozen=True)
class Scored:
    """A result, with how the participant was found."""

    result: Result
    participant: str | None
    inferred: bool


@dataclass(frozen=True)
class Gist:
    """What a summary and a resumed run need to know of a row. `id` is spelled as in the row's format."""

    id: str
    status: Status
    flags: tuple[Flag, ...] = ()
    model_hash: str | None = None


@dataclass(frozen=True)
class Row:
    """A finished input. `line` is empty if it was only fingerprinted."""

    id: str
    fingerprint: bytes
    line: bytes = b""
    status: Status = "error"
    flags: tuple[Flag, ...] = ()
    error: str | None = None
    inferred: bool = False
