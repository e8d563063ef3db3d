"""Parsed JSON: a corpus row, a chat log, a speech service's reply, or several of them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeGuard

from pydantic_core import from_json

from heedful.reading import limits
from heedful.reading.corpus import from_row, own_id
from heedful.reading.entry import Entry
from heedful.reading.formats import records
from heedful.reading.formats.messages import read_messages, speaker_of
from heedful.reading.utterance import Options, Utterance
from heedful_runtime.errors import InputError
from heedful_runtime.patterns import pattern
from heedful_runtime.transcript import Transcript

_LONE_SURROGATE = pattern(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_JSON_PLACE = pattern(r"line \d+ column \d+$")
_TURN_KEYS = (
    "turns messages utterances conversation conversations dialogue dialog chat_messages contents history"
)
_MOST_WRAPPERS = 5
_WRAPPER_KEYS = "transcript transcription data result results response output body items sentences chat text"


def parse_json(text: str) -> Any:
    if len(text) > limits.MAX_JSON_VALUES:
        limits.check(sum(map(text.count, ",[{")), limits.MAX_JSON_VALUES, "JSON values")
    if "\\ud" in text or "\\uD" in text:  # half an emoji, where a program cut a message short
        text = _LONE_SURROGATE.sub(lambda escape: escape[1] or " ", text)
    try:
        return from_json(text.encode("utf-8", "replace"), cache_strings="keys")
    except ValueError as error:
        reason = str(error)
    if reason.startswith("recursion limit"):
        raise limits.too_deep()
    place = _JSON_PLACE.search(reason)
    raise InputError(
        f"This is not valid JSON{f' at {place[0]}' if place else ''}: it may be cut short or edited by hand. "
        "Export it again."
    )


def value_entries(value: object, options: Options) -> Iterator[Entry]:
    """The interviews in parsed JSON."""
    value = _several_inside(value) or value
    items = records.list_in(value)
    if items and records.are_interviews(items):
        for place, item in enumerate(items, 1):
            yield Entry(id_of(item), place if len(items) > 1 else None, from_value, item, options)
    elif _is_keyed_by_id(value):
        for place, (id, item) in enumerate(value.items(), 1):
            yield Entry(str(id), place, from_value, item, options)
    elif items and records.need_a_table(items):
        yield from record_entries(items, options)
    else:
        # A speech service's id names its job, not the interview.
        yield Entry(None if _is_reply(value) else id_of(value), None, from_value, value, options)


def _several_inside(value: object) -> object:
    """What a wrapper such as {"results": ...} holds, if that is several interviews."""
    if records.list_in(value) or _is_keyed_by_id(value):
        return None
    has_own_id = False
    for _ in range(_MOST_WRAPPERS):
        if not isinstance(value, Mapping) or "turns" in value or _is_reply(value):
            break
        has_own_id |= own_id(value) is not None
        value = _inner(value)
        items = records.list_in(value)
        if _is_keyed_by_id(value) or any(records.is_interview(i) and not _has_speaker(i) for i in items):
            return value
        if items and not has_own_id and records.need_a_table(items):
            from heedful.reading.formats.record_table import are_several_interviews

            if are_several_interviews(items):
                return value
    return None


def record_entries(items: Iterable[object], options: Options) -> Iterator[Entry]:
    """The interviews in records that are a table's rows."""
    from heedful.reading.formats.record_table import table_from
    from heedful.reading.grouping import table_entries

    return table_entries(table_from(items), options)


def _is_reply(value: object) -> bool:
    if not isinstance(value, Mapping) or "turns" in value:
        return False
    from heedful.reading.formats.speech import is_reply

    return is_reply(value)


def id_of(value: object) -> str | None:
    return own_id(value) if isinstance(value, Mapping) else None


def from_value(value: object, options: Options, id: str | None = None) -> Transcript:
    """From parsed JSON: a corpus row, a chat log or a speech service's reply."""
    for _ in range(_MOST_WRAPPERS):
        if isinstance(value, list | tuple):
            limits.check(len(value), limits.MAX_TURNS, "turns")
            return _assembled(read_messages(value), options, id)
        if not isinstance(value, Mapping):
            break
        if "turns" in value:
            return from_row({"id": id, **value}, options)
        from heedful.reading.formats.speech import read_reply

        if (utterances := read_reply(value)) is not None:
            return _assembled(utterances, options, id)
        value = [value] if "role" in value and "text" in value else _inner(value)
        if isinstance(value, str):
            from heedful.reading.documents import from_text

            return from_text(value, options, id)
    if value in ({}, ()):
        raise limits.no_words()
    raise InputError(
        'This JSON holds no transcript that Heedful knows. It needs "turns" or "messages", or the whole '
        "reply of a speech-to-text job that has finished."
    )


def _assembled(utterances: list[Utterance], options: Options, id: str | None) -> Transcript:
    from heedful.reading.assemble import assemble

    return assemble(utterances, options, id)


def _inner(value: Mapping[str, Any]) -> object:
    """The part of an object that holds the conversation. Turns are preferred to bare text."""
    named = {str(key).lower(): part for key, part in value.items()}
    parts = [named[key] for key in f"{_TURN_KEYS} {_WRAPPER_KEYS}".split() if named.get(key)]
    others = [part for part in value.values() if _are_turns(part)]
    others += [part for part in value.values() if isinstance(part, Mapping) and "messages" in part]
    if len(others) > 1 and not any(isinstance(part, list | Mapping) for part in parts):
        raise InputError(
            "This JSON holds several conversations beside other fields. Keep only the conversations, "
            'or name the one to read "messages".'
        )
    return min(parts + others, key=lambda part: not isinstance(part, list | Mapping), default=None)


def _is_keyed_by_id(value: object) -> TypeGuard[Mapping[str, Any]]:
    """Whether an object holds nothing but several conversations, each under its own name."""
    if not isinstance(value, Mapping) or len(value) < 2 or not set(_TURN_KEYS.split()).isdisjoint(value):
        return False
    return all(records.is_interview(part) or _are_turns(part) for part in value.values()) and not _is_reply(
        value
    )


def _are_turns(part: object) -> bool:
    return isinstance(part, list) and bool(part) and _is_turn(part[0])


def _has_speaker(item: object) -> bool:
    return isinstance(item, Mapping) and speaker_of(item) is not None


def _is_turn(item: object) -> bool:
    return isinstance(item, Mapping) and not {"role", "speaker", "turns", "messages"}.isdisjoint(item)
