"""Recognises the people whom a bundle was fitted on, without keeping their words or names."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from heedful_export.corpus import group_of, person_of
from heedful_export.corpus.copies import TELLING_WORDS, plain_answers
from heedful_runtime.manifest import Fingerprints
from heedful_runtime.transcript import Interview

# Stored bundles hold these hashes, so the keys below must never change.
_ANSWERS_TRIED = 40


def fingerprints_of(interviews: Iterable[Interview], onto: Fingerprints | None = None) -> Fingerprints:
    """Hash each interview's words, its group, and its two longest answers together. Ids play no part.

    `onto` holds earlier fingerprints to keep.
    """
    answered = [(interview, plain_answers(interview)) for interview in interviews]
    uses = Counter(answer for _, answers in answered for answer in set(answers))
    keys: set[str] = set()
    for interview, answers in answered:
        keys.update(_own_keys(interview, answers))
        keys.update(_pair_keys([answer for answer in answers if uses[answer] == 1], 2))
    onto = onto or Fingerprints()
    salt = onto.salt or _hash("", "\n".join(sorted(keys)))
    return Fingerprints(salt=salt, hashes=tuple(sorted({*onto.hashes, *(_hash(salt, k) for k in keys)})))


def seen_in(fingerprints: Fingerprints, interviews: Sequence[Interview]) -> list[bool]:
    """Whether each interview, or another of its group, is among the fingerprints."""
    hashes = frozenset(fingerprints.hashes)

    def matches(interview: Interview) -> bool:
        answers = plain_answers(interview)
        keys = (*_own_keys(interview, answers), *_pair_keys(answers, _ANSWERS_TRIED))
        return any(_hash(fingerprints.salt, key) in hashes for key in keys)

    seen = [bool(hashes) and matches(interview) for interview in interviews]
    people = {person_of(i) for i, found in zip(interviews, seen, strict=True) if found}
    return [person_of(interview) in people for interview in interviews]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _own_keys(interview: Interview, answers: list[str]) -> Iterator[str]:
    text = " ".join(answers)
    # Strangers can say the same few words, so those count only under the same id.
    yield f"words:{_letters(text)}" + ("" if len(text.split()) >= TELLING_WORDS else f":{interview.id}")
    if group := group_of(interview):
        yield f"group:{group}"


def _pair_keys(answers: list[str], most: int) -> Iterator[str]:
    """Two long answers identify an interview that was since cut, extended or edited elsewhere."""
    telling = {_letters(answer) for answer in answers if len(answer.split()) >= TELLING_WORDS}
    longest = sorted(telling, key=lambda answer: (-len(answer), answer))[:most]
    return (f"answers:{first}:{second}" for first, second in combinations(longest, 2))


def _hash(salt: str, key: str) -> str:
    return hashlib.sha256(f"{salt}\n{key}".encode(errors="replace")).hexdigest()[:16]
