"""The first stage: the narrowed student learns to imitate the teacher on everyday text."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch

from heedful_export.zoo.corpora import Corpora
from heedful_export.zoo.distil import Pupil, teach
from heedful_export.zoo.lesson import Lesson, tokenized
from heedful_export.zoo.narrowing import from_minilm, narrowed
from heedful_export.zoo.student import WIDE
from heedful_export.zoo.teacher import Teachers
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.passages import passages_of
from heedful_runtime.tokens import Tokenizer, TokenTable
from heedful_runtime.transcript import Interview

_EPOCHS = 5
_RATE = 4e-4


def general_pupil(
    spec: EncoderSpec, table: TokenTable, tokenize: Tokenizer, corpora: Corpora, teachers: Teachers, seed: int
) -> Pupil:
    lessons = _imitations(corpora.journals + corpora.other_talk)
    torch.manual_seed(seed)
    sample = tokenized(random.Random(seed).sample(lessons, min(len(lessons), 2000)), tokenize)
    pupil = Pupil(narrowed(from_minilm(spec, table), WIDE, sample))
    teach(pupil, lambda _: lessons, teachers, tokenize, _EPOCHS, _RATE, seed)
    return pupil


def teachers_of(corpora: Corpora, cache: Path) -> Teachers:
    return Teachers(cache, [lesson.answer for lesson in _imitations(corpora.journals)])


def _imitations(interviews: Sequence[Interview]) -> list[Lesson]:
    passages = [passage for interview in interviews for passage in passages_of(interview.turns)]
    texts = {p.text for p in passages} | {p.question for p in passages if len(p.question) < 150}
    return [Lesson("", text, gist=text) for text in sorted(texts) if text]
