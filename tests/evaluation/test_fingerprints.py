import pytest

from evaluation.invented import changed, exchange, people
from heedful_export.evaluation import fingerprints_of, seen_in
from heedful_runtime.manifest import Fingerprints
from heedful_runtime.transcript import Interview, Turn

TRAINED, STRANGERS = people(30), people(30, seed=1)
PRINTS = fingerprints_of(TRAINED)


def retyped(interview, retype):
    turns = [Turn(role=turn.role, text=retype(turn.text)) for turn in interview.turns]
    return changed(interview, id=f"new {interview.id}", turns=turns)


@pytest.mark.parametrize(
    "disguise",
    [
        lambda i: retyped(i, str.upper),
        lambda i: retyped(i, lambda text: text.replace(" and ", ",  um, and… ") + "!"),
        lambda i: changed(i, turns=i.turns[1::2]),
        lambda i: changed(i, turns=[*exchange("Your name?", "Sam"), *i.turns]),
    ],
)
def test_the_same_people_are_recognised_and_strangers_are_not(disguise):
    assert all(seen_in(PRINTS, [disguise(interview) for interview in TRAINED]))
    assert not any(seen_in(PRINTS, [disguise(interview) for interview in STRANGERS]))


def test_groups_are_covered_both_ways():
    visit = changed(STRANGERS[0], group=" Patient 7")
    assert seen_in(fingerprints_of([changed(TRAINED[0], group="patient 7")]), [visit]) == [True]
    assert seen_in(PRINTS, [visit, changed(TRAINED[0], group="patient 7"), STRANGERS[1]]) == [
        True,
        True,
        False,
    ]


def test_strangers_may_say_the_same_few_words():
    first, second = (Interview(id=name, turns=exchange("Well?", "Fine, thanks.")) for name in "ab")
    assert seen_in(fingerprints_of([first]), [first, second]) == [True, False]


def test_order_plays_no_part_and_more_people_can_be_added():
    assert fingerprints_of(TRAINED[::-1]) == PRINTS
    assert fingerprints_of(STRANGERS).salt != PRINTS.salt
    assert all(seen_in(fingerprints_of(STRANGERS, PRINTS), TRAINED + STRANGERS))


def test_stored_fingerprints_still_match():
    said = [
        *exchange("Mood?", "I have been low for most of the last two weeks now."),
        *exchange("Sleep?", "I wake at four and can't get back to sleep at all."),
    ]
    interview = Interview(id="a", group="g", turns=said)
    assert fingerprints_of([interview], Fingerprints(salt="s")).hashes == (
        "5d669a55a223e9a7",
        "7ab7d12ff9cf0ca9",
        "b99bfda902f29d3c",
    )
