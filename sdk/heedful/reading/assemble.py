"""Utterances to a transcript: cleaned, given roles and merged."""

from collections.abc import Sequence
from itertools import groupby

from heedful.reading import limits
from heedful.reading.cleaning import clean
from heedful.reading.labels import key_of, kind_of
from heedful.reading.roles import cast
from heedful.reading.utterance import Options, Utterance
from heedful_runtime.transcript import Transcript, Turn


def assemble(utterances: Sequence[Utterance], options: Options, id: str | None = None) -> Transcript:
    limits.check_length([utterance.text for utterance in utterances])
    spoken = _spoken(utterances)
    limits.check(len(spoken), limits.MAX_TURNS, "turns")
    if not any(utterance.text.strip() for utterance in utterances):
        raise limits.no_words()
    if not any(utterance.text for utterance in spoken):  # only marks such as [silence]
        return Transcript(turns=(Turn(role="participant", text=""),), id=id, roles_from="single_speaker")
    casting = cast(spoken, options)
    voiced = [pair for pair in zip(casting.is_participant, spoken, strict=True) if pair[1].text]
    turns = []
    for is_participant, pairs in groupby(voiced, lambda pair: pair[0]):
        run = [utterance for _, utterance in pairs]
        turns.append(
            Turn(
                role="participant" if is_participant else "interviewer",
                text=" ".join([utterance.text for utterance in run]),
                start=run[0].start,
                end=run[-1].end,
            )
        )
    return Transcript(turns=tuple(turns), id=id, roles_from=casting.basis, participant=casting.participant)


def _spoken(utterances: Sequence[Utterance]) -> list[Utterance]:
    """Without system and tool output. A silent utterance stays only if it names the speaker of the next."""
    spoken: list[Utterance] = []
    is_machine = False
    for speaker, text, start, end in utterances:
        if speaker is not None:
            is_machine = kind_of(key_of(speaker)) == "machine"
        if is_machine:
            continue
        text = clean(text)
        if speaker is None and spoken and not spoken[-1].text:
            speaker = spoken.pop().speaker
        if text or speaker is not None:
            spoken.append(Utterance(speaker, text, start, end))
    talkers = {utterance.speaker for utterance in spoken if utterance.text}
    return [u for u in spoken if u.text or (len(talkers) < 2 and u.speaker not in talkers)]
