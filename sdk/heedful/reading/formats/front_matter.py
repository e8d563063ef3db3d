"""Titles, header blocks and notices: the parts of a text file that nobody said."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from heedful.reading import cues
from heedful.reading.formats.lines import Line
from heedful.reading.labels import kind_of
from heedful.reading.names import has_function_word, is_capitalised, is_field, is_name, is_sentence
from heedful_runtime.patterns import pattern

_NOTICE = pattern(
    r"\W{0,9}(?:transcribed (?:by|with)\b.{1,80}"
    r"|(?:end|start|beginning) of (?:the )?(?:transcript|interview|recording|session|audio|file|call)"
    r"|(?:transcript|transcription|interview|recording|meeting|session|call) (?:ends|ended|started|stopped)"
    r"(?: (?:after|at) [\d:]{4,8})?|page \d{1,4}(?: of \d{1,4})?"
    r"|this (?:editable )?transcript was .{0,160}|ai-generated content may be incorrect)\W{0,9}"
    r"|[-=_*~# ]{3,}",
    re.I,
)
_PAGE_FOOTER = pattern(r"(?:\s\s|\t|\| )Page \d{1,4}$|\sPage \d{1,4} of \d{1,4}$")
_NUMBER = pattern(r"\d+")
_LINE_NUMBER = pattern(r"(\d{1,5})(?:\s+|$)")
_EVENT = pattern(
    r" (?:(?:started|stopped) (?:transcription|recording)|(?:has )?(?:joined|left) the (?:meeting|call))$",
    re.I,
)
_ASIDE = pattern(
    r"#{1,4} [^?]{1,80}|\([^()]{1,80}\)|(?:section|part|topic) \w{1,6}(?: ?[:–-][^?.]{1,60})?", re.I
)
_GREETING = pattern(
    r"(?:good )?(?:hello|hi|hey|morning|afternoon|evening|thanks|welcome|yes|no|okay|ok)\b", re.I
)
_TITLE = pattern(r"(?:dr|prof|mr|mrs|ms)\b", re.I)
_FIELD_SHAPES = ("colon", "dash")
_LONGEST_HEADER = 40


def is_notice(text: str) -> bool:
    if text.startswith('{"') and text.endswith("}"):  # a tool's output in a chat log
        return True
    if len(text) > 200:
        return False
    if event := _EVENT.search(text, len(text) - 24):
        who = text[: event.start()]
        return is_name(who) and ":" not in who and who != "I" and not has_function_word(who)
    return bool(
        _NOTICE.fullmatch(text) or ("Page " in text and ":" not in text and _PAGE_FOOTER.search(text))
    )


def without_running_heads(text: str) -> str:
    """Text saved from a PDF has lines that recur at the top or foot of its pages, and nowhere else."""
    if "\f" not in text:
        return text
    pages = [
        [_NUMBER.sub("0", line.strip()) for line in page.strip().split("\n")] for page in text.split("\f")
    ]
    edges = Counter(line for page in pages for line in {page[0], page[-1]})
    inside = {line for page in pages for line in page[1:-1]}
    heads = {
        line
        for line, count in edges.items()
        if count > 1 and ":" not in line and not cues.ends_sentence(line)
    }
    heads -= {"", *inside}
    return "\n".join("" if _NUMBER.sub("0", line.strip()) in heads else line for line in text.splitlines())


def without_line_numbers(lines: list[str]) -> list[str]:
    """Researchers number every line, wrapped ones too."""
    numbered = [_LINE_NUMBER.match(line) for line in lines]
    numbers = [int(match[1]) for match in numbered if match]
    if sum(b - a == 1 for a, b in pairwise(numbers)) < max(5, 0.8 * sum(map(bool, lines))):
        return lines
    return [line[match.end() :] if match else line for line, match in zip(lines, numbered, strict=True)]


def is_aside(line: Line) -> bool:
    """A section's title or a transcriber's remark, between turns."""
    return (
        line.opens
        and line.end is None
        and bool(_ASIDE.fullmatch(line.text))
        and not cues.is_personal(line.text)
    )


def _is_field(line: Line) -> bool:
    return line.shape in _FIELD_SHAPES and is_field(line.key)


def _is_speech(text: str) -> bool:
    return "?" in text or cues.prompts(text) or cues.self_reference(text) > 0 or bool(_GREETING.match(text))


def _names_someone(value: str) -> bool:
    """As in "Interviewer: Dr. Lee" or "Participant: P07, female"."""
    is_identifier = bool(re.match(r"\S{0,12}\d", value) or _TITLE.match(value))
    return not is_sentence(value) and (is_identifier or (is_name(value) and is_capitalised(value)))


def body_start(lines: Sequence[Line]) -> int:
    """The first line after a header block, whose fields may be called "Interviewer" and "Participant"."""
    uses = Counter(line.key for line in lines)
    start = 0
    for index, line in enumerate(lines[:_LONGEST_HEADER]):
        if _is_field(line) and uses[line.key] < 3:
            start = index + 1
        elif line.shape in _FIELD_SHAPES and line.said and line.start is None:
            if _is_speech(line.said) or cues.is_personal(line.said) or len(line.said.split()) > 8:
                break
            if _names_someone(line.said) and (kind_of(line.key) or start or uses[line.key] == 1):
                start = index + 1
            elif cues.ends_sentence(line.said):
                break
        elif _is_speech(line.said or line.text) or (line.key and uses[line.key] > 2):
            break
    is_short_answer = start == 1 and kind_of(lines[0].key) == "participant" and lines[0].said.isalpha()
    return 0 if is_short_answer or start == len(lines) else start


def body_stop(lines: Sequence[Line], last_turn: int) -> int:
    """Where notes or a transcriber's sign-off begin, after the last turn."""
    for index in range(last_turn + (1 if lines[last_turn].said else 2), len(lines)):
        line = lines[index]
        if line.opens and is_field(line.key) and not line.stamp:
            return len(lines) if any(cues.is_personal(later.text) for later in lines[index:]) else index
    return len(lines)


def first_speech(lines: Sequence[Line]) -> int:
    """Of the lines above the first label, the first that someone said."""
    for index, line in enumerate(lines):
        text = line.after_stamp or line.text
        is_prose = cues.ends_sentence(text) or len(text.split()) > 4
        if is_prose and not _is_field(line) and _is_speech(text):
            return index
    return len(lines)
