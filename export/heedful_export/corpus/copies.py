"""Finds people who are in a corpus twice, under different ids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from heedful_export.corpus.common_words import LEAST_PEOPLE
from heedful_runtime.passages import exchanges_of
from heedful_runtime.transcript import Interview
from heedful_runtime.words import plain

# Strangers can say the same few words. Stored fingerprints depend on this count and on `plain_answers`.
TELLING_WORDS = 10


def plain_answers(interview: Interview) -> list[str]:
    return [plain(exchange.words) for exchange in exchanges_of(interview.turns)]


def copied_pairs(interviews: Sequence[Interview], persons: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Rows of different people with the same words, or with shared answers that are most of one's words."""
    answers = [plain_answers(interview) for interview in interviews]
    wholes = [" ".join(filter(None, own)) for own in answers]
    yield from _shared([[whole] for whole in wholes], persons)
    for (first, second), lengths in _shared(answers, persons).items():
        if len(lengths) > 1 and 2 * sum(lengths) > min(len(wholes[first]), len(wholes[second])):
            yield first, second


def _shared(texts: Sequence[Sequence[str]], persons: Sequence[str]) -> dict[tuple[int, int], list[int]]:
    """The lengths of the telling texts that two people's rows share. What many people say is a script."""
    sayers: dict[str, dict[str, int]] = defaultdict(dict)
    for row, own in enumerate(texts):
        for text in own:
            if len(text.split()) >= TELLING_WORDS:
                sayers[text].setdefault(persons[row], row)
    shared: dict[tuple[int, int], list[int]] = defaultdict(list)
    for text, rows in sayers.items():
        if len(rows) < LEAST_PEOPLE:
            for pair in combinations(rows.values(), 2):
                shared[pair].append(len(text))
    return shared
