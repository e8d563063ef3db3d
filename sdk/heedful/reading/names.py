"""Whether a few words could be a speaker's name, or are the start of a sentence."""

import re

from heedful.reading.labels import FUNCTION_WORDS, MAX_LABEL, key_of, kind_of, word_set
from heedful.reading.remembering import remembered
from heedful_runtime.patterns import pattern

# Headings of a form or a header block.
FIELDS = word_set(
    "date time title topic location place venue duration length study project site session interview id "
    "file filename recording transcript transcription transcriber transcribed language attendees present "
    "participants speakers meeting age gender sex name dob consent notes note summary keywords comments "
    "comment source version format setting page code number exported created start end re confidential "
    "section part key legend"
)
# Words that people put before a colon.
LEAD_INS = word_set(
    "ps nb edit update example reason reasons problem problems issue thing things point result plan goal "
    "goals list first second third last next finally also plus anyway honestly basically actually seriously "
    "however well okay ok yes yeah no none nothing maybe sometimes never always sure fine good bad right "
    "look listen remember truth fact one two three another worse worst best overall today tonight "
    "yesterday tomorrow morning mornings afternoon evening evenings night nights weekend weekends weekdays "
    "monday tuesday wednesday thursday friday saturday sunday day week step mood sleep energy appetite work "
    "home school food breakfast lunch dinner exercise medication meds symptoms feelings thoughts pros cons "
    "warning reminder important context background spoiler hello hi thanks http https usually mostly"
)
_PARTICLES = word_set("de del della da di du la le van von der den bin al el of")
_BRACKETED = pattern(r"[(\[][^()\[\]]*[)\]]")
_WORD = pattern(r"[^\W_][\w'’@.-]*")
_NOT_IN_A_NAME = pattern(r"[?!;={}]|^[\"“]")


def _words(label: str) -> list[str]:
    return _WORD.findall(_BRACKETED.sub(" ", label)) or _WORD.findall(label)


def is_name(label: str) -> bool:
    return len(label) <= MAX_LABEL and _is_name(label)


@remembered
def _is_name(label: str) -> bool:
    words = _words(label)
    if not 0 < len(words) <= 12 or _NOT_IN_A_NAME.search(label):
        return False
    if len(words) == 1 or is_capitalised(label) or (len(words) <= 4 and kind_of(key_of(label))):
        return True
    return len(words) <= 4 and not has_function_word(label)


def is_sentence(label: str) -> bool:
    """Whether it ends in a full stop that belongs to no initial or short form, as in "Robin J." or "Jr."."""
    last = label.rpartition(" ")[2]
    return label.endswith(".") and not (
        last[0].isupper() and (len(last) <= 3 or "." in last[:-1]) and last != "No."
    )


def is_capitalised(label: str) -> bool:
    return all(not word[0].islower() or word in _PARTICLES for word in _words(label))


def has_function_word(label: str) -> bool:
    """A last single letter does not count: it is an initial, as in "Speaker A"."""
    words = [re.split("['’]", word.lower())[0] for word in _words(label)]
    return not FUNCTION_WORDS.isdisjoint(words[:-1] if words and len(words[-1]) == 1 else words)


def is_unfinished(text: str) -> bool:
    """Whether the last word, such as "the" or "from", calls for another."""
    return text.rpartition(" ")[2].lower() in FUNCTION_WORDS


def is_field(key: str) -> bool:
    return not FIELDS.isdisjoint(key.split())


@remembered
def heading_share(key: str) -> float:
    """The share of a label's words that belong in a heading: 1 for "Next step", a half for "Study nurse"."""
    words = [word for word in key.split() if not word.isdigit()]
    return sum(word in FIELDS or word in LEAD_INS for word in words) / max(len(words), 1)
