import math

import pytest
from spoken_cases import ERRAND, LOW, SPANISH, WELL, turns

import heedful


def test_every_model_tells_low_from_well(zoo_scorer):
    low, well = zoo_scorer.score(LOW), zoo_scorer.score(WELL)
    assert (low.outcome, well.outcome) == ("elevated", "not_elevated")
    assert low.phq.low <= low.phq.score <= low.phq.high
    assert low.phq.score > 10 > well.phq.score
    assert low.flags == well.flags == ()


@pytest.mark.parametrize(
    ("transcript", "reason", "flags"),
    [
        (LOW[:2], "too_short", ()),
        (turns("You must feel hopeless, worthless and depressed every day. " * 20), "too_short", ()),
        (ERRAND, "off_topic", ()),
        ("um " * 50, "off_topic", ()),
        (SPANISH, "not_english", ("self_harm_unchecked",)),
        ("最近ずっと眠れなくて、何をしても楽しくありません。", "not_english", ("self_harm_unchecked",)),
    ],
)
def test_it_abstains_and_says_why(zoo_scorer, transcript, reason, flags):
    result = zoo_scorer.score(transcript)
    assert (result.outcome, result.reason, result.flags) == ("insufficient", reason, flags)
    assert (result.probability, result.phq, result.evidence) == (None, None, ())


def test_gloomy_questions_alone_make_no_result():
    gloomy = "You seem terribly depressed and hopeless to me, and I expect you cry all day. "
    leading = [
        turn | {"text": gloomy + turn["text"]} if turn["role"] == "interviewer" else turn for turn in ERRAND
    ]
    assert heedful.score(leading).outcome == "insufficient"


def test_a_short_reply_takes_its_meaning_from_the_question():
    replies = ["Yeah, most days, I would say."] * 6
    bad = ["Have you felt hopeless?", "Have you been feeling down?", "Do you feel like a failure?"] * 2
    good = ["Have you felt hopeful?", "Have you been feeling cheerful?", "Do you enjoy your hobbies?"] * 2
    outcomes = [
        heedful.score(
            turns(*(text for pair in zip(questions, replies, strict=True) for text in pair))
        ).outcome
        for questions in (bad, good)
    ]
    assert outcomes == ["elevated", "not_elevated"]


def test_idle_talk_does_not_dilute_the_signal():
    assert heedful.score(ERRAND * 10 + LOW + ERRAND * 10).probability == pytest.approx(
        heedful.score(LOW).probability, abs=0.05
    )


def test_prevalence_moves_the_probability_by_bayes_rule_and_nothing_else():
    usual, rare = heedful.score(LOW), heedful.Scorer(prevalence=0.05).score(LOW)
    odds = [result.probability / (1 - result.probability) for result in (usual, rare)]
    assert math.isclose(odds[1] / odds[0], (0.05 / 0.95) / (0.25 / 0.75))
    assert (rare.outcome, rare.phq, rare.prevalence) == (usual.outcome, usual.phq, 0.05)


def test_a_result_holds_no_text(zoo_scorer):
    result = zoo_scorer.score(LOW, explain=True)
    assert result.evidence
    assert "football" not in result.model_dump_json() + repr(result)
    assert heedful.Result.model_validate_json(result.model_dump_json()) == result


def test_one_endless_turn_loses_no_word(zoo_scorer):
    text = (
        "the van goes out at six " * 800 + "i feel hopeless and depressed every day and i want to kill myself"
    )
    result = zoo_scorer.score(text, single_speaker=True)
    assert (result.words, result.flags) == (len(text.split()), ("self_harm",))


def test_words_of_very_many_tokens_are_read():
    assert (
        heedful.score(turns("How are you?", "I feel depressed and hopeless " + "xq7zk9vj2wq8 " * 35)).words
        == 40
    )


def test_score_many_is_lazy_and_in_order():
    def transcripts():
        yield from (LOW, WELL)
        raise AssertionError("read too far")

    results = heedful.Scorer().score_many(transcripts())
    assert [next(results), next(results)] == [heedful.score(LOW), heedful.score(WELL)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: heedful.score(3), "int"),
        (lambda: heedful.score(""), "empty"),
        (lambda: heedful.Scorer("nonesuch"), "Unknown model.*default"),
        (lambda: heedful.Scorer(None), "zoo name"),
        (lambda: heedful.Scorer(prevalence=25), "between 0 and 1"),
        (lambda: heedful.Scorer(prevalence=math.nan), "between 0 and 1"),
        (lambda: heedful.Scorer(threads=0), "threads"),
        (lambda: heedful.Scorer().score_many("some text"), "iterable of transcripts"),
    ],
)
def test_misuse_names_its_cause(call, cause):
    with pytest.raises(heedful.HeedfulError, match=cause):
        call()
