"""What every reader gives, and what the caller may say about speakers."""

import math
from typing import NamedTuple

from heedful_runtime.errors import InputTypeError
from heedful_runtime.patterns import pattern

_CLOCK = pattern(r"(?i)(?:(\d{1,3}):)?(\d{1,3}):(\d{1,2})(?:[.,](\d{1,9}))?(?:\s?([ap])\.?m)?")


class Utterance(NamedTuple):
    """`speaker` is the label as written, or None where there is none. Times are in seconds."""

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None


class Doubtful(str):
    """A label that might be the start of a sentence, so that no message may show it."""


class Options:
    def __init__(self, participant: str | int | None = None, single_speaker: bool = False) -> None:
        if not isinstance(participant, str | int | None):
            raise InputTypeError("participant must be a speaker's label, such as 'Speaker 2'.")
        self.participant, self.single_speaker = participant, single_speaker


def seconds(value: object, per_second: float = 1) -> float | None:
    """Read a number, "3.1s", "3,1" or a clock time. A time is never worth an error."""
    if value is None:
        return None
    if isinstance(value, str):
        if ":" in value and (clock := _CLOCK.search(value[:60])):
            hours, minutes, rest, fraction, half_day = clock.groups()
            if half_day:
                hours, minutes, rest = (hours, minutes, rest) if hours else (minutes, rest, "0")
                hours = int(hours) % 12 + 12 * (half_day in "pP")
            return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{rest}.{fraction or 0}")
        value = value.strip("[]()s ")
    number = number_in(value)
    return None if number is None else number / per_second


def number_in(value: object) -> float | None:
    """A finite number, written with a decimal point or a decimal comma."""
    if not isinstance(value, (str, int, float)):
        return None
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None
