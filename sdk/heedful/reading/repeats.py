"""Live captions repeat themselves: each may start with the end of the last, or with all of it."""

from heedful.reading.utterance import Utterance

_LONGEST_OVERLAP = 120
_PUNCTUATION = '.,?!…;:-"“”'


def _words(text: str) -> list[str]:
    return [word.strip(_PUNCTUATION) for word in text.split()]


def _overlap(earlier_text: str, later_text: str) -> int:
    """How many words at the start of one caption are the end of the one before."""
    if not later_text or later_text.partition(" ")[0].strip(_PUNCTUATION) not in earlier_text:
        return 0
    earlier, later = _words(earlier_text), _words(later_text)
    for start in range(max(0, len(earlier) - min(len(later), _LONGEST_OVERLAP)), len(earlier)):
        if earlier[start] == later[0] and earlier[start:] == later[: len(earlier) - start]:
            return len(earlier) - start
    return 0


def _is_redrawn(earlier: Utterance, later: Utterance, words: int) -> bool:
    """Whether a caption that holds all of the last one shows the same speech, not speech said again."""
    if earlier.start is None or later.start is None:
        return False
    if earlier.end is None:
        return later.start == earlier.start or (words > 3 and later.start - earlier.start <= 2)
    return later.start < earlier.end or (words > 3 and later.start - earlier.end < 1)


def without_repeats(captions: list[Utterance]) -> list[Utterance]:
    """People repeat themselves too, so only a file's habit or a caption's timing removes words."""
    texts = [caption.text.lower() for caption in captions]
    overlaps = {}
    speaker = None
    for index, caption in enumerate(captions):
        if index and caption.speaker in (None, speaker):
            overlaps[index] = _overlap(texts[index - 1], texts[index])
        speaker = caption.speaker or speaker
    signs = sum(
        size > 1
        and (
            _words(texts[index]) != _words(texts[index - 1])
            or _is_redrawn(captions[index - 1], captions[index], size)
        )
        for index, size in overlaps.items()
    )
    is_habit = signs >= max(3, len(overlaps) / 5)
    kept = list(captions)
    for index, size in overlaps.items():
        caption = captions[index]
        is_whole = size > 0 and size == len(texts[index - 1].split())
        if (size and is_habit) or (is_whole and _is_redrawn(captions[index - 1], caption, size)):
            kept[index] = caption._replace(text=" ".join(caption.text.split()[size:]))
    return kept
