"""One passage to learn from. A label of None teaches nothing."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from heedful_runtime.encoder import Reading
from heedful_runtime.token_row import QUESTION_TOKENS
from heedful_runtime.tokens import Tokenizer

_ESSENTIAL = re.compile(r"^(i|no|not|never)$|n't|self|suicid|kill|die|dead")
_DISCOURSE = ("like", "you know", "i mean", "sort of", "kind of", "well", "so", "yeah", "basically", "just")


@dataclass(frozen=True, slots=True)
class Lesson:
    """Texts are in their plain spelling. `gist` is the text whose teacher's vector should be imitated."""

    question: str
    answer: str
    score: float | None = None
    relevant: float | None = None
    harm: float | None = None
    near_miss: bool = False
    topic: str | None = None
    foreign: bool = False
    emphasis: float | None = None
    gist: str | None = None

    @property
    def words(self) -> int:
        return len(self.answer.split())

    @property
    def about_harm(self) -> bool:
        return bool(self.harm) or self.near_miss

    def for_screen(self, rng: random.Random) -> "Lesson":
        """Only what the safety screen learns, with a word missing here and there so that none is a crutch."""
        kept = [
            w for w in self.answer.split() if self.words < 8 or _ESSENTIAL.search(w) or rng.random() > 0.04
        ]
        return Lesson(self.question, " ".join(kept), harm=self.harm, near_miss=self.near_miss, gist=self.gist)


def keeps_question(lesson: Lesson, rng: random.Random) -> bool:
    """At scoring time, only the safety screen reads a long answer with its question."""
    return rng.random() < (0.75 if lesson.words < 22 else 0.15)


def some_spoken(lessons: Sequence[Lesson], rng: random.Random) -> list[Lesson]:
    """Give some of them the repeats and discourse markers of speech."""

    def spoken(word: str) -> str:
        return f"{word} {rng.choice((*_DISCOURSE, word, word))}" if rng.random() < 0.07 else word

    return [
        replace(lesson, answer=" ".join(map(spoken, lesson.answer.split()))) if rng.random() < 0.3 else lesson
        for lesson in lessons
    ]


def tokenized(lessons: Sequence[Lesson], tokenize: Tokenizer) -> list[Reading]:
    return [
        Reading(tokenize(lesson.question)[-QUESTION_TOKENS:], tokenize(lesson.answer)) for lesson in lessons
    ]
