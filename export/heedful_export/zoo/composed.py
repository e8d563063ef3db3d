"""Whole interviews put together from the written lines, so that heads learn from conversations too."""

import random

from heedful_export.zoo.replies import crossed
from heedful_export.zoo.written import Line, Talk, Written
from heedful_runtime.transcript import Interview


def written_interviews(written: Written, count: int, rng: random.Random) -> list[Interview]:
    """The written interviews that have a total, and `count` composed ones."""
    statements = [line for line in written.all_lines if line.score is not None]
    replies = [line for line in crossed(written, 4000, rng) if line.score is not None]
    asides = [line for line in written.all_lines if line.score is None]
    talks = [talk for talk in written.talks if talk.total is not None]
    for _ in range(count):
        level = rng.uniform(0, 19)
        sources = rng.choice([[statements], [statements, replies], [replies]])
        lines = [_near(level, rng.choice(sources), rng) for _ in range(rng.randint(2, 8))]
        total = sum(line.score or 0 for line in lines) / len(lines)
        lines += rng.choices(asides, k=rng.randint(0, 5))
        rng.shuffle(lines)
        talks.append(Talk(total, "composed", lines))
    return [talk.interview(f"written-{index}") for index, talk in enumerate(talks)]


def _near(level: float, lines: list[Line], rng: random.Random) -> Line:
    return min(rng.choices(lines, k=4), key=lambda line: abs((line.score or 0) - level))
