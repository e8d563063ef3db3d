"""Files and streams, split cheaply into interviews that are parsed later and maybe elsewhere."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from heedful.reading import documents, limits
from heedful.reading.corpus import own_id
from heedful.reading.decoding import ByteLines, decode, decode_lines, pieces
from heedful.reading.formats import records
from heedful.reading.formats.speech import is_reply
from heedful.reading.formats.table import Table, read_table, table_header
from heedful.reading.grouping import interviews_in
from heedful.reading.rows import HEADER_WITHIN, Header
from heedful.reading.utterance import Options
from heedful_runtime.errors import HeedfulError, InputError, InputTypeError
from heedful_runtime.transcript import Transcript

_LEADING_ID = re.compile(rb'\s{0,9}\{ ?"id": ?("[ !#-\[\]-~]{1,200}") ?,')
_NOT_INPUT = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx|.*\.lock)$", re.I)
_FILE_NAME = re.compile(
    r"[^\n]{1,250}\.(?:txt|[ct]sv|jsonl?|ndjson|vtt|srt|docx?|cha|textgrid|md|pdf|xlsx)", re.I
)


@dataclass(frozen=True, slots=True)
class Entry:
    """One interview, not yet parsed. `place` is its line or ordinal in a file of several."""

    id: str | None
    place: int | None
    _parse: Callable[[Any, Options, str | None], Transcript] = field(repr=False)
    _content: Any = field(repr=False)
    _options: Options = field(repr=False)

    def load(self) -> Transcript:
        """Parse it, or raise its HeedfulError."""
        return self._parse(self._content, self._options, self.id)


def _fail(error: HeedfulError, options: Options, id: str | None) -> Transcript:
    raise type(error)(*error.args)


def files_in(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A file itself, or every file under a folder in sorted order, without hidden and lock files."""
    return _walk(Path(path), ())


def _walk(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    try:
        with os.scandir(path) as listing:
            # A broken link is kept, to be reported; a pipe or a device is not.
            names = sorted(c.name for c in listing if c.is_file() or c.is_dir() or c.is_symlink())
    except (OSError, ValueError):
        yield path
        return
    if (real := path.resolve()) not in above:
        for name in names:
            if not _NOT_INPUT.match(name):
                yield from _walk(path / name, (*above, real))


def is_file_name(text: str) -> bool:
    name = text.strip().strip("\"'") if len(text) < 300 else ""
    is_path = name.startswith(("/", "./", "../", "~/")) or name[1:3] == ":\\"
    words = len(name.split())
    if _FILE_NAME.fullmatch(name):
        return is_path or (words <= 5 and ": " not in name)
    return is_path and words == 1


def entries(
    source: str | os.PathLike[str] | IO[bytes], participant: str | None = None, single_speaker: bool = False
) -> Iterator[Entry]:
    """The interviews in a file or a binary stream: always at least one, and no error until `load`."""
    options = Options(participant, single_speaker)
    failure: HeedfulError
    try:
        if isinstance(source, str | os.PathLike):
            if "\0" in str(source):
                raise FileNotFoundError
            with Path(source).open("rb") as file:
                yield from _stream_entries(file, options)
        else:
            yield from _stream_entries(source, options)
        return
    except FileNotFoundError:
        failure = InputError("There is no such file. Check the path; to score text, pass it to score().")
    except OSError as error:
        failure = InputError(f"The file cannot be read: {error.strerror or type(error).__name__}.")
    except HeedfulError as error:
        failure = type(error)(*error.args)
    yield Entry(None, None, _fail, failure, options)


def _stream_entries(stream: IO[bytes], options: Options) -> Iterator[Entry]:
    start = stream.read(64)
    if not isinstance(start, bytes):
        raise InputTypeError("The stream gives text. Open it in binary mode.")
    if start.startswith(b"PK\x03\x04"):
        from heedful.reading.formats.docx import docx_text

        data = start + b"".join(pieces(stream.read, limits.MAX_BYTES))
        limits.check(len(data), limits.MAX_BYTES, "bytes")
        yield from text_entries(docx_text(data), options)
        return
    lines = ByteLines(start, stream)
    head, is_json_lines = _head(lines)
    if is_json_lines:
        yield from _json_lines(chain(head, lines), options)
        return
    data = b"".join(head)
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    if header := _table_header(decode(data)):
        yield from _table_entries(read_table(header, decode_lines(chain(head, lines))), options)
        return
    data += lines.rest(limits.MAX_BYTES + 1 - len(data))
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    yield from text_entries(decode(data), options, may_be_table=False)


def _head(lines: ByteLines) -> tuple[list[bytes], bool]:
    """The first lines, and whether they are JSON Lines. A corpus is known by its first good row."""
    head: list[bytes] = []
    above, size = b"", 0
    for line in islice(lines, HEADER_WITHIN):
        head.append(line)
        size += len(line)
        row = line.removeprefix(b"\xef\xbb\xbf").strip()
        if (
            row.startswith(b"{")
            and row.endswith(b"}")
            and documents.JSON_START.match(row[:99].decode("latin-1"))
        ):
            is_row = b'"turns"' in row or b'"messages"' in row
            if not above or (is_row and not above.endswith((b",", b"[", b":")) and line[:1] == b"{"):
                return head, True
        if size > limits.MAX_BYTES:
            return head, not above and row.startswith(b"{") and b'"turns"' in row[:1000]
        above = row or above
    return head, False


def _table_header(text: str) -> Header | None:
    opening = documents.unwrapped(text)
    if documents.JSON_START.match(opening) or documents.reader_for(opening):
        return None
    return table_header(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN])


