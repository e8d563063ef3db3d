"""Lists of turns or chat messages."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from heedful.reading.labels import key_of, kind_of
from heedful.reading.rows import column_name
from heedful.reading.utterance import Utterance, seconds
from heedful_runtime.errors import InputError, InputTypeError
from heedful_runtime.transcript import Turn

SPEAKER_KEYS = ("role", "speaker", "speaker_label", "speaker_name", "from", "sender", "author", "speaker_id")
TEXT_KEYS = ("text", "content", "message", "utterance", "value", "parts", "transcript", "body")
_TEXT_PARTS = (None, "text", "input_text", "output_text", "input_audio", "audio")
_TOOL_KEYS = ("tool_calls", "function_call", "tool_call_id", "call_id", "summary")
# Records are split into interviews before any is read. Their keys are not speech, so they may be kept.
_key_name = lru_cache(maxsize=256)(column_name)


def fields_of(item: Mapping[Any, Any]) -> dict[str, Any]:
    """A record's fields under plain names, with those of the message inside it, where a log wraps one."""
    fields = {_key_name(str(key)): value for key, value in item.items()}
    for wrapper in ("data", "message"):
        if isinstance(fields.get(wrapper), Mapping):
            fields |= {_key_name(str(key)): value for key, value in fields.pop(wrapper).items()}
    return fields


def text_of(content: object, depth: int = 0) -> str | None:
    """What a message says, without its images, tool calls and tool output. None if it is not text."""
    if content is None or isinstance(content, str):
        return content or ""
    if depth > 4:
        return None
    if isinstance(content, Mapping):
        if content.get("type") not in _TEXT_PARTS or content.get("thought"):
            return ""
        return text_of(next((content[key] for key in TEXT_KEYS if key in content), None), depth + 1)
    if isinstance(content, list | tuple):
        parts = [text_of(part, depth + 1) for part in content]
        return None if None in parts else " ".join(filter(None, parts))
    return None


def speaker_of(item: Mapping[str, Any]) -> str | None:
    given = (item.get(key) for key in SPEAKER_KEYS)
    speaker = next(
        (name for name in given if isinstance(name, str | int | float | Mapping) and name != ""), None
    )
    if isinstance(speaker, Mapping):
        speaker = speaker.get("role") or speaker.get("name")
    if speaker is None and item.get("type") in ("human", "ai", "system", "tool"):
        speaker = item["type"]
    return str(speaker) if isinstance(speaker, str | int | float) else None


def read_message(item: object, index: int) -> Utterance:
    if isinstance(item, Turn):
        return Utterance(item.role, item.text, item.start, item.end)
    if not isinstance(item, Mapping):
        raise InputTypeError(
            f'Item {index} is of type {type(item).__name__}. Each turn is a dict with "role" and "text".'
        )
    fields = fields_of(item)
    speaker = speaker_of(fields)
    texts = [text_of(fields[key]) for key in TEXT_KEYS if key in fields]
    if speaker == "tool" or (not texts and any(key in fields for key in _TOOL_KEYS)):
        return Utterance("tool", "")
    if not texts:
        raise InputError(f'Item {index} has no text. Give each turn a "role" and a "text" or "content".')
    if None in texts and not any(texts):
        raise InputTypeError(f"The text of item {index} is not a string. Convert it with str().")
    if not any(texts) and kind_of(key_of(speaker or "")) in (None, "participant"):
        _check_nothing_missed(fields.get("content"), index)
    start, end = (seconds(fields.get(key, fields.get(f"{key}_time"))) for key in ("start", "end"))
    return Utterance(speaker, next(filter(None, texts), ""), start, end)


def _check_nothing_missed(content: object, index: int) -> None:
    """Words under a key of the caller's own must not pass for silence."""
    parts = content.values() if isinstance(content, Mapping) and "type" not in content else ()
    if any(isinstance(part, str) and " " in part.strip() for part in parts):
        raise InputError(f'The content of item {index} is an object without "text". Put what was said there.')


def read_messages(items: Sequence[object]) -> list[Utterance]:
    return [read_message(item, index) for index, item in enumerate(items)]
