"""Which layout a text is in, as far as its start says. No reader is loaded to find out."""

import re
from typing import Literal

from heedful.reading import limits
from heedful_runtime.errors import InputError
from heedful_runtime.patterns import pattern

Layout = Literal["textgrid", "chat", "captions"]

JSON_START = pattern(r"""\s*+(?:\{\s*+(?:["'}]|$)|\[(?:\s*+\[)*+\s*+(?:\{\s*+["'}]|["\]]|$)|\[{9})""")
_TIME = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,:]\d{1,7})?"
CUE_TIMES = pattern(
    rf"^[ \t]{{0,20}}({_TIME})(?:[ \t]{{0,9}}[-–—]{{1,3}} ?(?:>|&gt;)[ \t]{{0,9}}|,(?=\d:\d\d:))({_TIME})"
    r"(?:[ \t]{1,9}\w{1,9}:\S{1,30}){0,9}[ \t]{0,20}$",
    re.M,
)
_CHAT = pattern(r"\A\s{0,99}@(?:UTF8|Begin|Font|PID|Languages|Participants)\b|^\*[A-Z\d]{3}:\t", re.I | re.M)
_TEXTGRID = pattern(r'\A\s{0,99}(?:File type ?= ?)?"ooTextFile', re.I)
_MARKS: tuple[tuple[re.Pattern[str], Layout], ...] = (
    (_TEXTGRID, "textgrid"),
    (_CHAT, "chat"),
    (CUE_TIMES, "captions"),
    (pattern(r"\A\s{0,99}WEBVTT"), "captions"),
)
_UNSUPPORTED = pattern(r"\s{0,99}(?:%PDF-|\{\\rtf|<\?xml|<!doctype|<html|\[Script Info\])", re.I)
_CONTROL = pattern("[\x00-\x08\x0e-\x14\x16-\x19\ufffd]")
_FENCE_OR_COMMENTS = pattern(r"\s{0,99}(?:(?:```\w{0,9}|//.{0,300})[ \t]{0,9}\n){1,9}")
_FENCE = pattern(r"\s{0,99}```\w{0,9}[ \t]{0,9}\n")
SNIFFED = 4000


def marked_layout(text: str) -> Layout | None:
    """A layout that marks itself, as plain text and tables do not."""
    head = text[:SNIFFED]
    if _UNSUPPORTED.match(head) or len(_CONTROL.findall(head)) > max(2, len(head) / 50):
        raise InputError(
            "This is not a transcript in a layout that Heedful reads: it looks like audio, an image, a PDF, "
            "markup or other binary data. Export it as text, CSV, JSON, captions or .docx."
        )
    return next((layout for mark, layout in _MARKS if mark.search(head)), None)


def with_line_feeds(text: str) -> str:
    limits.check(len(text), limits.MAX_BYTES, "characters")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    limits.check(text.count("\n"), limits.MAX_LINES, "lines")
    return text


def unwrapped(text: str) -> str:
    """Without a Markdown fence around it or, if it is JSON, comments above it."""
    opening = _FENCE_OR_COMMENTS.match(text)
    if opening and not JSON_START.match(text, opening.end()):
        opening = _FENCE.match(text)
    if opening:
        return text[opening.end() :].rstrip().removesuffix("```")
    return text
