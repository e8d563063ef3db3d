"""The transcript, cut wherever a highlight starts or ends."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from heedful.reporting.quotes import Quote
from heedful_runtime.transcript import Role, Turn


class Piece(NamedTuple):
    """Text under one highlight, or none. The quotes in `opens` start here."""

    text: str
    kind: str | None
    opens: list[Quote]


class Line(NamedTuple):
    """A turn, numbered from 1."""

    number: int
    role: Role
    time: str
    pieces: list[Piece]


class _Highlight(NamedTuple):
    start: int
    end: int
    quote: Quote
    is_first: bool


def lines_of(turns: Sequence[Turn], quotes: Sequence[Quote]) -> list[Line]:
    highlights = defaultdict(list)
    for quote in quotes:
        for place, span in enumerate(quote.spans):
            highlights[span.turn].append(_Highlight(span.start, span.end, quote, place == 0))
    return [
        Line(index + 1, turn.role, _clock(turn.start), list(_pieces(turn.text, highlights[index])))
        for index, turn in enumerate(turns)
        if turn.text.strip()
    ]


def _pieces(text: str, highlights: list[_Highlight]) -> Iterator[Piece]:
    """Where highlights overlap, a flag shows."""
    starting = defaultdict(list)
    for highlight in highlights:
        starting[highlight.start].append(highlight)
    active: list[_Highlight] = []
    for start, end in pairwise(sorted({0, len(text), *starting, *(h.end for h in highlights)})):
        active = [h for h in active if h.end > start] + starting[start]
        kind = min((h.quote.kind for h in active), key=lambda kind: kind != "flag", default=None)
        yield Piece(text[start:end], kind, [h.quote for h in starting[start] if h.is_first])


def _clock(seconds: float | None) -> str:
    if seconds is None or not 0 <= seconds < math.inf:
        return ""
    return "{}:{:02}".format(*divmod(int(seconds), 60))
