"""JSON records as a table's rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from heedful.reading.formats.messages import fields_of, text_of
from heedful.reading.formats.records import names_in
from heedful.reading.formats.table import Table, table_of
from heedful.reading.rows import SAMPLE_ROWS
from heedful_runtime.errors import InputError


def _cell(value: object) -> str:
    if isinstance(value, Mapping) and (name := value.get("role") or value.get("name")):
        return str(name)
    if isinstance(value, int | float):
        return str(value) if value == value else ""
    return text_of(value) or ""


def _rows(items: Iterable[object], names: Sequence[str]) -> Iterator[list[str]]:
    for number, item in enumerate(items, 1):
        if not isinstance(item, Mapping):
            raise InputError(f'Record {number} is not an object with a "speaker" and a "text".')
        cells = fields_of(item)
        row = [_cell(cells.get(name)) for name in names]
        # Logs mix {"text"} and {"content"} records.
        if names[0] == "text":
            row[0] = row[0] or _cell(cells.get("content"))
        yield row


def table_from(items: Iterable[object]) -> Table:
    items = iter(items)
    sample = list(islice(items, SAMPLE_ROWS))
    names = sorted(names_in(sample), key=lambda name: (name != "text", name != "content"))
    return table_of(names, _rows(chain(sample, items), names))
