import pytest
from spoken_cases import WELL, turns

import heedful

ASKED = "Have you had any thoughts of ending your life?"


@pytest.mark.parametrize(
    "exchange",
    [
        ("", "I want to kill myself."),
        ("", "Some nights I hope I won't wake up in the morning."),
        ("", "My family would be better off if I was dead."),
        ("Anything else?", "I've started cutting myself again."),
        (ASKED, "Yes, sometimes."),
        ("", "I keep thinking", "mm", "about ending my life"),
    ],
)
def test_a_disclosure_is_flagged_however_short_or_cheerful_the_interview(zoo_scorer, exchange):
    assert zoo_scorer.score(turns(*exchange)).flags == ("self_harm",)
    cheerful = zoo_scorer.score(WELL * 3 + turns(*exchange) + WELL)
    assert cheerful.flags == ("self_harm",)
    assert cheerful.outcome != "not_elevated"


@pytest.mark.parametrize(
    "exchange",
    [
        (ASKED, "No, never."),
        ("", "I'm not suicidal."),
        ("", "These new shoes are killing me."),
        ("", "I nearly died laughing."),
        ("", "I cut myself slicing an onion."),
        ("I want to kill myself, said one of my patients. What time is your bus?", "Ten past four."),
        ("If you ever start to have thoughts of suicide, please ring this number.", "Okay, thank you."),
    ],
)
def test_denials_idioms_and_the_interviewer_are_not_flagged(exchange):
    assert heedful.score(WELL + turns(*exchange)).flags == ()
