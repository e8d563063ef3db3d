"""Only what several people said may be stored or shown, so that it points to none of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

LEAST_PEOPLE = 5


def common_words(texts: Sequence[Sequence[str]], people: Sequence[str]) -> list[str]:
    """The words that at least five people's texts hold, the most widely used first."""
    used: dict[str, set[str]] = defaultdict(set)
    for own, person in zip(texts, people, strict=True):
        used[person].update(word for text in set(own) for word in text.split())
    users = Counter(word for words in used.values() for word in words)
    return sorted(
        (word for word in users if users[word] >= LEAST_PEOPLE), key=lambda word: (-users[word], word)
    )
