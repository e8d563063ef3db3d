"""What one line of text might begin with: a time, a speaker's label, both or neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from heedful.reading import cues
from heedful.reading.labels import is_standard, key_of
from heedful.reading.names import is_capitalised, is_name, is_sentence
from heedful.reading.utterance import seconds
from heedful_runtime.patterns import pattern

_DAY = r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4},?[T ]|(?:today|yesterday)(?: at)? )"
_CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,:;-]\d{1,6}(?![\d:]))?(?:\s?[ap]\.?m\b\.?)?(?:Z|\+\d\d:\d\d)?"
_TO = r" ?(?:-->|->|[-–]) ?"
_SECONDS = r"\d{1,5}(?:\.\d{1,3}s?|s)"
_SPAN = rf"{_DAY}?{_CLOCK}(?:{_TO}{_CLOCK})?"
_SPOKEN = r"(?:\d{1,2} (?:hour|minute|second)s? ?){1,3}"
_TIME = (
    rf"[\[(#<] ?(?:{_SPAN}|{_SECONDS}(?:{_TO}{_SECONDS})?) ?[\])#>]"
    rf"|{_SPOKEN}{_CLOCK}|{_SPAN}|(?:\d{{1,2}} hours? )?\d{{1,2}} minutes?(?: \d{{1,2}} seconds?)?$"
)
_BULLET = pattern(
    r"(?:>{1,3} ?|[-–•*] |#{1,4} |-(?=[A-Z])|\d{1,4}(?:[.)]\s|\t| {1,6}(?=[A-Z]|\w{1,20}: ))\s{0,6}|@(?=\d))"
)
_STAMP = rf"(?P<stamp>{_TIME})"
# At the start of a line there are more ways: bare seconds, and any date or time in brackets.
_OPENING_TIME = rf"{_TIME}|{_SECONDS}(?:{_TO}{_SECONDS})?(?=\s)|\[[^\[\]]{{0,30}}\d[.:hm]\d[^\[\]]{{0,12}}\]"
_LEADING_STAMP = pattern(rf"(?i)(?P<stamp>{_OPENING_TIME})(?:\s{{0,8}}[-–|:]\s|\s{{0,8}})")
_STAMPED_LABEL = pattern(
    rf"(?i)(?P<name>[^:]{{1,80}}?)(?P<gap>\s{{1,8}}(?:[-–—|•·]\s{{1,3}})?|(?<!\d)){_STAMP}"
    r"(?P<close>\s?[:–-](?!\d))?"
)
_IN_EVERY_TIME = pattern(r"\d(?:[.:hm]\d|s| minute)", re.I)
_EMPHASIS = pattern(r"(\*{1,2}|__)([^*]{1,80}?)\1")
_ADDRESSED = pattern(r"From (.+?)(?: to .+)?")
_SHAPES = {
    "bracket": pattern(r"[\[<(](?P<name>[^\[\]<>:]{1,80}?):?[\]>)](?P<close> ?:)?"),
    "said": pattern(r"(?P<name>You|ChatGPT|(?!He |She |I )[A-Z]\w*(?: [A-Z\d]\w*)?(?= said:$)) said:"),
    "colon": pattern(r"(?P<name>[^:：\t]{1,80})\t?[:：](?!//|(?<=\d:)\d\d)"),
    "question": pattern(r"(?P<name>[QA]\d{0,3})[.)] "),
    "dash": pattern(r"(?P<name>.{1,60}?)(?: [-–|=] | -- | ?— ?|> |\t| {2,})"),
    "bare": pattern(r"(?P<name>[^:]{1,60})(?<![,?!])$"),
    "slip": pattern(r"(?P<name>Interviewe[re]|Participant|Respondent)[;.]? (?=[A-Z])"),
}
_HEAD = 160


@dataclass(slots=True)
class Line:
    """`text` is the whole line and `said` what follows its time and label, if those are real."""

    text: str = field(repr=False)
    opens: bool  # follows a blank line, or is the first of a caption
    start: float | None = None
    end: float | None = None
    number: int = 0  # in a text file
    stamp: str = ""
    after_stamp: str = field(default="", repr=False)
    label: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    said: str = field(default="", repr=False)
    shape: str = ""


def parse_line(text: str, opens: bool, start: float | None = None, end: float | None = None) -> Line:
    line = Line(text, opens, start, end)
    bullet = _BULLET.match(text)
    rest = text[bullet.end() :] if bullet else text
    rest = _unemphasised(rest)
    may_have_time = _IN_EVERY_TIME.search(rest, 0, _HEAD)
    if may_have_time and (stamp := _LEADING_STAMP.match(rest)):
        line.stamp, line.after_stamp = stamp["stamp"], rest[stamp.end() :]
        rest = _unemphasised(line.after_stamp)
    head = rest[:_HEAD]
    match = _STAMPED_LABEL.match(head) if may_have_time and not line.stamp else None
    if match and _take_label(line, "stamped", match, rest):
        return line
    for shape, form in _SHAPES.items():
        if (match := form.match(head)) and _take_label(line, shape, match, rest):
            break
    return line


def _unemphasised(text: str) -> str:
    emphasis = _EMPHASIS.match(text)
    return emphasis[2] + text[emphasis.end() :] if emphasis else text


def take_stamps_after_labels(lines: Sequence[Line]) -> None:
    """In "Robin: 7:30" the time is an answer, unless most labels are followed by one."""
    labelled = [line for line in lines if line.shape == "colon"]
    timed = [line for line in labelled if _IN_EVERY_TIME.search(line.said, 0, _HEAD)]
    stamped = [(line, stamp) for line in timed if (stamp := _LEADING_STAMP.match(line.said))]
    if len(stamped) > max(2, len(labelled) / 2):
        for line, stamp in stamped:
            line.start, line.said = seconds(stamp["stamp"]), line.said[stamp.end() :]


def _take_label(line: Line, shape: str, match: re.Match[str], rest: str) -> bool:
    label = match["name"].strip()
    if label.startswith("[") and label.endswith("]"):
        label = label[1:-1]
    said = rest[match.end() :].strip()
    if addressed := _ADDRESSED.fullmatch(label):  # Zoom's chat
        label = addressed[1].strip()
    if shape == "bare" and (is_sentence(label) or label.partition("(")[0].strip().count(" ") > 3):
        return False
    if not is_name(label):
        return False
    key = key_of(label)
    if shape == "bracket" and match["close"]:
        shape = "colon"
    if shape == "slip" and not cues.ends_sentence(said):  # a title, not a turn that lacks its colon
        return False
    if shape in ("bracket", "dash", "bare") and not (is_capitalised(label) or is_standard(key)):
        return False
    if shape == "stamped":
        line.start = seconds(match["stamp"])
        is_narrow = match["gap"] == " " and match["stamp"][0].isdigit() and not match["close"]
        shape += " narrow" * is_narrow + " inline" * bool(said)
    elif line.stamp:
        shape = f"stamped {shape}"
    line.label, line.key, line.said, line.shape = label, key, said, shape
    return bool(key)
