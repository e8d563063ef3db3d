"""Which speaker is the participant."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from heedful.reading import cues
from heedful.reading.labels import is_bare_role, is_standard, is_unnamed, key_of, kind_of, mistyped_role
from heedful.reading.names import is_name, is_sentence
from heedful.reading.utterance import Doubtful, Options, Utterance
from heedful_runtime.errors import InputError
from heedful_runtime.patterns import pattern

Basis = Literal["labels", "option", "inferred", "single_speaker"]

# Interviewer and participant. These could be anyone's initials, so the conversation can overrule them.
_PAIRS = (
    *(("q", "a"), ("question", "answer"), ("prompt", "response"), ("ellie", "p")),
    *(("i", "p"), ("i", "r"), ("i", "s"), ("r", "p"), ("d", "p"), ("t", "p"), ("t", "c")),
)
_NUMBERED_TURN = pattern(r"[A-Z]\d{1,3}")
_MOST_SPEAKERS = 12
_ENOUGH_TURNS = 500


class Casting(NamedTuple):
    is_participant: list[bool]
    basis: Basis
    participant: str | None


def cast(utterances: Sequence[Utterance], options: Options) -> Casting:
    """Say of each utterance whether it is the participant's. Anyone else counts as an interviewer."""
    keys, labels = _speakers(_without_turn_numbers(utterances))
    texts = [utterance.text for utterance in utterances]
    chosen = _named(options.participant, labels)
    if len(labels) < 2 and chosen is None and not any(map(kind_of, labels)):
        _check_one_voice(texts, options)
        return Casting([True] * len(texts), "single_speaker", None)
    is_one_sided = None not in keys and list(map(kind_of, labels)) == ["interviewer"]
    if chosen is None and is_one_sided and not cues.reads_as_two_people(texts):
        return Casting([False] * len(texts), "labels", None)
    basis: Basis = "option"
    if chosen is None:
        chosen, basis = _choose(keys, texts, labels, options)
    elif len(labels) == 1 and not kind_of(chosen) and None not in keys:
        _check_one_voice(texts, options)
    if None not in keys:
        return Casting([key == chosen for key in keys], basis, str(labels[chosen]))
    from heedful.reading.gaps import fill_gaps

    return Casting(fill_gaps(keys, texts, chosen), basis, str(labels[chosen]))


def _check_one_voice(texts: list[str], options: Options) -> None:
    if not options.single_speaker and cues.reads_as_two_people(texts):
        raise InputError(
            "This reads as two people talking, but no speakers are told apart, so the participant's words "
            "cannot be found. Label the speakers, or transcribe with speaker labels (diarization). If it is "
            "all one participant's own words, pass single_speaker=True (--single-speaker)."
        )


def _without_turn_numbers(utterances: Sequence[Utterance]) -> Sequence[Utterance]:
    """T1, C1, T2, C2 and so on are two speakers."""
    labels = [utterance.speaker for utterance in utterances if utterance.speaker]
    if len(labels) < 6 or len(set(labels)) < len(labels) or not all(map(_NUMBERED_TURN.fullmatch, labels)):
        return utterances
    if len({label[0] for label in labels}) != 2:
        return utterances
    return [u._replace(speaker=u.speaker and u.speaker[0]) for u in utterances]


def _speakers(utterances: Sequence[Utterance]) -> tuple[list[str | None], dict[str, str]]:
    """Each utterance's speaker as a key, and each key's first spelling."""
    keys = [None if utterance.speaker is None else key_of(utterance.speaker) for utterance in utterances]
    labels: dict[str, str] = {}
    for key, utterance in zip(keys, utterances, strict=True):
        if key and utterance.speaker:
            labels.setdefault(key, utterance.speaker)
    named = [key for key in labels if not is_unnamed(key)]
    same: dict[str | None, str | None] = {"": None}
    if len(named) != 1:  # beside one named speaker, "Unknown" is simply the other
        same |= {key: None for key in labels if is_unnamed(key)}.items()
    if len(named) <= _MOST_SPEAKERS:
        same |= _respellings(named, Counter(keys)).items()
    return [same.get(key, key) for key in keys], {key: labels[key] for key in labels if key not in same}


def _respellings(speakers: list[str], counts: Counter[str | None]) -> dict[str, str]:
    """Labels that stand for another: a synonym, a mistyped role, a first name or initials."""
    same = {}
    participants = [key for key in speakers if is_bare_role(key) and kind_of(key) == "participant"]
    for place, key in enumerate(speakers):
        if key in participants[1:]:
            matches = participants[:1]
        elif is_standard(key):
            matches = [role for role in participants if counts[key] == 1 and _introduces(key, role)]
        elif typos := mistyped_role(key, speakers):
            matches = typos
        elif len(speakers) > 2:
            matches = [full for full in speakers[:place] if _abbreviates(key, full, counts[full])]
            matches += [full for full in speakers[place:] if _abbreviates(key, full, 0) and " " in full]
        else:
            continue
        if len(matches) == 1:
            same[key] = matches[0]
    return {key: same.get(full, full) for key, full in same.items()}


def _introduces(key: str, role: str) -> bool:
    """As "Participant (Sam)" does for a "Participant" further down."""
    return key.startswith(f"{role} ") and kind_of(key) == kind_of(role) and len(key.split()[-1]) > 2


