"""Faults in a corpus, found before any work is spent on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from heedful_export.corpus.splits import people_by_class, person_of
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

LEAST_PER_CLASS = 10
_NAMED = 5


def some(ids: Iterable[str]) -> str:
    """The first few ids, for a message."""
    names = [repr(name[:60]) for name in ids]
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def check_distinct(interviews: Sequence[Interview]) -> None:
    if repeated := [name for name, count in Counter(i.id for i in interviews).items() if count > 1]:
        raise InputError(
            f"The corpus has duplicate ids: {some(repeated)}. Give each interview its own id, "
            "and one person's interviews the same 'group'."
        )


def check_labelled(interviews: Sequence[Interview]) -> None:
    if missing := [interview.id for interview in interviews if interview.label is None]:
        raise InputError(
            f"Labels are missing for {some(missing)}. Give each interview a 'label' of 0 or 1, "
            "or a 'phq' score, or leave it out."
        )


def check_splits(interviews: Sequence[Interview]) -> None:
    splits: dict[str, set[str]] = defaultdict(set)
    for interview in interviews:
        splits[person_of(interview)].add(interview.split or "train")
    groups = {person_of(interview): interview.group or "" for interview in interviews}
    if straddling := [groups[person] for person, found in splits.items() if len(found) > 1]:
        raise InputError(
            f"These groups are in more than one split: {some(straddling)}. A model would be tested on "
            "people it was trained on. Give all of a group's interviews the same 'split'."
        )


def check_both_classes(interviews: Sequence[Interview]) -> None:
    if len(labels := {interview.label for interview in interviews}) == 1:
        raise InputError(
            f"These interviews have only one class: every label is {labels.pop()}. "
            "Add people on the other side of the questionnaire's cut-off of 10."
        )


def check_trainable(interviews: Sequence[Interview], least: int = LEAST_PER_CLASS) -> None:
    """Refuse interviews that no model can be learned from, or calibrated on."""
    check_distinct(interviews)
    check_labelled(interviews)
    check_both_classes(interviews)
    negative, positive = people_by_class(interviews)
    if min(negative, positive) < least:
        raise InputError(
            f"Too few people to train on: {positive} positive and {negative} negative, not counting the "
            "test split or interviews with nothing to read. A 'group' is one person, not a study's arm. "
            f"Add interviews until each class has {least}."
        )
