"""Draws an epoch of lessons from the written text and the public corpora, varied afresh each time."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from heedful_export.zoo.corpora import Corpora
from heedful_export.zoo.lesson import Lesson
from heedful_export.zoo.replies import confirmations, crossed
from heedful_export.zoo.written import Line, Written
from heedful_runtime.passages import MAX_WORDS, passages_of
from heedful_runtime.transcript import Interview
from heedful_runtime.words import plain, words_in

# Illness causes these too, so alone they count for less and never open the topic gate.
_BODILY = {"sleep", "energy", "appetite"}
_BODILY_RELEVANCE, _BODILY_REPLY_RELEVANCE = 0.6, 0.4
_PSYCHIATRIC = re.compile(
    r"depress|suicid|anxi|mood|psych|bipolar|kill|hopeless|overdos|panic|\bsad|stress", re.I
)
_UNPLEASANT = {"afraid", "angry", "anxious", "ashamed", "disgusted", "frustrated", "sad"}
_DISCOURSE = ("like", "you know", "i mean", "sort of", "kind of", "well", "so", "yeah", "basically", "just")
_STANDS_ALONE = 14


class Syllabus:
    def __init__(self, written: Written, corpora: Corpora) -> None:
        self._written = written
        self.prompts = written.prompts
        self.lines = [lesson for line in written.all_lines for lesson in lessons_of(line)]
        self._visits = _irrelevant(corpora.training_visits)
        self._other = _irrelevant(
            [talk for talk in corpora.other_talk if not any(_PSYCHIATRIC.search(t.text) for t in talk.turns)]
        )
        self._journals = [lesson for entry in corpora.journals for lesson in _journal(entry)]
        self._asides = [
            lesson.answer
            for lesson in self._other + self._journals[::3] + self.lines
            if not lesson.harm and (lesson.relevant == 0 or lesson.score == 3) and 3 < _length(lesson) < 30
        ]
        self._neutral = [lesson.answer for lesson in self._other if 3 < _length(lesson) < 30]
        self._lead_ins = [lesson.question for lesson in self._other if lesson.question]
        self._generic = [_plain(prompt) for prompt in written.prompts["any"]]
        self._relevant = [
            lesson for lesson in self.lines if lesson.score is not None and 4 < _length(lesson) < 26
        ]
        self._harmless = [lesson for lesson in self._relevant if lesson.harm == 0 and not lesson.near_miss]
        self._about_harm = [lesson for lesson in self.lines if lesson.harm or lesson.near_miss]

    def draw(self, rng: random.Random) -> list[Lesson]:
        size = len(self.lines)
        lessons = [self._varied(lesson, rng) for lesson in self.lines]
        lessons += [self._varied(lesson, rng) for lesson in self.lines if lesson.harm and rng.random() < 0.5]
        lessons += [self._joined(rng.choice(self._relevant), rng) for _ in range(size // 10)]
        lessons += [self._joined(lesson, rng) for lesson in rng.choices(self._about_harm, k=size // 8)]
        replies = crossed(self._written, size // 3, rng) + crossed(self._written, size // 20, rng, {"harm"})
        lessons += [
            self._reply(line, rng) for line in replies + confirmations(self._written, size // 100, rng)
        ]
        background = (
            self._visits + rng.choices(self._other, k=size // 6) + rng.choices(self._journals, k=size // 20)
        )
        lessons += [
            lesson if keeps_question(lesson, rng) else replace(lesson, question="") for lesson in background
        ]
        return [spoken(lesson, rng) if rng.random() < 0.3 else lesson for lesson in lessons]

    def languages(self, rng: random.Random) -> list[Lesson]:
        """Other languages and odd English, after a question in either language or none."""
        rows = self._written.languages
        return [
            Lesson(
                rng.choice(
                    ["", _plain(rng.choice(rows)[1]), rng.choice(self._generic), rng.choice(self._lead_ins)]
                ),
                _plain(text),
                foreign=language != "en",
            )
            for language, text in rows
        ]

    def _varied(self, lesson: Lesson, rng: random.Random) -> Lesson:
        """Change the question, or set the answer amid other talk."""
        about_harm = lesson.harm or lesson.near_miss
        stands_alone = not lesson.question or (_length(lesson) >= _STANDS_ALONE and not about_harm)
        if not lesson.question and rng.random() < 0.4:
            lesson = replace(lesson, question=rng.choice(rng.choice([self._generic, self._lead_ins])))
        elif stands_alone and not keeps_question(lesson, rng):
            lesson = replace(lesson, question="")
        aside = rng.choice(self._asides if lesson.harm else self._neutral)
        if (
            rng.random() < (0.4 if about_harm else 0.2)
            and _length(lesson) + len(aside.split()) <= MAX_WORDS + 8
        ):
            before = stands_alone and rng.random() < 0.5
            answer = f"{aside} {lesson.answer}" if before else f"{lesson.answer} {aside}"
            return replace(lesson, answer=answer, gist=None)
        return lesson

    def _joined(self, lesson: Lesson, rng: random.Random) -> Lesson:
        """Several statements in one breath, mostly in a like mood. The worst counts for more."""
        parts, mood = [lesson], rng.uniform(0, 20) if lesson.score is None else lesson.score
        for _ in range(rng.randint(1, 3)):
            other = min(rng.choices(self._harmless, k=3), key=lambda line: abs((line.score or 0) - mood))
            if sum(map(_length, [*parts, other])) <= MAX_WORDS + 8:
                parts.insert(rng.randint(bool(lesson.question), len(parts)), other)
        scores = [part.score for part in parts if part.score is not None]
        return Lesson(
            parts[0].question if parts[0] is lesson else "",
            " ".join(part.answer for part in parts),
            score=0.7 * sum(scores) / len(scores) + 0.3 * max(scores) if scores else None,
            relevant=max(part.relevant or 0 for part in parts),
            harm=lesson.harm,
            near_miss=lesson.near_miss,
        )

    def _reply(self, line: Line, rng: random.Random) -> Lesson:
        """A short reply, perhaps after a longer prompt, perhaps running on into other talk."""
        question, answer = _plain(line.question), _plain(line.answer)
        if rng.random() < 0.15:
            question = f"{rng.choice(self._lead_ins)} {question}"
        if answer and rng.random() < (0.12 if line.harm == "." else 0.3):
            answer = f"{answer} {rng.choice(self._neutral)}"
        return _labelled(line, question, answer, _BODILY_REPLY_RELEVANCE)


def lessons_of(line: Line) -> Iterator[Lesson]:
    passages = passages_of(line.turns)
    for passage in passages:
        lesson = replace(
            _labelled(line, passage.question, passage.text, _BODILY_RELEVANCE), gist=passage.text
        )
        yield replace(lesson, harm=None, near_miss=True) if lesson.harm and len(passages) > 1 else lesson


def _labelled(line: Line, question: str, answer: str, bodily_relevance: float) -> Lesson:
    relevant = 0.0 if line.score is None else bodily_relevance if line.topic in _BODILY else 1.0
    emphasis = None if line.score is None else emphasis_of(line.topic)
    harm, near_miss = float(line.harm == "!"), line.harm == "n"
    return Lesson(
        question, answer, line.score, relevant, harm, near_miss, line.topic or "-", emphasis=emphasis
    )


def emphasis_of(topic: str | None) -> float:
    """Worry goes with depression but is not one of its symptoms, so it counts for less."""
    return 0.35 if topic == "worry" else 0.9


def _irrelevant(interviews: Sequence[Interview]) -> list[Lesson]:
    return [
        Lesson(passage.question, passage.text, relevant=0.0, harm=0.0, topic="-", gist=passage.text)
        for interview in interviews
        for passage in passages_of(interview.turns)
    ]


def _journal(entry: Interview) -> list[Lesson]:
    """A day's ups and downs: the writer's own emotions, read as well or mildly low."""
    emotions = set(entry.meta["emotions"])
    score = 8.0 if emotions <= _UNPLEASANT else 6.0 if emotions & _UNPLEASANT else 3.0
    return [
        Lesson("", passage.text, score, harm=0.0, gist=passage.text) for passage in passages_of(entry.turns)
    ]


def keeps_question(lesson: Lesson, rng: random.Random) -> bool:
    """At scoring time, only the safety screen reads a long answer with its question."""
    return rng.random() < (0.75 if _length(lesson) < 22 else 0.15)


def spoken(lesson: Lesson, rng: random.Random) -> Lesson:
    words = []
    for word in lesson.answer.split():
        words.append(word)
        if rng.random() < 0.07:
            words.append(rng.choice((*_DISCOURSE, word, word)))
    return replace(lesson, answer=" ".join(words))


def _length(lesson: Lesson) -> int:
    return len(lesson.answer.split())


def _plain(text: str) -> str:
    return plain(words_in(text))
