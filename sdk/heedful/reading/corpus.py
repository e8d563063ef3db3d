"""A caller's list of turns, and a corpus row. Turn `i` is item `i`, so that evidence can point into it."""

from collections.abc import Mapping, Sequence
from typing import Any

from heedful.reading import limits
from heedful.reading.utterance import Options, number_in, seconds
from heedful_runtime.errors import InputError, InputTypeError
from heedful_runtime.transcript import Interview, Role, Transcript

_ID_KEYS = ("id", "interview_id", "conversation_id", "session_id")
_ROLES: dict[str, Role] = {
    "interviewer": "interviewer",
    "assistant": "interviewer",
    "participant": "participant",
    "user": "participant",
}
_PLAIN_KEYS = frozenset(("role", "text", "content", "start", "end"))
_UNREADABLE = "heedful_unreadable"
_EXPECTED = {"label": "0 or 1", "phq": "a number from 0 to 27", "group": "one name", "split": "one name"}


def role_named(label: str) -> Role:
    """The role that a label such as "user" or "Clinician" stands for."""
    if isinstance(label, str):
        if label in _ROLES:
            return _ROLES[label]
        from heedful.reading.labels import key_of, kind_of

        kind = kind_of(key_of(label))
        if kind == "participant" or kind == "interviewer":
            return kind
    raise InputError(
        "Unknown role. Use 'interviewer' or 'participant' ('assistant' and 'user' mean the same)."
    )


def own_id(row: Mapping[str, Any]) -> str | None:
    return next(filter(None, (_name(row.get(key)) for key in _ID_KEYS)), None)


def _name(value: object) -> str | None:
    return str(value) if isinstance(value, str | int | float) and value != "" and value == value else None


def from_list(items: Sequence[Any], options: Options) -> Transcript:
    return Transcript.model_validate(_fields(items, options, may_be_several=True))


def from_row(row: Mapping[str, Any], options: Options) -> Transcript:
    """A label that cannot be read is left out and noted, since scoring does not need it."""
    fields = _fields(row["turns"], options)
    if (id := own_id(row)) is None:
        return Transcript.model_validate(fields)
    meta = row.get("meta")
    meta = {str(key): value for key, value in meta.items()} if isinstance(meta, Mapping) else {}
    unreadable = [name for name in ("group", "split") if isinstance(row.get(name), list | dict)]
    for name in ("label", "phq"):
        value = row.get(name)
        number = number_in(value)
        if number is not None and (number in (0, 1) if name == "label" else 0 <= number <= 27):
            fields[name] = int(number) if name == "label" else number
        elif _name(value) or isinstance(value, list | dict):
            unreadable.append(name)
    if unreadable:
        meta[_UNREADABLE] = unreadable
    names = {name: _name(row.get(name)) for name in ("group", "split")}
    return Interview.model_validate(fields | names | {"id": id, "meta": meta})


def check_labels(interview: Transcript) -> None:
    """Raise if the corpus gave this interview a `label`, `phq`, `group` or `split` that could not be read."""
    if isinstance(interview, Interview):
        for name, expected in _EXPECTED.items():
            if name in str(interview.meta.get(_UNREADABLE)):
                raise InputError(f"Interview {interview.id}: '{name}' must be {expected}, or left out.")


def _fields(items: Sequence[Any], options: Options, may_be_several: bool = False) -> dict[str, Any]:
    if not isinstance(items, list | tuple):
        raise InputTypeError(f'"turns" must be a list, not {type(items).__name__}.')
    if not items:
        raise InputError("The transcript is empty: it has no turns.")
    limits.check(len(items), limits.MAX_TURNS, "turns")
    turns, may_have_ids = _plain_turns(items) if options.participant is None else (None, True)
    if may_be_several and may_have_ids:
        from heedful.reading.formats.record_table import are_several_interviews

        if are_several_interviews(items):
            raise limits.several_interviews()
    if turns is None:
        from heedful.reading.lists import any_turns

        return any_turns(items, options)
    limits.check_length([turn["text"] for turn in turns])
    return {"turns": turns}


def _plain_turns(items: Sequence[Any]) -> tuple[list[dict[str, Any]] | None, bool]:
    """The usual case, at speed: standard roles and string text. Also whether the items may hold ids."""
    turns = []
    has_other_keys = False
    try:
        for item in items:
            text = item["text"] if "text" in item else item["content"]
            if type(text) is not str or (not text and item.get("content")):
                return None, True
            turn: dict[str, Any] = {"role": _ROLES[item["role"]], "text": text}
            if len(item) > 2:
                turn["start"], turn["end"] = seconds(item.get("start")), seconds(item.get("end"))
                has_other_keys = has_other_keys or not _PLAIN_KEYS.issuperset(item)
            turns.append(turn)
    except (LookupError, TypeError):
        return None, True
    return turns, has_other_keys
