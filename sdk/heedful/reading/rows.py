"""Delimited text as people save it: any separator, titles above the header, stray quotes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from heedful.reading import limits
from heedful.reading.remembering import remembered
from heedful_runtime.patterns import pattern

DELIMITERS = "\t,;|"
SAMPLE_ROWS = 500
_LONGEST_CELL_LINES = 20_000
_CAMEL_HUMP = pattern(r"(?<=[a-z])(?=[A-Z])")
_NOT_A_NAME = pattern(r"[\W_]+")
_QUOTED = pattern(r' *+"((?:[^"]++|"")*+)(?:(") *+)?')


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


@remembered
def column_name(cell: str) -> str:
    """The same for `Participant ID`, `participantId` and `participant_id`."""
    return _NOT_A_NAME.sub("_", _CAMEL_HUMP.sub("_", cell[:80]).lower()).strip("_")


def find_header(lines: Sequence[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    for number, line in enumerate(lines[: limits.HEADER_WITHIN]):
        if len(line) < 20_000:
            for delimiter in sorted(filter(line.__contains__, DELIMITERS), key=line.count, reverse=True):
                names = [column_name(cell) for cell in split_line(line, delimiter)]
                if is_header(names):
                    return Header(number, delimiter, names)
    return None


def _cells(record: str, delimiter: str) -> tuple[list[str], bool]:
    """A record's cells, and whether a quote was left open. A quote that encloses no cell is a character."""
    cells, at, is_open = [], 0, False
    while at <= len(record):
        quoted = _QUOTED.match(record, at)
        if quoted and quoted[2] and record[quoted.end() : quoted.end() + 1] in ("", delimiter):
            cell, stop = quoted[1].replace('""', '"'), quoted.end()
        else:
            is_open = is_open or bool(quoted and not quoted[2])
            stop = record.find(delimiter, at)
            stop = len(record) if stop < 0 else stop
            cell = record[at:stop]
        cells.append(cell)
        at = stop + 1
    return cells, is_open


def split_line(line: str, delimiter: str) -> list[str]:
    return _cells(line, delimiter)[0] if '"' in line else line.split(delimiter)


def split_rows(
    lines: Iterable[str], delimiter: str, is_row: Callable[[list[str]], bool]
) -> Iterator[list[str]]:
    """Like `csv.reader`, except that a stray quote cannot swallow the rows below it.

    A quoted cell runs on to later lines only if it closes properly before one that `is_row`.
    """
    lines = iter(lines)
    ahead: deque[str] = deque()
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        limits.check(len(line), limits.MAX_CHARACTERS, "characters")
        limits.check(line.count(delimiter), limits.MAX_WORDS, "cells in a row")
        if '"' not in line:
            yield line.split(delimiter)
            continue
        cells, is_open = _cells(line, delimiter)
        taken: list[str] = []
        quotes = line.count('"')
        while is_open and len(taken) < _LONGEST_CELL_LINES:
            if (more := ahead.popleft() if ahead else next(lines, None)) is None:
                break
            taken.append(more)
            if is_row(more.split(delimiter)):
                break
            quotes += more.count('"')
            if quotes % 2 == 0:
                joined, is_open = _cells("\n".join([line, *taken]), delimiter)
                if not is_open:
                    cells, taken = joined, []
                break
        ahead.extendleft(reversed(taken))
        yield cells
