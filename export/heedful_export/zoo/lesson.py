"""One passage to learn from. A label of None teaches nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from heedful_runtime.encoder import Reading
from heedful_runtime.scout import QUESTION_TOKENS
from heedful_runtime.tokens import Tokenizer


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


def tokenized(lessons: Sequence[Lesson], tokenize: Tokenizer) -> list[Reading]:
    return [
        Reading(tokenize(lesson.question)[-QUESTION_TOKENS:], tokenize(lesson.answer)) for lesson in lessons
    ]
