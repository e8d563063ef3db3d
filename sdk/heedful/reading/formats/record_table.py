"""JSON records as a table's rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from heedful.reading.formats.column_names import INTERVIEW, PERSON
from heedful.reading.formats.messages import SPEAKER_KEYS, TEXT_KEYS, fields_of, speaker_of, text_of
from heedful.reading.formats.records import names_in, need_a_table
from heedful.reading.formats.table import Table, table_of
from heedful.reading.rows import SAMPLE_ROWS
from heedful_runtime.errors import InputError

Record = Mapping[str, object]


def _cell(value: object) -> str:
    if isinstance(value, Mapping) and (name := value.get("role") or value.get("name")):
        return str(name)
    if isinstance(value, int | float):
        return str(value) if value == value else ""
    return text_of(value) or ""


def _records(items: Iterable[object]) -> Iterator[Record]:
    """Without tool calls and their output, whose ids would pass for those of interviews."""
    for number, item in enumerate(items, 1):
        if not isinstance(item, Mapping):
            raise InputError(f'Record {number} is not an object with a "speaker" and a "text".')
        record = fields_of(item)
        is_call = "call_id" in record and "type" in record and ("arguments" in record or "output" in record)
        if not is_call and speaker_of(record) != "tool":
            yield record


def _ids_are_one_partys(records: Sequence[Record]) -> bool:
    """A chat service gives each of its own messages an `id`, and the user's none."""
    ids = [_cell(record.get("id")) for record in records]
    voices = {(speaker_of(record), bool(id)) for record, id in zip(records, ids, strict=True)}
    given = list(filter(None, ids))
    return len(dict(voices)) == len(voices) and len(ids) > len(given) == len(set(given)) > 1


def _row(record: Record, names: Sequence[str]) -> list[str]:
    row = [_cell(record.get(name)) for name in names]
    if "text" in names[:1]:  # logs mix {"text"} and {"content"} records
        row[0] = row[0] or _cell(record.get("content"))
    return row


def table_from(items: Iterable[object]) -> Table:
    records = _records(items)
    sample = list(islice(records, SAMPLE_ROWS))
    names = sorted(names_in(sample), key=lambda name: (name != "text", name != "content"))
    if "id" in names and _ids_are_one_partys(sample):
        names.remove("id")
    return table_of(names, (_row(record, names) for record in chain(sample, records)))


def _may_tell_apart(name: str, records: Sequence[Record]) -> bool:
    """An id with a vague name must cover more than an exchange."""
    is_explicit = INTERVIEW.fullmatch(name) or PERSON.fullmatch(name)
    if not (is_explicit or name == "id" or name.endswith("_id")):
        return False
    uses = Counter(filter(None, (_cell(record.get(name)) for record in records)))
    return len(uses) > 1 and bool(is_explicit or max(uses.values()) > 3)


def are_several_interviews(items: Iterable[object]) -> bool:
    """Whether the records' ids would split a file of them."""
    records = [fields_of(item) for item in items if isinstance(item, Mapping)]
    ids = [name for name in set().union(*records) if _may_tell_apart(name, records)]
    if not ids:
        return False
    kept = {*ids, *SPEAKER_KEYS, *TEXT_KEYS, "type"}
    records = [{name: value for name, value in record.items() if name in kept} for record in records]
    return need_a_table(records) and len({id for id, _ in table_from(records).rows}) > 1
