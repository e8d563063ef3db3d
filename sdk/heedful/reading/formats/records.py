"""JSON lists that are not simply one conversation: a list of interviews, or a table with a record a row."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from heedful.reading.formats.column_names import is_header
from heedful.reading.formats.messages import SPEAKER_KEYS, TEXT_KEYS, fields_of
from heedful.reading.labels import word_set
from heedful.reading.rows import SAMPLE_ROWS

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


def names_in(items: Iterable[object]) -> list[str]:
    names = dict.fromkeys(name for item in items if isinstance(item, Mapping) for name in fields_of(item))
    return list(islice(names, 200))


def is_utterance(value: object) -> bool:
    names = names_in([value])
    is_placed = any(
        name in (*SPEAKER_KEYS, "type", "start", "start_time", "question", "prompt") for name in names
    )
    return is_placed and (is_header(names) or "content" in names) and not is_interview(value)


def need_a_table(items: Sequence[object]) -> bool:
    """Whether the records have more to them than a speaker, a text and times: an interview's id, perhaps."""
    names = names_in(items[:SAMPLE_ROWS])
    plain = (*SPEAKER_KEYS, *TEXT_KEYS, "start", "end", "tool_calls", "tool_call_id", "name", "type")
    return is_header(names) and any(name not in plain for name in names)
