import pytest
from spoken_cases import ERRAND, LOW, WELL

import heedful
from heedful_runtime.encoder import Encoder


def fed(transcript, scorer=None):
    session = heedful.Session(scorer)
    return session, [session.add(turn["role"], turn["text"], final=True) for turn in transcript]


def test_the_result_equals_scoring_the_same_turns(zoo_scorer):
    session, progress = fed(LOW + WELL, zoo_scorer)
    assert session.result() == zoo_scorer.score(LOW + WELL)
    assert progress[-1].words == session.result().words


def test_parts_and_revisions_make_the_same_turns():
    session = heedful.Session()
    for turn in LOW:
        first, rest = turn["text"].split(" ", 1)
        session.add(turn["role"], first)
        session.add(turn["role"], "something misheard")
        session.add(turn["role"], rest, replace=True)
    assert session.result() == heedful.score(LOW)


def test_only_new_text_is_embedded(monkeypatch):
    session, _ = fed(LOW)
    runs, run = [], Encoder._run
    monkeypatch.setattr(Encoder, "_run", lambda *arguments: runs.append(1) or run(*arguments))
    session.result()
    assert not runs
    session.add("interviewer", "How is your appetite?")
    session.add("participant", "Gone. I have to force myself to eat.")
    assert len(runs) in (1, 2)


def test_advice_follows_the_length_of_the_answer():
    session = heedful.Session()
    assert session.add("interviewer", "How are you?").advice == "keep_listening"
    assert session.add("participant", "Not too bad.").advice == "keep_listening"
    assert session.add("participant", "and so on " * 30).advice == "keep_listening"
    assert session.add("participant", "That's it.").advice == "next_question"
    session.add("interviewer", "Who lives with you?")
    progress = session.add("participant", "Nobody.", final=True)
    assert (progress.advice, progress.words, progress.words_wanted) == ("next_question", 96, 904)
    assert progress.seconds_wanted == pytest.approx(904 / 2.39, abs=0.1)


def test_enough_needs_a_result():
    session, progress = fed(ERRAND * 30)
    assert (progress[-1].words_wanted, progress[-1].advice) == (0, "next_question")
    session.add(**LOW[0])
    assert session.add(**LOW[1]).advice == "enough"
    assert session.result().outcome != "insufficient"


def test_a_disclosure_escalates_until_reset():
    session, progress = fed([{"role": "user", "text": "I want to end my life."}, *WELL])
    assert {step.advice for step in progress} == {"escalate"}
    session.reset()
    assert (session.transcript.turns, session.result().words, session.result().flags) == ((), 0, ())
    assert session.add("user", "Hello.").advice == "keep_listening"


@pytest.mark.parametrize(
    ("role", "text", "replace"),
    [("narrator", "Hi", False), ("user", None, False), ("interviewer", "Hi", True)],
)
def test_a_refused_part_changes_nothing(role, text, replace):
    session, _ = fed(LOW)
    with pytest.raises(heedful.HeedfulError):
        session.add(role, text, replace=replace)
    assert session.result() == heedful.score(LOW)
