"""Sentence frames filled with symptom phrases. They teach negation, person and tense systematically."""

import random
import re

from heedful_export.zoo.written import Line, Written

_PRONOUNS = {
    "his": {"my": "his", "myself": "himself", "me": "him"},
    "her": {"my": "her", "myself": "herself", "me": "her"},
}
_GAP = re.compile(r"\{(his|her)?\}")


def framed_lines(written: Written, count: int, rng: random.Random, *, about_harm: bool) -> list[Line]:
    frames = [frame for frame in written.frames if frame.slot.startswith("harm") == about_harm]
    lines = []
    for frame in rng.choices(frames, k=count):
        topic, filler = rng.choice(written.fillers[frame.slot])
        answer = _filled(frame.text, filler)
        if topic == "-":  # the same frame around something harmless, so that the frame itself is no cue
            lines.append(Line(None, None, ".", "", answer))
        else:
            lines.append(Line(frame.score, None if frame.score is None else topic, frame.harm, "", answer))
    return lines


def _filled(frame: str, filler: str) -> str:
    def worded(gap: re.Match[str]) -> str:
        return " ".join(_PRONOUNS.get(gap[1], {}).get(word, word) for word in filler.split())

    return _GAP.sub(worded, frame)