def _abbreviates(short: str, full: str, uses: int) -> bool:
    words = full.split()
    if len(words) == 1:
        return uses == 1 and is_bare_role(full) and short == full[0]
    return not is_standard(full) and "s" not in words and short in (words[0], "".join(w[0] for w in words))


def _named(wanted: str | int | None, labels: dict[str, str]) -> str | None:
    """The speaker that the option names: in full, or by a part that only one label has."""
    if wanted is None:
        return None
    key = key_of(str(wanted))
    if key in labels:
        return key
    words = set(key.split())
    matches = [
        other
        for other in labels
        if (words <= set(other.split()) and kind_of(other) != "companion" and "s" not in other.split())
        or key in (f"speaker {other}", other.replace("ch ", "channel "))
    ]
    return matches[0] if words and len(matches) == 1 else None


def _choose(
    keys: list[str | None], texts: list[str], labels: dict[str, str], options: Options
) -> tuple[str, Basis]:
    speakers = list(labels)
    labelled = _labelled(speakers)
    if options.participant is not None and kind_of(labelled or "") != "participant":
        raise _unclear("participant= names none of the speakers, or more than one", labels)
    if labelled and len(speakers) > 2 and not is_bare_role(labelled) and _has_rival(labelled, keys, texts):
        labelled = None
    # "Patient" settles it. "Zoom user", a title or an initial can be overruled by the conversation.
    if labelled and (len(speakers) != 2 or any(is_bare_role(key.rstrip("0123456789 ")) for key in speakers)):
        return labelled, "labels"
    kinds = [kind_of(key) for key in speakers]
    if None not in kinds and "participant" not in kinds and kinds != ["interviewer"] * 2:
        raise _unclear("No speaker is labelled as the participant", labels)
    inferred = _answerer(keys, texts, speakers) if len(speakers) == 2 else None
    if labelled and inferred in (None, labelled):
        return labelled, "labels"
    if inferred and kind_of(inferred) != "companion":
        return inferred, "inferred"
    raise _unclear("It is unclear which speaker is the participant", labels)


def _labelled(speakers: list[str]) -> str | None:
    """The one speaker who is called the participant, or is left once those with other roles are set aside."""
    if participants := [key for key in speakers if kind_of(key) == "participant"]:
        has_double = len(participants) > 1 or (len(speakers) > 2 and participants[0][0] in speakers)
        return None if has_double else participants[0]
    for asker, answerer in _PAIRS:
        if {asker, answerer} == set(speakers):
            return answerer
    askers = [key for key in speakers if kind_of(key) == "interviewer" or key.startswith("dr ")]
    left = [key for key in speakers if key not in askers and kind_of(key) is None]
    return left[0] if askers and len(left) == 1 else None


def _said_by(speaker: str, keys: list[str | None], texts: list[str]) -> list[str]:
    return [text for key, text in zip(keys, texts, strict=True) if key == speaker][:_ENOUGH_TURNS]


def _has_rival(labelled: str, keys: list[str | None], texts: list[str]) -> bool:
    """Whether someone without a role talks more about themselves than a "Zoom user" or "Participant 2"."""
    others = {key for key in keys if key and not kind_of(key)}
    if len(others) > _MOST_SPEAKERS:
        return True
    own = {key: cues.self_reference(" ".join(_said_by(key, keys, texts))) for key in (labelled, *others)}
    return own[labelled] < max(own.values())


def _answerer(keys: list[str | None], texts: list[str], speakers: list[str]) -> str | None:
    """Of two speakers, the one who clearly asks less and talks more about themselves."""
    evidence = []
    for speaker in speakers:
        said = _said_by(speaker, keys, texts)
        asking = sum(1 if cues.prompts(text) else 0.5 * text.rstrip().endswith("?") for text in said)
        everything = " ".join(said)
        evidence.append((asking, cues.self_reference(everything) / (len(everything.split()) + 10), speaker))
    (least, answerers_share, answerer), (most, askers_share, _) = sorted(evidence)
    return answerer if most >= 2 * least + 1 and answerers_share > askers_share else None


def listing(labels: Sequence[str]) -> str:
    """The speakers, without any label that could be something that was said."""
    sure = [label for label in labels[:_MOST_SPEAKERS] if not isinstance(label, Doubtful)]
    shown = [repr(label) for label in sure]
    if not shown or len(labels) > _MOST_SPEAKERS or not all(map(_is_safe_to_show, sure)):
        return f"{len(labels)} label(s) that may not be names"
    hidden = len(labels) - len(shown)
    return ", ".join(shown) + (f" and {hidden} more" if hidden else "")


def _is_safe_to_show(label: str) -> bool:
    return (
        is_name(label)
        and label.count(" ") < 8
        and not is_sentence(label)
        and not (" " in label and cues.self_reference(label) > 0)
    )


def _unclear(cause: str, labels: dict[str, str]) -> InputError:
    return InputError(
        f"{cause}. The speakers are {listing(list(labels.values()))}. "
        "Say who is being screened with participant= (--participant). "
        "For one person's own text that only looks labelled, pass single_speaker=True (--single-speaker)."
    )
