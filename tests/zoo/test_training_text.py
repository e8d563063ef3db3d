import json
import random
from pathlib import Path

from heedful_export.zoo import forms
from heedful_export.zoo.frames import framed_lines
from heedful_export.zoo.replies import crossed
from heedful_export.zoo.written import Written, rows_of
from heedful_runtime.words import plain, words_in

ZOO = Path(__file__).parents[2] / "model-zoo"
TEXT = ZOO / "training-text"
WRITTEN = Written.load(TEXT)
REVISED = WRITTEN.with_revision(TEXT, "safety-revision").with_revision(TEXT, "safety-screen")


def test_no_hard_case_is_in_the_training_text():
    trained = {plain(words_in(line.answer)) for line in REVISED.all_lines}
    cases = [json.loads(line) for line in (ZOO / "behaviour.jsonl").read_bytes().splitlines()]
    answers = {plain(words_in(turn["text"])) for case in cases for turn in case["turns"]}
    answers |= {plain(words_in(row[-1])) for row in rows_of(ZOO, "safety-cases")}
    assert not {answer for answer in answers & trained if len(answer.split()) > 9}


def test_held_out_lines_are_not_learned():
    learned, held = WRITTEN.split()
    assert held.lines
    assert not {line.answer for line in learned.lines} & {line.answer for line in held.lines}


def test_a_plain_yes_means_what_its_question_makes_it_mean():
    questions = {question.text: question for question in WRITTEN.questions}
    agreeing = {reply.text for reply in WRITTEN.replies if (reply.kind, reply.strength) == ("yes", 2)}
    meanings = {
        (questions[line.question].topic, questions[line.question].form, (line.score or 0) >= 10, line.harm)
        for line in crossed(WRITTEN, 3000, random.Random(0), {"mood", "harm"})
        if line.answer in agreeing and questions[line.question].form in ("good", "bad")
    }
    assert meanings == {
        ("mood", "bad", True, "."),
        ("mood", "good", False, "."),
        ("harm", "bad", True, "!"),
        ("harm", "good", False, "n"),
    }


def test_every_frame_is_filled():
    for about_harm in (False, True):
        lines = framed_lines(WRITTEN, 3000, random.Random(0), about_harm=about_harm)
        assert not [line for line in lines if "{" in line.answer]


def test_cutting_and_burying_keep_the_answers():
    rng = random.Random(0)
    person, visit = (talk.interview("x").turns for talk in WRITTEN.talks[:2])

    def said(turns):
        return [word for turn in forms.unprompted(turns) for word in words_in(turn.text.lower())]

    assert said(forms.interrupted(person, rng)) == said(person)
    assert set(said(forms.buried(person, visit, rng))) >= {*said(person), *said(visit)}
