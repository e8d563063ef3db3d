"""Text in memory, split cheaply into interviews."""

from collections.abc import Iterator

from heedful.reading import limits
from heedful.reading.entry import Entry
from heedful.reading.layouts import JSON_START, marked_layout, unwrapped, with_line_feeds
from heedful.reading.rows import Header
from heedful.reading.utterance import Options


def header_in(text: str) -> Header | None:
    """None unless the text is a table."""
    opening = unwrapped(text)
    if JSON_START.match(opening) or marked_layout(opening):
        return None
    from heedful.reading.formats.header import table_header

    return table_header(text.split("\n", limits.HEADER_WITHIN)[: limits.HEADER_WITHIN])


def text_entries(text: str, options: Options, may_be_table: bool = True) -> Iterator[Entry]:
    text = unwrapped(with_line_feeds(text).removeprefix("\ufeff"))
    if JSON_START.match(text):
        return _json_entries(text, options)
    if may_be_table and (header := header_in(text)):
        from heedful.reading.formats.table import read_table
        from heedful.reading.grouping import table_entries

        return table_entries(read_table(header, text.split("\n")), options)
    from heedful.reading.documents import from_text

    return iter([Entry(None, None, from_text, text, options)])


def _json_entries(text: str, options: Options) -> Iterator[Entry]:
    first, _, others = text.strip().partition("\n")
    if others and first.rstrip().endswith("}"):
        from heedful.reading.json_lines import line_entries

        return line_entries(text.encode("utf-8", "replace").split(b"\n"), options)
    from heedful.reading.values import parse_json, value_entries

    return value_entries(parse_json(text), options)
