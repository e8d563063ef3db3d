"""Delimited text as people save it: any separator, titles above the header, stray quotes."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from heedful.reading import limits
from heedful.reading.decoding import ByteLines, decode_lines
from heedful_runtime.errors import InputError

DELIMITERS = "\t,;|"
HEADER_WITHIN = 60
_LONGEST_CELL_LINES = 20_000
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_A_NAME = re.compile(r"[\W_]+")
_QUOTED = re.compile(r' *+"((?:[^"]++|"")*+)(?:(") *+)?')


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


@lru_cache(maxsize=256)
def column_name(cell: str) -> str:
    """The same for `Participant ID`, `participantId` and `participant_id`."""
    return _NOT_A_NAME.sub("_", _CAMEL_HUMP.sub("_", cell[:80]).lower()).strip("_")


def find_header(lines: Sequence[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    for number, line in enumerate(lines[:HEADER_WITHIN]):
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


def read_rows(
    path: str | os.PathLike[str], is_header: Callable[[list[str]], bool] | None = None
) -> list[dict[str, str]]:
    """The rows of a CSV or TSV file, each under its header's `column_name`s, without empty rows.

    The header is the first line whose names satisfy `is_header`; by default, the first with two names.
    """
    try:
        with Path(path).open("rb") as file:
            lines = list(decode_lines(ByteLines(file.read(64), file)))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    header = find_header(lines, is_header or (lambda names: sum(map(bool, names)) > 1))
    if header is None:
        raise InputError(f"{path} has no header row with the expected columns. Save it as CSV with one.")
    width = len(header.names)
    rows: list[dict[str, str]] = []
    for cells in split_rows(
        lines[header.line + 1 :], header.delimiter, lambda cells: len(cells) >= width > 2
    ):
        if any(map(str.strip, cells[width:])):
            raise InputError(
                f"Row {len(rows) + 1} of {path} has more cells than the header. Check its quotes."
            )
        if any(map(str.strip, cells)) and list(map(column_name, cells)) != header.names:
            rows.append(dict(zip(header.names, map(str.strip, [*cells, *[""] * width]), strict=False)))
    return rows
