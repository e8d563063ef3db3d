"""What is in a transcript but was not said."""

import re
import unicodedata

from heedful.reading import cues
from heedful_runtime.patterns import pattern
from heedful_runtime.words import SOUND, without_marks

_MARK = pattern(
    r"(?i)<((?:tool|function)_\w{1,12})>[^<]*+</\1>"
    r"|</?[a-z_][^<>]{0,60}(?<! )>|\[[^\[\]]{1,80}\]|\{[^{}]{1,30}\}"
    rf"|\*{{1,2}}{SOUND}\*{{1,2}}"
    r"|[(#]\d{1,2}:\d\d:\d\d(?:[.,-]\d{1,3})?[)#]|\((?:\.{1,3}|\d{1,2}\.\d)\)"
)
_OPENS_MARK = pattern(r"[<\[{(*#]")
_PLACEHOLDER = pattern(r"\b(?:xxx|scrubbed_entry)\b")
_SPELLED = pattern(r"\b[a-z](?:_[a-z]){1,9}\b")
_ENTITY = pattern(r"&(?:#\d{1,6}|#x[\da-fA-F]{1,5}|[a-z]{2,6});")
_COLOUR_CODE = pattern(r"\x1b\[[\d;]{0,20}m")
_INVISIBLE = pattern(
    "[\x00-\x08\x0e-\x14\x16-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
# UTF-8 punctuation that a spreadsheet opened as Windows-1252 and saved again.
_GARBLED = "’‘“–—…”"


def without_invisibles(text: str) -> str:
    """Text as it looks: without control characters, and with one spelling for spaces and accents."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", _COLOUR_CODE.sub("", text)).replace("\xa0", " ")
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _unless_spoken(mark: re.Match[str]) -> str:
    return mark[0] if not mark[1] and " " in mark[0] and cues.self_reference(mark[0]) > 0 else " "


def clean(text: str) -> str:
    text = without_invisibles(text).replace("\x15", " ")
    if "&" in text:
        from html import unescape

        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    if "â€" in text:
        for mark in _GARBLED:
            text = text.replace(mark.encode().decode("cp1252", "ignore"), mark)
    if _OPENS_MARK.search(text):
        text = without_marks(_MARK.sub(_unless_spoken, text))
    if "_" in text or "xxx" in text:
        text = _SPELLED.sub(lambda letters: letters[0].replace("_", ""), _PLACEHOLDER.sub(" ", text))
    return " ".join(text.split())
