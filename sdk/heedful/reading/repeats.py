"""Live captions repeat themselves: each may start with the end of the last, or with all of it."""

from heedful.reading.utterance import Utterance

_LONGEST_OVERLAP = 120
_PUNCTUATION = '.,?!…;:-"“”'


def _overlap(earlier: list[str], later: list[str]) -> int:
    if not later or later[0] not in earlier:
        return 0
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
    words = [[word.strip(_PUNCTUATION) for word in caption.text.lower().split()] for caption in captions]
    overlaps = {}
    speaker = None
    for index, caption in enumerate(captions):
        if index and caption.speaker in (None, speaker):
            overlaps[index] = _overlap(words[index - 1], words[index])
        speaker = caption.speaker or speaker
    signs = sum(
        size > 1
        and (words[index] != words[index - 1] or _is_redrawn(captions[index - 1], captions[index], size))
        for index, size in overlaps.items()
    )
    is_habit = signs >= max(3, len(overlaps) / 5)
    kept = list(captions)
    for index, size in overlaps.items():
        caption = captions[index]
        is_whole = size == len(words[index - 1])
        if size and (is_habit or (is_whole and _is_redrawn(captions[index - 1], caption, size))):
            kept[index] = caption._replace(text=" ".join(caption.text.split()[size:]))
    return kept
