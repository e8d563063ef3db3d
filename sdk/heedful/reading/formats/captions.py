"""WebVTT, SubRip and SubViewer: a line of times, then the caption."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from heedful.reading.formats.lines import parse_line
from heedful.reading.formats.text import read_lines
from heedful.reading.layouts import CUE_TIMES
from heedful.reading.repeats import without_repeats
from heedful.reading.utterance import Options, Utterance, seconds
from heedful_runtime.patterns import pattern

_NOT_A_CUE = pattern(r"\n[ \t]{0,80}\n[ \t]{0,80}(?:NOTE|STYLE|REGION|WEBVTT)(?!\S).*+(?:\n[ \t]*+\S.*+)*+")
_IDENTIFIER = pattern(r"\d+|[\w-]{8,80}/[\d-]{1,20}|[\da-f-]{32,40}")
_VOICE = pattern(r"<v(?:\.[\w.-]{1,40})?[ \t]([^<>]{1,120})>", re.I)
_STYLING = pattern(r"</?(?:[cibuv]|font|lang|ruby|rt)\b[^<>]{0,80}>|<[\d:.]{5,12}>|\{\\[^{}]{1,40}\}", re.I)


class _Cue(NamedTuple):
    lines: list[str]
    start: float | None
    end: float | None


def read_captions(text: str, options: Options) -> list[Utterance]:
    cues = _unrolled(list(_cues(text)))
    if _VOICE.search(text):
        return without_repeats([utterance for cue in cues for utterance in _voices(cue)])
    lines = [
        parse_line(line, index == 0, cue.start, cue.end)
        for cue in cues
        for index, line in enumerate(filter(None, map(_unstyled, cue.lines)))
    ]
    return without_repeats(read_lines(lines, options))


def _cues(text: str) -> Iterator[_Cue]:
    parts = CUE_TIMES.split(text)
    for index in range(1, len(parts), 3):
        start, end, payload = parts[index : index + 3]
        if index + 3 < len(parts):
            payload = _without_next_identifier(payload)
        lines = [line.strip() for line in _NOT_A_CUE.sub("", payload).split("\n")]
        yield _Cue(list(filter(None, lines)), seconds(start), seconds(end))


def _without_next_identifier(payload: str) -> str:
    """The line above a cue's times may name that cue. A caption that is only a number stays."""
    before, _, last = payload.rstrip().rpartition("\n")
    is_set_apart = "\n" in before[len(before.rstrip()) :]
    is_just_above = payload.count("\n", len(before) + 1) == 1
    signs = [is_set_apart, is_just_above, bool(before.strip())]
    return before if sum(signs) >= (2 if _IDENTIFIER.fullmatch(last.strip()) else 3) else payload


def _unstyled(line: str) -> str:
    return _STYLING.sub("", line).strip()


def _unrolled(cues: list[_Cue]) -> list[_Cue]:
    """Roll-up captions show the last lines of one cue again at the top of the next."""
    shown = [[_unstyled(line) for line in cue.lines] for cue in cues]
    repeated = [
        next((count for count in (3, 2, 1) if len(last) >= count and last[-count:] == this[:count]), 0)
        for last, this in pairwise(shown)
    ]
    rolls = sum(0 < count < len(lines) for count, lines in zip(repeated, shown[1:], strict=True))
    if rolls < max(2, len(cues) / 4):
        return cues
    return [
        cue._replace(
            lines=[tag[0] for tag in _VOICE.finditer(" ".join(cue.lines[:count]))] + cue.lines[count:]
        )
        for cue, count in zip(cues, [0, *repeated], strict=True)
    ]


def _voices(cue: _Cue) -> Iterator[Utterance]:
    unnamed, *spans = _VOICE.split(" ".join(cue.lines))
    for speaker, text in [(None, unnamed), *zip(spans[::2], spans[1::2], strict=True)]:
        if text := _unstyled(text):
            yield Utterance(speaker and html.unescape(speaker).strip(), text, cue.start, cue.end)