def text_entries(text: str, options: Options, may_be_table: bool = True) -> Iterator[Entry]:
    """The interviews in text that is already in memory."""
    text = documents.unwrapped(documents.with_line_feeds(text).removeprefix("\ufeff"))
    if documents.JSON_START.match(text):
        first, _, others = text.strip().partition("\n")
        if others and first.rstrip().endswith("}"):
            yield from _json_lines(iter(text.encode("utf-8", "replace").split(b"\n")), options)
        else:
            yield from value_entries(documents.parse_json(text), options)
    elif may_be_table and (header := _table_header(text)):
        yield from _table_entries(read_table(header, text.split("\n")), options)
    else:
        yield Entry(None, None, documents.from_text, text, options)


def value_entries(value: object, options: Options) -> Iterator[Entry]:
    """The interviews in parsed JSON."""
    items = records.list_in(value)
    if items and records.are_interviews(items):
        for place, item in enumerate(items, 1):
            yield Entry(_id_of(item), place if len(items) > 1 else None, documents.from_value, item, options)
    elif documents.is_keyed_by_id(value):
        for place, (id, item) in enumerate(value.items(), 1):
            yield Entry(str(id), place, documents.from_value, item, options)
    elif items and records.need_a_table(items):
        yield from _table_entries(records.table_from(items), options)
    else:
        # A speech service's id names its job, not the interview.
        yield Entry(None if is_reply(value) else _id_of(value), None, documents.from_value, value, options)


def _id_of(value: object) -> str | None:
    return own_id(value) if isinstance(value, Mapping) else None


def _table_entries(table: Table, options: Options) -> Iterator[Entry]:
    for place, (id, rows, is_alone) in enumerate(interviews_in(table), 1):
        yield Entry(id, None if is_alone else place, documents.from_table, (rows, table.per_second), options)


def _parsed(line: bytes) -> object:
    with suppress(InputError):
        return documents.parse_json(decode(line).strip()) if len(line) <= limits.MAX_BYTES else None
    return None


def _json_lines(lines: Iterable[bytes], options: Options) -> Iterator[Entry]:
    numbered = (
        (number, line) for number, line in enumerate(lines, 1) if line.strip(b" \t\n\xef\xbb\xbf\x1a")
    )
    number, line = next(numbered)
    first = _parsed(line)
    rows = chain([(number, line)], numbered)
    if records.is_utterance(first):
        yield from _table_entries(records.table_from(_whole(rows)), options)
        return
    if first is not None and not records.is_corpus_row(first):
        following = list(islice(numbered, 1))
        if not following:
            yield from value_entries(first, options)
            return
        rows = chain([(number, line)], following, numbered)
    for number, line in rows:
        leading = _LEADING_ID.match(line)
        id = json.loads(leading[1]) if leading else _id_of(_parsed(line))
        yield Entry(id, number, documents.from_json_line, line[: limits.MAX_BYTES + 1], options)


def _whole(lines: Iterable[tuple[int, bytes]]) -> Iterator[object]:
    """Where a line is an utterance, skipping a bad one would score an interview with words missing."""
    for number, line in lines:
        if (value := _parsed(line)) is None:
            raise InputError(
                f"Line {number} is not valid JSON, so an utterance is missing. Mend or remove it."
            )
        yield value
