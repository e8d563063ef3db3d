"""Text with a speaker's label before or above each turn, or with none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from heedful.reading import cues
from heedful.reading.formats import front_matter
from heedful.reading.formats.lines import Line, parse_line, take_stamps_after_labels
from heedful.reading.formats.speakers import find_speakers
from heedful.reading.labels import is_chat_role, is_standard, key_of, kind_of
from heedful.reading.utterance import Doubtful, Options, Utterance, seconds
from heedful_runtime.errors import InputError
from heedful_runtime.patterns import pattern

_ABOUT_ANOTHER = pattern(r"\b(?:he|she|him|her|his|they|you)\b", re.I)
_LABEL_MIDWAY = pattern(
    r"(?<=\s)(?:\[[\d:.]{4,12}\] )?(?P<label>\[?(?:Dr\.? )?[A-Z][\w'’-]{0,20}(?: [A-Z\d][\w'’-]{0,20})?\]?): "
)


def read_text(text: str, options: Options) -> list[Utterance]:
    lines = _lines(front_matter.without_running_heads(text))
    utterances = read_lines(lines, options)
    speakers = {key_of(utterance.speaker) for utterance in utterances if utterance.speaker}
    if len(speakers) < 2 and not options.single_speaker and (unfolded := _unfolded(text)):
        utterances = read_lines(_lines(unfolded), options)
    if all(utterance.speaker is None and utterance.start is None for utterance in utterances):
        has_notice = len(lines) < sum(bool(line.strip()) for line in text.splitlines())
        return [Utterance(None, "\n".join(line.text for line in lines) if has_notice else text)]
    if utterances[-1].start is None:
        return utterances
    from heedful.reading.repeats import without_repeats

    return without_repeats(utterances)


def _lines(text: str) -> list[Line]:
    lines = []
    opens = True
    stripped = [line.strip() for line in text.splitlines()]
    for number, raw in enumerate(front_matter.without_line_numbers(stripped), 1):
        if raw and not front_matter.is_notice(raw):
            lines.append(parse_line(raw, opens))
            lines[-1].number = number
            opens = False
        else:
            opens = opens or not raw
    take_stamps_after_labels(lines)
    return lines


def _unfolded(text: str) -> str | None:
    """Put back the line breaks of a conversation that was pasted as one paragraph."""
    found = []
    for match in _LABEL_MIDWAY.finditer(" " + text):
        label, start = match["label"], match.start() - 1
        last_word = label.rpartition(" ")[2]
        if kind_of(key_of(last_word)) and start:  # as in "See you on Monday Participant: Yes"
            label, start = last_word, match.end("label") - 1 - len(last_word)
        found.append((key_of(label), start))
    counts = Counter(key for key, _ in found)
    speakers = {key for key, count in counts.items() if count > 1 or is_standard(key)}
    starts = [start for key, start in found if key in speakers]
    if len(speakers) < 2 or cues.is_personal(text[: starts[0]]):
        return None
    return "\n".join(text[a:b] for a, b in zip([0, *starts], [*starts, len(text)], strict=True))


def read_lines(lines: Sequence[Line], options: Options) -> list[Utterance]:
    """Join each label to the lines under it."""
    body = _without_avatars(lines[front_matter.body_start(lines) :])
    speakers = find_speakers(body)
    labelled = [index for index, speaker in enumerate(speakers) if speaker]
    if not _is_conversation(body, speakers, labelled, options):
        return list(_utterances(lines, [None] * len(lines)))
    _check_doubtful(body, speakers)
    _check_program_output(body, speakers)
    if body[0].end is not None:  # every line of a caption is speech
        return list(_utterances(body, speakers))
    first, stop = front_matter.first_speech(body[: labelled[0]]), front_matter.body_stop(body, labelled[-1])
    skipped, kept = (sum(len(line.text) for line in part) for part in (body[:first], body[first:]))
    if skipped > max(kept, 1000):
        raise InputError(
            "Most of the text comes before the first speaker's label. Label every turn or, if it is all "
            "one participant's own text, pass single_speaker=True (--single-speaker)."
        )
    return list(_utterances(body[first:stop], speakers[first:stop]))


def _check_doubtful(lines: Sequence[Line], speakers: Sequence[str | None]) -> None:
    """A lone "Word:" under a turn is a companion only if it reads like one: about him or her, or to you."""
    if sum(not isinstance(speaker, Doubtful | None) for speaker in speakers) < 3:
        return
    for line, speaker in zip(lines, speakers, strict=True):
        if isinstance(speaker, Doubtful) and not line.opens and not _ABOUT_ANOTHER.search(line.said):
            raise InputError(
                f"Line {line.number or 'of a caption'} starts with a word and a colon, which may be a third "
                "speaker or part of the turn above. Join it to the line above, or label it 'Companion:'."
            )


def _check_program_output(lines: Sequence[Line], speakers: Sequence[str | None]) -> None:
    """What follows "System:" is left out. That is safe only in a chat log, or before anyone has spoken.

    Even in a chat log, such a line under the user's turn may be the user's own.
    """
    labelled = [index for index, speaker in enumerate(speakers) if speaker]
    people = [index for index in labelled if kind_of(lines[index].key) != "machine"]
    if len(people) == len(labelled):
        return
    sure = {lines[index].key for index in people if not isinstance(speakers[index], Doubtful)}
    if sure and all(map(is_chat_role, sure)):
        doubtful = _maybe_the_users(lines, labelled)
    else:
        opens_with_speech = cues.self_reference(" ".join(line.text for line in lines[: people[0]])) > 0
        doubtful = (lines[index] for index in labelled if index > people[0] or opens_with_speech)
    for line in doubtful:
        if kind_of(line.key) == "machine":
            raise InputError(
                f"Line {line.number or 'of a caption'} starts with a label such as 'System:' or "
                "'Observation:', which may be a program's output, a note or part of a turn. "
                "Put its speaker's label before it or, if nobody said it, remove it."
            )


def _maybe_the_users(lines: Sequence[Line], labelled: Sequence[int]) -> Iterator[Line]:
    """An agent observes only after the assistant's turn, and programs do not say "I"."""
    for above, index, stop in zip(labelled, labelled[1:], [*labelled[2:], len(lines)], strict=False):
        if kind_of(lines[above].key) == "participant" and kind_of(lines[index].key) == "machine":
            said = " ".join(line.text for line in lines[index:stop])
            if lines[index].key == "observation" or cues.self_reference(said) > 0:
                yield lines[index]


