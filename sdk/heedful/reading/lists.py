"""A caller's list with more to it than standard roles and strings: other labels, keys or content parts."""

from collections.abc import Mapping, Sequence
from typing import Any

from heedful.reading import limits
from heedful.reading.formats.messages import read_messages
from heedful.reading.labels import is_standard, key_of, kind_of
from heedful.reading.remembering import remembering
from heedful.reading.roles import cast, listing
from heedful.reading.utterance import Options, Utterance
from heedful_runtime.errors import InputError


@remembering()
def any_turns(items: Sequence[Any], options: Options) -> dict[str, Any]:
    """A transcript's fields, with a turn for each item."""
    utterances = read_messages(items)
    limits.check_length([utterance.text for utterance in utterances])
    spoken = {
        index: utterance
        for index, utterance in enumerate(utterances)
        if kind_of(key_of(utterance.speaker or "")) != "machine"
    }
    turns: list[dict[str, Any]] = [{"role": "interviewer", "text": ""} for _ in items]
    fields: dict[str, Any] = {"turns": turns}
    kinds = [kind_of(key_of(utterance.speaker or "")) for utterance in spoken.values()]
    if set(kinds) <= {"interviewer"} and options.participant is None:
        verdicts = [False] * len(spoken)
    else:
        if options.participant is None and not any(isinstance(i, Mapping) and "speaker" in i for i in items):
            _check_roles(spoken, options)
        verdicts, fields["roles_from"], fields["participant"] = cast(list(spoken.values()), options)
    for (index, (_, text, start, end)), is_participant in zip(spoken.items(), verdicts, strict=True):
        role = "participant" if is_participant else "interviewer"
        turns[index] = {"role": role, "text": text, "start": start, "end": end}
    return fields


def _check_roles(spoken: Mapping[int, Utterance], options: Options) -> None:
    """In a list that a program built, a missing or odd role is a mistake, and no ground for a guess."""
    labels = list(dict.fromkeys(utterance.speaker for utterance in spoken.values()))
    if options.single_speaker and labels == [None]:
        return
    are_all_names = len(labels) > 1 and not any(kind_of(key_of(label or "")) for label in labels)
    for index, utterance in spoken.items():
        if utterance.speaker is None:
            raise InputError(f"Item {index} has no role. Give each turn 'interviewer' or 'participant'.")
        if not are_all_names and not is_standard(key_of(utterance.speaker)):
            raise InputError(
                f"Item {index} has an unknown role; the roles are {listing(list(filter(None, labels)))}. Use "
                "'interviewer' and 'participant', or say who is being screened with participant=."
            )
