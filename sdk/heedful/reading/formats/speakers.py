"""Which of the lines that look labelled really begin a turn.

"Note: I sleep badly" and "Robin: I sleep badly" look alike, so the whole file decides: its usual shape of
label, who recurs, and whether the line stands where this file's turns begin.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import inf

from heedful.reading import cues
from heedful.reading.formats.lines import Line
from heedful.reading.labels import RELATIONS, is_standard, kind_of, mistyped_role
from heedful.reading.names import has_function_word, heading_share, is_capitalised, is_unfinished
from heedful.reading.utterance import Doubtful
from heedful_runtime.patterns import pattern

_NO_NAMES_ENDING = pattern(r"(?:.{3}ally|..[etsdk]ly|.{4}[^r]ly|tions?|ments?|ness|.{4}ings?)$")
_ABOUT_THE_PARTICIPANT = ("He ", "She ", "He'", "She'", "He’", "She’", "His ", "Her ")
_LOWER_CASE_WORD = pattern(r"\b[a-z]{2,20}\b")


def _mostly(facts: Sequence[bool]) -> bool:
    return sum(facts) >= 0.8 * len(facts)


def _is_role(key: str) -> bool:
    return is_standard(key) or key in RELATIONS


def _could_be_speaker(shape: str, key: str, uses: int) -> bool:
    if kind_of(key) == "machine":
        return True
    is_stamped = shape.startswith("stamped") and "narrow" not in shape
    if share := heading_share(key):
        return (uses > 1 and share < 1) or (uses > 2 and is_stamped)
    is_number = key.replace(" ", "").isdigit() and shape.endswith(("bare", "dash"))
    is_sound = shape.endswith("bracket") and key.endswith(("ing", "ter", "ble", "music", "pause"))
    return is_standard(key) or not (is_number or (is_sound and " " not in key))


class _Habits:
    """How this file writes its labels."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._uses = Counter(line.key for line in lines)
        uses = Counter((line.shape, line.key) for line in lines if line.key)
        uses = Counter(
            {(s, key): n for (s, key), n in uses.items() if _could_be_speaker(s, key, self._uses[key])}
        )
        weights: Counter[str] = Counter()
        for (shape, key), count in uses.items():
            weight = 20 * count if count > 1 or is_standard(key) else shape != "bare"
            weights[shape] += weight // 2 if shape == "bare" else weight
        self.shape = max(weights, key=weights.__getitem__, default="")
        self.counts = Counter({key: count for (shape, key), count in uses.items() if shape == self.shape})
        ranked = sorted(self.counts, key=lambda key: (self.counts[key], is_standard(key)), reverse=True)
        self.main = {key for key in ranked[:2] if self.counts[key] > 1 or is_standard(key)}
        self.main |= {key for key in ranked if self.counts[key] > 1 and is_standard(key)}
        usual = [line for line in lines if line.key in self.main and line.shape == self.shape]
        self.is_spaced = bool(usual) and _mostly([line.opens for line in usual])
        self.is_capitalised = _mostly([not line.label[0].islower() for line in usual])
        self.is_upper = bool(usual) and _mostly(
            [line.label.isupper() and len(line.key) > 2 for line in usual]
        )
        self.starts_with_capitals = _mostly([not line.said[:1].islower() for line in usual])
        self.is_punctuated = sum(cues.ends_sentence(line.text) for line in lines) * 2 > len(usual)

    @cached_property
    def ordinary_words(self) -> set[str]:
        said = " ".join(line.said if line.key else line.text for line in self._lines)
        return set(_LOWER_CASE_WORD.findall(said)) if self.is_capitalised else set()

    @cached_property
    def width(self) -> float:
        """Where the lines were wrapped, if they were."""
        broken = [
            len(line.text)
            for line, below in pairwise(self._lines)
            if " " in line.said or not (line.key or line.stamp)
            if not (below.key or below.opens or cues.ends_sentence(line.text))
        ]
        return sorted(broken)[len(broken) // 2] if broken else inf

    def _continues(self, previous: Line, line: Line) -> bool:
        """Whether a sentence runs on into this line. It may be cut off, or lack its full stop."""
        if line.opens or not self.is_punctuated or cues.ends_sentence(previous.text):
            return False
        if line.label[0].islower() or not line.said[:1].isupper() or is_unfinished(previous.text):
            return True
        is_wrapped = len(previous.text) + len(line.label) > 0.8 * self.width
        return is_wrapped and not previous.text.endswith(("-", "–", "—"))

    def begins_turn(self, line: Line, previous: Line | None) -> bool:
        if line.key in self.main and line.shape == self.shape and not line.label[0].islower():
            return True
        is_midway = previous is not None and self._continues(previous, line)
        is_stamped = line.shape.startswith("stamped")
        if line.key in self.main:
            if line.shape != self.shape:
                is_plain = line.shape.endswith("colon") or (is_stamped and not line.said)
                return is_plain or (
                    is_standard(line.key) and not is_midway and line.shape not in ("bare", "said")
                )
            return is_stamped or not (is_midway and self.is_spaced and self.is_capitalised)
        if not _could_be_speaker(line.shape, line.key, self._uses[line.key]) or (
            has_function_word(line.label) and not kind_of(line.key)
        ):
            return False
        if kind_of(line.key) == "machine" and line.shape.endswith(("colon", "bracket")):
            return not is_midway or not line.label[0].islower()
        if line.shape != self.shape:
            return line.shape == "colon" and line.opens and is_standard(line.key) and self.shape != "stamped"
        if is_stamped and "narrow" not in line.shape and line.shape != "stamped bare":
            return len(line.label.split()) < 3 or is_capitalised(line.label) or _is_role(line.key)
        return not is_midway and self._is_newcomer(line)

    def is_sure(self, line: Line) -> bool:
        if self.shape == "bare" and not _is_role(line.key) and not self.main.isdisjoint(self.ordinary_words):
            return False  # perhaps a poem or a list, with "Tired" on a line of its own
        if self.counts[line.key] > 1 or _is_role(line.key) or "stamped" in line.shape:
            return True
        return (" " in line.key and line.label.istitle()) or bool(mistyped_role(line.key, self.main))

    def _is_newcomer(self, line: Line) -> bool:
        if (self.is_capitalised and line.label[0].islower()) or (self.is_upper and not line.label.isupper()):
            return False
        if _is_role(line.key):
            return True
        words = line.key.split()
        if len(words) > 1:
            is_named = is_capitalised(line.label) if self.is_capitalised else self.counts[line.key] > 1
            return is_named or not RELATIONS.isdisjoint(words)
        if line.key in self.ordinary_words or _NO_NAMES_ENDING.search(line.key):
            return self.counts[line.key] > 2 or line.said.startswith(_ABOUT_THE_PARTICIPANT)  # Will, Hope
        if self.starts_with_capitals and line.said[:1].islower():
            return False
        if line.shape == "bare":
            return self.is_spaced and line.opens
        return line.opens or not self.is_spaced or self.counts[line.key] > 1


def find_speakers(lines: Sequence[Line]) -> list[str | None]:
    """The speaker that each line names, if any."""
    habits = _Habits(lines)
    speakers: list[str | None] = []
    previous = None
    for line in lines:
        # The line under a bare name is speech, even if it is one capitalised word.
        is_awaited = bool(previous and speakers[-1] and not previous.said and line.key not in habits.main)
        if not line.key or (is_awaited and line.shape == "bare") or not habits.begins_turn(line, previous):
            speakers.append(None)
        else:
            speakers.append(line.label if habits.is_sure(line) else Doubtful(line.label))
        previous = line
    return speakers
