"""A binary stream, split cheaply into interviews. JSON Lines and tables are never held whole."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from heedful.reading import limits
from heedful.reading.decoding import ByteLines, decode, decode_lines, pieces
from heedful.reading.entry import Entry
from heedful.reading.layouts import JSON_START
from heedful.reading.texts import header_in, text_entries
from heedful.reading.utterance import Options
from heedful_runtime.errors import InputTypeError


def stream_entries(stream: IO[bytes], options: Options) -> Iterator[Entry]:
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
        from heedful.reading.json_lines import line_entries

        yield from line_entries(chain(head, lines), options)
        return
    data = b"".join(head)
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    if header := header_in(decode(data)):
        from heedful.reading.formats.table import read_table
        from heedful.reading.grouping import table_entries

        yield from table_entries(read_table(header, decode_lines(chain(head, lines))), options)
        return
    data += lines.rest(limits.MAX_BYTES + 1 - len(data))
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    yield from text_entries(decode(data), options, may_be_table=False)


def _head(lines: ByteLines) -> tuple[list[bytes], bool]:
    """The first lines, and whether they are JSON Lines. A corpus is known by its first good row."""
    head: list[bytes] = []
    above, size = b"", 0
    for line in islice(lines, limits.HEADER_WITHIN):
        head.append(line)
        size += len(line)
        row = line.removeprefix(b"\xef\xbb\xbf").strip()
        if row.startswith(b"{") and row.endswith(b"}") and JSON_START.match(row[:99].decode("latin-1")):
            is_row = b'"turns"' in row or b'"messages"' in row
            if not above or (is_row and not above.endswith((b",", b"[", b":")) and line[:1] == b"{"):
                return head, True
        if size > limits.MAX_BYTES:
            return head, not above and row.startswith(b"{") and b'"turns"' in row[:1000]
        above = row or above
    return head, False
