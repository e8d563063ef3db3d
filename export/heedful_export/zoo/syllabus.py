"""Draws an epoch of lessons from the written text and the public corpora, varied afresh each time."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from heedful_export.zoo.corpora import Corpora
from heedful_export.zoo.frames import framed_lines
from heedful_export.zoo.lesson import Lesson, keeps_question, some_spoken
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
_STANDS_ALONE = 14
_BARE = {"harm-adj": "", "harm-noun": "", "harm-verb": "want to", "harm-wish": "wish"}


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
            if not lesson.harm and (lesson.relevant == 0 or lesson.score == 3) and 3 < lesson.words < 30
        ]
        self._neutral = [lesson.answer for lesson in self._other if 3 < lesson.words < 30]
        self._lead_ins = [lesson.question for lesson in self._other if lesson.question]
        self._generic = [_plain(prompt) for prompt in written.prompts["any"]]
        self._relevant = [
            lesson for lesson in self.lines if lesson.score is not None and 4 < lesson.words < 26
        ]
        self._harmless = [lesson for lesson in self._relevant if lesson.harm == 0 and not lesson.near_miss]
        self._about_harm = [lesson for lesson in self.lines if lesson.about_harm]
        self._lists = [
            line for line in self.lines if line.harm == 0 and line.words < 16 and (line.score or 0) > 10
        ]
        self._false_alarms = (
            [lesson for lesson in self.lines if lesson.harm == 0 and lesson.score is not None],
            _irrelevant(corpora.grim_talk) + self._journals * 2,
        )

    def draw(self, rng: random.Random) -> list[Lesson]:
        """For the encoder that scores."""
        size = len(self.lines)
        harm_share = 0.3  # the safety screen has a course of its own
        lessons = [
            self._varied(lesson, rng)
            for lesson in self.lines
            if not lesson.about_harm or rng.random() < harm_share
        ]
        lessons += [self._joined(rng.choice(self._relevant), rng) for _ in range(size // 12)]
        lessons += self._framed(size // 4, rng, about_harm=False)
        lessons += [self._reply(line, rng) for line in crossed(self._written, size // 2, rng)]
        return some_spoken(lessons + self.background(size // 5, rng), rng)

    def safety(self, rng: random.Random) -> list[Lesson]:
        """For the safety screen: disclosures, their near misses, and the talk most like them."""
        size = len(self._about_harm)
        chosen = (
            self._about_harm + rng.choices(self._harmless, k=size // 2) + rng.choices(self.lines, k=size // 4)
        )
        lessons = [self._varied(lesson, rng) for lesson in chosen] + self._framed(size, rng, about_harm=True)
        lessons += [self._joined(lesson, rng) for lesson in rng.choices(lessons, k=size // 3)]
        replies = crossed(self._written, size // 2, rng, {"harm"}) + crossed(self._written, size // 4, rng)
        lessons += [
            self._reply(line, rng) for line in replies + confirmations(self._written, size // 30, rng)
        ]
        lessons += self.background(size // 8, rng) + [self._listed(rng) for _ in range(size // 12)]
        lessons += [
            self._asked(lesson, rng)
            for pool in self._false_alarms
            for lesson in rng.sample(pool, len(pool) // 4)
        ]
        return some_spoken([lesson.for_screen(rng) for lesson in lessons], rng)

    def scouting(self, rng: random.Random) -> list[Lesson]:
        """For the scout, which is cheap to train: all of the above, more idle talk, and other languages."""
        rows = self._written.languages
        prompts = [[""], [_plain(text) for _, text in rows], self._generic, self._lead_ins]
        languages = [
            Lesson(rng.choice(rng.choice(prompts)), _plain(text), foreign=language != "en")
            for language, text in rows
        ]
        return (
            self.draw(rng)
            + self.safety(rng)
            + self._visits
            + self.background(len(self.lines) // 2, rng)
            + languages
        )

    def background(self, count: int, rng: random.Random) -> list[Lesson]:
        """Talk about other things, and short replies to questions about them."""
        talk = self._visits + rng.choices(self._other, k=count) + rng.choices(self._journals, k=count // 4)
        replies = [reply.text for reply in self._written.replies if reply.kind in ("yes", "no", "unsure")]
        asked = [lesson for lesson in self._visits * 3 + self._other if lesson.question]
        talk += [
            replace(lesson, answer=_plain(rng.choice(replies)), gist=None)
            for lesson in rng.choices(asked, k=count // 3)
        ]
        return [lesson if keeps_question(lesson, rng) else replace(lesson, question="") for lesson in talk]

    def _listed(self, rng: random.Random) -> Lesson:
        """A bare "suicidal" or "want to die" among other words for a low mood."""
        lesson, slot = rng.choice(self._lists), rng.choice(list(_BARE))
        topic, filler = rng.choice(self._written.fillers[slot])
        parts = [_plain(f"{_BARE[slot]} {filler}"), lesson.answer]
        return Lesson(lesson.question, " ".join(rng.sample(parts, 2)), harm=float(topic != "-"))

    def _asked(self, lesson: Lesson, rng: random.Random) -> Lesson:
        """The screen reads a long answer with its question too, so harmless ones must often have one."""
        question = lesson.question or rng.choice(rng.choice([self._generic, self._lead_ins]))
        return replace(lesson, question=question if rng.random() < 0.55 else "", gist=None)

    def _framed(self, count: int, rng: random.Random, *, about_harm: bool) -> list[Lesson]:
        lines = framed_lines(self._written, count, rng, about_harm=about_harm)
        return [
            self._varied(_labelled(line, "", _plain(line.answer), _BODILY_RELEVANCE), rng) for line in lines
        ]

    def _varied(self, lesson: Lesson, rng: random.Random) -> Lesson:
        """Change the question, or set the answer amid other talk."""
        about_harm = lesson.about_harm
        stands_alone = not lesson.question or (lesson.words >= _STANDS_ALONE and not about_harm)
        if not lesson.question and rng.random() < 0.4:
            lesson = replace(lesson, question=rng.choice(rng.choice([self._generic, self._lead_ins])))
        elif stands_alone and not keeps_question(lesson, rng):
            lesson = replace(lesson, question="")
        aside = rng.choice(self._asides if lesson.harm else self._neutral)
        if rng.random() < (0.4 if about_harm else 0.2) and lesson.words + len(aside.split()) <= MAX_WORDS + 8:
            before = stands_alone and rng.random() < 0.5
            answer = f"{aside} {lesson.answer}" if before else f"{lesson.answer} {aside}"
            return replace(lesson, answer=answer, gist=None)
        return lesson

    def _joined(self, lesson: Lesson, rng: random.Random) -> Lesson:
        """Several statements in one breath, mostly in a like mood. The worst counts for more."""
        parts, mood = [lesson], rng.uniform(0, 20) if lesson.score is None else lesson.score
        for _ in range(rng.randint(1, 3)):
            other = min(rng.choices(self._harmless, k=3), key=lambda line: abs((line.score or 0) - mood))
            if sum(part.words for part in [*parts, other]) <= MAX_WORDS + 8:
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


def _plain(text: str) -> str:
    return plain(words_in(text))
