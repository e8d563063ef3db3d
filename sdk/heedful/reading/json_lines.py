"""JSON Lines: an interview a line, or an utterance a line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from heedful.reading import limits
from heedful.reading.decoding import decode
from heedful.reading.entry import Entry
from heedful.reading.formats import records
from heedful.reading.utterance import Options
from heedful.reading.values import from_value, id_of, parse_json, record_entries, value_entries
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Transcript

_LEADING_ID = re.compile(rb'\s{0,9}\{ ?"id": ?("[ !#-\[\]-~]{1,200}") ?,')


def _parsed(line: bytes) -> object:
    with suppress(InputError):
        return parse_json(decode(line).strip()) if len(line) <= limits.MAX_BYTES else None
    return None


def line_entries(lines: Iterable[bytes], options: Options) -> Iterator[Entry]:
    numbered = (
        (number, line) for number, line in enumerate(lines, 1) if line.strip(b" \t\n\xef\xbb\xbf\x1a")
    )
    number, line = next(numbered)
    first = _parsed(line)
    rows = chain([(number, line)], numbered)
    if records.is_utterance(first):
        yield from record_entries(_whole(rows), options)
        return
    if first is not None and not records.is_corpus_row(first):
        following = list(islice(numbered, 1))
        if not following:
            yield from value_entries(first, options)
            return
        rows = chain([(number, line)], following, numbered)
    for number, line in rows:
        leading = _LEADING_ID.match(line)
        id = json.loads(leading[1]) if leading else id_of(_parsed(line))
        yield Entry(id, number, _from_line, line[: limits.MAX_BYTES + 1], options)


def _whole(lines: Iterable[tuple[int, bytes]]) -> Iterator[object]:
    """Where a line is an utterance, skipping a bad one would score an interview with words missing."""
    for number, line in lines:
        if (value := _parsed(line)) is None:
            raise InputError(
                f"Line {number} is not valid JSON, so an utterance is missing. Mend or remove it."
            )
        yield value


def _from_line(line: bytes, options: Options, id: str | None = None) -> Transcript:
    limits.check(len(line), limits.MAX_BYTES, "bytes")
    return from_value(parse_json(decode(line).strip()), options, id)
