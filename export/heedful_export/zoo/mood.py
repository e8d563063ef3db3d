"""The last stage of the default's encoder: it learns from people with questionnaire scores.

A few hundred people are too few for a small transformer to learn from directly. So ridge regression on the
teachers' vectors learns from them first, and that judge then labels far more text than they wrote.
"""

import copy
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import Ridge

from heedful_export.zoo.distil import Pupil, teach
from heedful_export.zoo.lesson import Lesson, keeps_question, some_spoken
from heedful_export.zoo.syllabus import Syllabus, emphasis_of
from heedful_export.zoo.teacher import Teachers
from heedful_runtime.graph_runner import Floats
from heedful_runtime.passages import MAX_WORDS, passages_of
from heedful_runtime.tokens import Tokenizer
from heedful_runtime.transcript import Interview
from heedful_runtime.words import plain, words_in

EPOCHS, RATE = 3, 1.5e-4
OWN_SCORE_SHARE = 0.3
REPLAY_SHARE = 0.3
IDLE_TALK = 1500
SETTINGS = (EPOCHS, RATE, OWN_SCORE_SHARE, REPLAY_SHARE, IDLE_TALK)
_TOPICS = ("mood", "worry")  # the corpus asks about each in turn
_WINDOWS_AN_ANSWER = 6


class Judge:
    """A passage's PHQ score by ridge regression, shrunk towards what the written text teaches."""

    def __init__(self, people: Sequence[Interview], syllabus: Syllabus, teachers: Teachers) -> None:
        self._teachers = teachers
        written = [lesson for lesson in syllabus.lines if lesson.score is not None]
        vectors = teachers([lesson.answer for lesson in written])
        self._prior = 0.5 * Ridge(1.0).fit(vectors, [lesson.score for lesson in written]).coef_
        rows = np.concatenate([self._views(person) for person in people])
        scores = np.repeat([person.phq or 0.0 for person in people], len(rows) // len(people))
        self._ridge = Ridge(2.0).fit(rows, scores - rows @ self._prior)

    def __call__(self, texts: Sequence[str]) -> Floats:
        vectors = self._teachers(texts)
        scores: Floats = self._ridge.predict(vectors) + vectors @ self._prior
        return scores

    def _views(self, person: Interview) -> Floats:
        """The whole interview, its paragraphs, and each answer on mood, pooled as the runtime pools."""
        passages = passages_of(person.turns)
        answer = np.array([passage.exchange.index for passage in passages])
        weights = np.array(
            [emphasis_of(_TOPICS[p.exchange.index % 2]) * min(p.words / 20, 1) ** 0.5 for p in passages]
        )
        shares = weights * np.array([answer >= 0, answer < 2, answer == 0, answer == 2, answer == 4])
        views: Floats = (
            shares / shares.sum(axis=1, keepdims=True).clip(1e-6) @ self._teachers([p.text for p in passages])
        )
        return views


def adapted(
    pupil: Pupil,
    people: Sequence[Interview],
    syllabus: Syllabus,
    teachers: Teachers,
    tokenize: Tokenizer,
    seed: int,
) -> Pupil:
    """A copy of `pupil` that has learned from `people`, and keeps revising the written text."""
    judge = Judge(people, syllabus, teachers)
    answers = _judged([lesson for person in people for lesson in _answers(person)], judge, OWN_SCORE_SHARE)
    pieces = _judged([lesson for person in people for lesson in _pieces(person)], judge, 0.0)
    typed = _judged(
        [lesson for lesson in syllabus.lines if lesson.topic in (*_TOPICS, "general")], judge, 0.4
    )

    def draw(rng: random.Random) -> list[Lesson]:
        own = answers + rng.sample(pieces, len(pieces) // 2) + rng.sample(typed, len(typed) // 2)
        asked = [replace(lesson, question=_question(lesson, syllabus, rng)) for lesson in own]
        revision = [lesson for lesson in syllabus.draw(rng) if rng.random() < REPLAY_SHARE]
        idle = syllabus.background(IDLE_TALK, rng) + syllabus.background(0, rng)  # the visits, twice
        return some_spoken(asked + idle, rng) + revision

    pupil = copy.deepcopy(pupil)
    teach(pupil, draw, teachers, tokenize, EPOCHS, RATE, seed)
    return pupil


def _judged(lessons: list[Lesson], judge: Judge, own_share: float) -> list[Lesson]:
    """Blend each lesson's own score with the judge's."""
    judged = judge([lesson.answer for lesson in lessons]).tolist()
    return [
        replace(lesson, score=own_share * (lesson.score or 0) + (1 - own_share) * score, gist=lesson.answer)
        for lesson, score in zip(lessons, judged, strict=True)
    ]


def _answers(person: Interview) -> Iterator[Lesson]:
    for passage in passages_of(person.turns):
        topic = _TOPICS[passage.exchange.index % 2]
        relevant = None if passage.first or topic == "worry" else 1.0  # the others may wander
        yield Lesson(
            passage.question, passage.text, person.phq, relevant, topic=topic, emphasis=emphasis_of(topic)
        )


def _pieces(person: Interview) -> Iterator[Lesson]:
    """Sentences and stretches of each answer: the same in every fold, so the teachers read them once."""
    rng = random.Random(person.id)
    for index, answer in enumerate(turn.text for turn in person.turns if turn.role == "participant"):
        words, topic = words_in(answer), _TOPICS[index % 2]
        pieces = [words_in(sentence)[:MAX_WORDS] for sentence in re.split(r"[.!?]", answer)]
        for _ in range(_WINDOWS_AN_ANSWER if len(words) > 20 else 2):
            size = min(max(round(len(words) * rng.uniform(0.3, 0.8)), 1), MAX_WORDS)
            start = rng.randint(0, max(len(words) - size, 0))
            pieces.append(words[start : start + size])
        for text in sorted({plain(piece) for piece in pieces if len(piece) > 1} - {""}):
            yield Lesson("", text, topic=topic, emphasis=emphasis_of(topic))


def _question(lesson: Lesson, syllabus: Syllabus, rng: random.Random) -> str:
    """The corpus has six prompts; a model must not come to depend on them."""
    if not keeps_question(lesson, rng):
        return ""
    if lesson.question and (rng.random() < 0.6 or lesson.harm is not None):
        return lesson.question
    return rng.choice(
        ["", plain(words_in(rng.choice(syllabus.prompts.get(lesson.topic or "", syllabus.prompts["any"]))))]
    )
