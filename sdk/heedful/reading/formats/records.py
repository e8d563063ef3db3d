"""JSON lists that are not simply one conversation: a list of interviews, or a table with a record a row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from heedful.reading.formats.columns import is_header
from heedful.reading.formats.messages import SPEAKER_KEYS, TEXT_KEYS, fields_of, text_of
from heedful.reading.formats.table import SAMPLE_ROWS, Table, table_of
from heedful.reading.labels import word_set
from heedful_runtime.errors import InputError

_CONVERSATIONS = word_set(
    "turns messages chat_messages conversation conversations dialogue segments utterances"
)
_LISTS = ("interviews", "conversations", "transcripts", "sessions", "data", "rows", "records", "items")


def list_in(value: object) -> Sequence[object]:
    if isinstance(value, Mapping) and "turns" not in value:
        value = next((value[key] for key in _LISTS if isinstance(value.get(key), list)), None)
    return value if isinstance(value, list) else ()


def is_corpus_row(value: object) -> bool:
    return isinstance(value, Mapping) and "turns" in value


def is_interview(value: object) -> bool:
    return isinstance(value, Mapping) and any(isinstance(value.get(key), list) for key in _CONVERSATIONS)


def are_interviews(items: Sequence[object]) -> bool:
    return any(is_interview(item) or isinstance(item, list) for item in items[:SAMPLE_ROWS])


def _names(items: Iterable[object]) -> list[str]:
    names = dict.fromkeys(name for item in items if isinstance(item, Mapping) for name in fields_of(item))
    return list(islice(names, 200))


def is_utterance(value: object) -> bool:
    names = _names([value])
    is_placed = any(
        name in (*SPEAKER_KEYS, "type", "start", "start_time", "question", "prompt") for name in names
    )
    return is_placed and (is_header(names) or "content" in names) and not is_interview(value)


def need_a_table(items: Sequence[object]) -> bool:
    """Whether the records have more to them than a speaker, a text and times: an interview's id, perhaps."""
    names = _names(items[:SAMPLE_ROWS])
    plain = (*SPEAKER_KEYS, *TEXT_KEYS, "start", "end", "tool_calls", "tool_call_id", "name", "type")
    return is_header(names) and any(name not in plain for name in names)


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
    names = sorted(_names(sample), key=lambda name: (name != "text", name != "content"))
    return table_of(names, _rows(chain(sample, items), names))
