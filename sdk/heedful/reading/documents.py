"""One interview's text or JSON to a transcript, by whichever reader its content calls for."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeGuard

from pydantic_core import from_json

from heedful.reading import limits
from heedful.reading.assemble import assemble, no_words
from heedful.reading.cleaning import without_invisibles
from heedful.reading.corpus import from_row
from heedful.reading.decoding import decode
from heedful.reading.formats import captions, linguistics
from heedful.reading.formats.messages import read_messages
from heedful.reading.formats.records import is_interview
from heedful.reading.formats.speech import is_reply, read_reply
from heedful.reading.formats.table import Row, table_utterances
from heedful.reading.formats.text import read_text
from heedful.reading.utterance import Options, Utterance
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Transcript

JSON_START = re.compile(r"""\s*+(?:\{\s*+(?:["'}]|$)|\[(?:\s*+\[)*+\s*+(?:\{\s*+["'}]|["\]]|$)|\[{9})""")
_READERS: Sequence[tuple[re.Pattern[str], Callable[[str, Options], list[Utterance]]]] = (
    (linguistics.TEXTGRID, linguistics.read_textgrid),
    (linguistics.CHAT, linguistics.read_chat),
    (captions.TIMING, captions.read_captions),
    (re.compile(r"\A\s{0,99}WEBVTT"), captions.read_captions),
)
_UNSUPPORTED = re.compile(r"\s{0,99}(?:%PDF-|\{\\rtf|<\?xml|<!doctype|<html|\[Script Info\])", re.I)
_CONTROL = re.compile("[\x00-\x08\x0e-\x14\x16-\x19\ufffd]")
_LONE_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.I)
_JSON_FIELD = re.compile(r"""[{,]\s{0,40}["']\w{1,30}["'] ?: ?["'\[{\d]""")
_FENCE_OR_COMMENTS = re.compile(r"\s{0,99}(?:(?:```\w{0,9}|//.{0,300})[ \t]{0,9}\n){1,9}")
_JSON_PLACE = re.compile(r"line \d+ column \d+$")
_TURN_KEYS = (
    "turns messages utterances conversation conversations dialogue dialog chat_messages contents history"
)
_WRAPPER_KEYS = "transcript transcription data result results response output body items sentences chat text"
_SNIFFED = 4000


def reader_for(text: str) -> Callable[[str, Options], list[Utterance]] | None:
    """The reader of a layout that marks itself, as plain text and tables do not."""
    head = text[:_SNIFFED]
    if _UNSUPPORTED.match(head) or len(_CONTROL.findall(head)) > max(2, len(head) / 50):
        raise InputError(
            "This is not a transcript in a layout that Heedful reads: it looks like audio, an image, a PDF, "
            "markup or other binary data. Export it as text, CSV, JSON, captions or .docx."
        )
    return next((reader for pattern, reader in _READERS if pattern.search(head)), None)


def with_line_feeds(text: str) -> str:
    limits.check(len(text), limits.MAX_BYTES, "characters")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    limits.check(text.count("\n"), limits.MAX_LINES, "lines")
    return text


def unwrapped(text: str) -> str:
    """Without a Markdown fence around it or comments above it."""
    if opening := _FENCE_OR_COMMENTS.match(text):
        return text[opening.end() :].rstrip().removesuffix("```")
    return text


def text_utterances(text: str, options: Options) -> list[Utterance]:
    text = with_line_feeds(text)
    reader = reader_for(text) or read_text
    if reader is not linguistics.read_textgrid:  # which is mostly numbers
        limits.check_length([text])
    utterances = reader(without_invisibles(text), options)
    if len(utterances) == 1 and len(_JSON_FIELD.findall(text[:_SNIFFED])) > 2:
        raise InputError("This looks like JSON with other text around it. Keep only the JSON.")
    return utterances


def from_text(text: str, options: Options, id: str | None = None) -> Transcript:
    return assemble(text_utterances(text, options), options, id)


def from_table(table: tuple[Sequence[Row], int], options: Options, id: str | None = None) -> Transcript:
    rows, per_second = table
    limits.check(len(rows), limits.MAX_TURNS, "turns")
    limits.check_length([row[1] for row in rows])
    if any(row[0].strip() for row in rows):
        return assemble(table_utterances(rows, per_second), options, id)
    # With no speaker column, the labels may be in the text.
    utterances = text_utterances("\n".join(row[1] for row in rows), options)
    if not any(utterance.speaker for utterance in utterances):
        utterances = table_utterances(rows, per_second)
    return assemble(utterances, options, id)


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


def from_json_line(line: bytes, options: Options, id: str | None = None) -> Transcript:
    limits.check(len(line), limits.MAX_BYTES, "bytes")
    return from_value(parse_json(decode(line).strip()), options, id)


def from_value(value: object, options: Options, id: str | None = None) -> Transcript:
    """From parsed JSON: a corpus row, a chat log or a speech service's reply."""
    for _ in range(5):
        if isinstance(value, list | tuple):
            limits.check(len(value), limits.MAX_TURNS, "turns")
            return assemble(read_messages(value), options, id)
        if not isinstance(value, Mapping):
            break
        if "turns" in value:
            return from_row({"id": id, **value}, options)
        if (utterances := read_reply(value)) is not None:
            return assemble(utterances, options, id)
        value = [value] if "role" in value and "text" in value else inner(value)
        if isinstance(value, str):
            return from_text(value, options, id)
    if value in ({}, ()):
        raise no_words()
    raise InputError(
        'This JSON holds no transcript that Heedful knows. It needs "turns" or "messages", or the whole '
        "reply of a speech-to-text job that has finished."
    )


def inner(value: Mapping[str, Any]) -> object:
    """The part of an object that holds the conversation. Turns are preferred to bare text."""
    named = {str(key).lower(): part for key, part in value.items()}
    parts = [named[key] for key in f"{_TURN_KEYS} {_WRAPPER_KEYS}".split() if named.get(key)]
    parts += [part for part in value.values() if _are_turns(part)]
    parts += [part for part in value.values() if isinstance(part, Mapping) and "messages" in part]
    return min(parts, key=lambda part: not isinstance(part, list | Mapping), default=None)


def is_keyed_by_id(value: object) -> TypeGuard[Mapping[str, Any]]:
    """Whether an object holds nothing but several conversations, each under its own name."""
    if not isinstance(value, Mapping) or len(value) < 2 or not set(_TURN_KEYS.split()).isdisjoint(value):
        return False
    return all(is_interview(part) or _are_turns(part) for part in value.values()) and not is_reply(value)


def _are_turns(part: object) -> bool:
    return isinstance(part, list) and bool(part) and _is_turn(part[0])


def _is_turn(item: object) -> bool:
    return isinstance(item, Mapping) and not {"role", "speaker", "turns", "messages"}.isdisjoint(item)