def _without_avatars(lines: Sequence[Line]) -> list[Line]:
    """A meeting window copies a speaker's initials, name and time, and then the name and time again."""
    kept: list[Line] = []
    for line in lines:
        if line.key and not line.said and kept:
            words = line.key.split()
            if len(kept) > 1 and kept[-2].text == line.label and kept[-1].stamp and not kept[-1].after_stamp:
                line.start = seconds(kept.pop().stamp)
                line.opens = kept.pop().opens
            elif kept[-1].text == line.label:
                line.opens = kept.pop().opens
            initials = (words[0][0] + words[-1][0]).upper()
            if kept and len(words) > 1 and kept[-1].text in (initials, initials[::-1]):
                line.opens = kept.pop().opens
        kept.append(line)
    return kept


def _is_conversation(
    lines: Sequence[Line], speakers: Sequence[str | None], labelled: Sequence[int], options: Options
) -> bool:
    """False for one person's writing with a heading or a quoted remark in it."""
    if all(kind_of(lines[index].key) == "machine" for index in labelled):
        return False
    first = lines[labelled[0]]
    keys = {lines[index].key for index in labelled}
    if first.stamp or first.start is not None:
        return len(labelled) > 1 or is_standard(first.key) or not labelled[0]
    if len(labelled) == 1 and kind_of(first.key) == "companion":  # a heading, as in "Family:"
        return cues.self_reference(" ".join(line.text for line in lines)) <= 0
    opens_with_label = front_matter.first_speech(lines[: labelled[0]]) == labelled[0]
    has_role = any(map(is_standard, keys))
    if options.single_speaker:
        return opens_with_label and has_role
    if first.shape != "colon":  # so weak a sign that two speakers must both recur, or both have roles
        uses = Counter(lines[index].key for index in labelled)
        recurring = sum(count > (1 if opens_with_label else 3) for count in uses.values())
        said = " ".join(line.said if name else line.text for line, name in zip(lines, speakers, strict=True))
        is_plain = recurring > 1 and len(said.split()) > 3 * len(labelled)
        return is_plain or (opens_with_label and has_role and (len(keys) > 1 or first.shape != "dash"))
    if has_role:
        return opens_with_label or len(labelled) > 1
    if len(labelled) == len(keys):  # nobody speaks twice
        is_exchange = len(labelled) == len(lines) or any(cues.asks(line.said or line.text) for line in lines)
        return opens_with_label and len(keys) > 1 and is_exchange
    return len(keys) > 1 or opens_with_label


def _could_be_said(stamp: str) -> bool:
    return stamp[0].isalnum() and stamp.count(":") < 2


def _utterances(lines: Sequence[Line], speakers: Sequence[str | None]) -> Iterator[Utterance]:
    """A line with a time of its own, or a new paragraph, starts an utterance whose speaker is not given."""
    named = set(filter(None, speakers))
    stamps = sum(
        _could_be_said(line.stamp) and bool(speaker or not named or not line.after_stamp)
        for line, speaker in zip(lines, speakers, strict=True)
        if line.stamp
    )
    stamps_are_usual = stamps >= max(3, len(lines) / 10, sum(map(bool, speakers)) / 2)
    # WhisperX leaves out the label where it heard no one; a typist may label only one party.
    lines_stand_alone = len(named) == 1 or any(speaker.startswith("SPEAKER_") for speaker in named)
    head: Utterance | None = None
    parts: list[str] = []
    is_under_heading = False
    for line, speaker in zip(lines, speakers, strict=True):
        if not speaker and named and front_matter.is_aside(line):
            continue
        # Otter's heading, without a name
        is_heading = line.opens and not line.after_stamp and bool(parts or not head)
        is_time = speaker or stamps_are_usual or is_heading
        has_stamp = bool(line.stamp and (is_time or not _could_be_said(line.stamp)))
        start = seconds(line.stamp) if has_stamp else line.start
        text = line.said if speaker else line.after_stamp if has_stamp else line.text
        is_new_line = lines_stand_alone and line.start is None and parts and cues.ends_sentence(parts[-1])
        starts_anew = has_stamp or ((line.opens or is_new_line) and not is_under_heading)
        if head and not parts and not (speaker and head.speaker):
            start = head.start if start is None else start
            head = Utterance(speaker or head.speaker, "", start, line.end)
        elif speaker or starts_anew or head is None:
            if head:
                yield head._replace(text=" ".join(parts))
            head, parts = Utterance(speaker, "", start, line.end), []
        if speaker:
            is_under_heading = not text
        if text:
            parts.append(text)
    if head:
        yield head._replace(text=" ".join(parts))
