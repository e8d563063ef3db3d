"""Whose words they are where no speaker is marked."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from heedful.reading import cues
from heedful_runtime.errors import InputError

_MOST_GUESSED = 1 / 3
_LONGEST_OPENING = 25


def fill_gaps(speakers: Sequence[str | None], texts: Sequence[str], participant: str) -> list[bool]:
    """Say of each utterance whether it is the participant's.

    Where a file names a speaker only when it changes, unmarked words continue the last one. Elsewhere
    the label is missing, and who asks and who answers decides.
    """
    verdicts = [speaker == participant for speaker in speakers]
    runs = groupby(range(len(speakers)), lambda index: speakers[index] is None)
    gaps = [list(run) for is_gap, run in runs if is_gap]
    names_every_line = sum(a == b is not None for a, b in pairwise(speakers)) > len(gaps)
    has_companion = len(set(speakers) - {None}) > 2
    guessed = 0
    for gap in gaps:
        first, stop = gap[0], gap[-1] + 1
        before = speakers[first - 1] if first else None
        after = speakers[stop] if stop < len(speakers) else None
        said = texts[first:stop]
        carried = [(before or after) == participant] * len(gap)
        if before is None:
            guess = _opening(said, after == participant)
        else:
            guess = _follow(texts[first - 1], said, before == participant)
            is_exchange = len(gaps) < 3 and len(set(guess)) == 2 and any(map(cues.prompts, said))
            is_last_answer = after is None and before != participant
            if before != after and not (names_every_line or is_exchange or is_last_answer):
                guess = carried
        if guess != carried or (before is None and any(guess)):
            guessed += sum(map(len, said))
            if has_companion and any(guess):
                raise _missing()
        verdicts[first:stop] = guess
    if guessed > _MOST_GUESSED * sum(map(len, texts)):
        raise _missing()
    return verdicts


def _follow(previous: str, said: Sequence[str], is_participant: bool) -> list[bool]:
    verdicts = []
    for text in said:
        if cues.prompts(text) or (cues.acknowledges(text) and not cues.asks(previous)):
            is_participant = False
        elif not is_participant and not cues.asks(text):
            is_participant = cues.asks(previous) and cues.self_reference(text) >= 0
        verdicts.append(is_participant)
        previous = text
    return verdicts


def _opening(said: Sequence[str], participant_is_next: bool) -> list[bool]:
    """Words before the first label."""
    everything = " ".join(said)
    if cues.prompts(everything) or any(map(cues.prompts, said)):
        return _follow("", said, False)
    is_own_account = cues.self_reference(everything) > 0
    if is_own_account and not participant_is_next and len(everything.split()) > _LONGEST_OPENING:
        raise _missing()
    return [is_own_account and participant_is_next] * len(said)


def _missing() -> InputError:
    return InputError(
        "The speaker is missing for a stretch, and it is unclear who is talking there. Label every turn. "
        "If it is all one participant's own text, pass single_speaker=True (--single-speaker)."
    )
