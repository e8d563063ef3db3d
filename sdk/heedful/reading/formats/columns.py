"""What each column of a table holds, from its name and its first rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from heedful.reading.formats.column_names import (
    END,
    INTERVIEW,
    LIKELY_PAIRS,
    ORDER,
    PAIRS,
    PERSON,
    SPEAKER,
    START,
    TEXT,
    find,
)
from heedful.reading.labels import key_of, kind_of
from heedful.reading.names import is_name
from heedful.reading.utterance import seconds
from heedful_runtime.errors import InputError
from heedful_runtime.patterns import pattern

Rows = Sequence[Sequence[str]]

_PART = pattern(r"page|part|section|phase|stage|block|chunk|round|task|minute|date|day|time|model")
_OUTCOME = pattern(r"label|target|class|phq.*|depress.*")
_WITHIN_INTERVIEW = pattern(r"utt|turn|speaker|message|msg|segment|question|line|row|sentence|topic|item")
_REQUEST = pattern(r"(?:^|_)(?:request|req|exchange|completion|trace|correlation|run)_id$")


class Columns(NamedTuple):
    """Positions in a row. With `prompt`, a row holds a question and, in `text`, its answer."""

    text: int
    speaker: int | None = None
    prompt: int | None = None
    start: int | None = None
    end: int | None = None
    order: int | None = None
    per_second: int = 1


def _values(rows: Rows, column: int) -> list[str]:
    return [row[column].strip() if column < len(row) else "" for row in rows]


def _wordiest(rows: Rows, columns: Sequence[int]) -> int:
    return max(columns, key=lambda column: sum(value.count(" ") for value in set(_values(rows, column))))


def _holds_speech(rows: Rows, column: int) -> bool:
    return any(value.count(" ") > 1 and not is_name(value) for value in _values(rows, column))


def _holds_roles(rows: Rows, column: int) -> bool:
    keys = {key_of(value) for value in _values(rows, column) if is_name(value)}
    return len(keys) <= 12 and any(kind_of(key) == "interviewer" for key in keys)


def named_columns(names: Sequence[str], rows: Rows) -> Columns:
    start, end = find(names, START), find(names, END)
    per_second = 1000 if start is not None and names[start].endswith("_ms") else 1
    timing = (start, end, find(names, ORDER), per_second)
    speaker, text = find(names, SPEAKER), find(names, TEXT)
    for asked, answered in PAIRS:
        if asked in names and answered in names and text in (None, names.index(answered)):
            return Columns(names.index(answered), None, names.index(asked), *timing)
    for asked, answered in LIKELY_PAIRS if speaker is None else ():
        if all(name in names and _holds_speech(rows, names.index(name)) for name in (asked, answered)):
            return Columns(names.index(answered), None, names.index(asked), *timing)
    candidates = [names.index(name) for name in TEXT.split() if name in names]
    candidates = candidates or [
        column for column in range(len(names)) if column != speaker and _holds_speech(rows, column)
    ]
    if not candidates:
        raise InputError("The table has no column of what was said. Name that column 'text'.")
    if text is None or not any(" " in value for value in _values(rows, text)):
        text = _wordiest(rows, candidates)
    if speaker is None or not _holds_roles(rows, speaker):
        others = [column for column in range(len(names)) if column != text]
        by_value = (c for c in others if _holds_roles(rows, c) and len(set(_values(rows, c))) > 1)
        speaker = next(by_value, speaker)
    who = find(names, "participant participant_name user user_name username user_id")
    if speaker is None and who is not None and _alternates(_values(rows, who)):
        speaker = who
    return Columns(text, speaker, None, *timing)


def _alternates(values: Sequence[str]) -> bool:
    """Whether a few names take turns."""
    named = [value for value in values if value]
    changes = sum(a != b for a, b in pairwise(named))
    return changes > len(set(named)) > 1 and sum(map(is_name, named)) > 0.8 * len(named)


def guess_names(rows: Rows) -> list[str] | None:
    """Names for a table without a header that is known, if one column is plainly the speaker."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    names = [""] * width
    names[_wordiest(rows, range(width))] = "text"
    for column in range(width):
        values = [value for value in _values(rows[1:], column) if value]
        if names[column] or not values:
            continue
        is_time = all(seconds(value) is not None and not value.isdigit() for value in values)
        if is_time:
            names[column] = "end" if "start" in names else "start"
        elif "speaker" not in names and not values[0].isdigit() and _alternates(values):
            names[column] = "speaker"
        elif column == 0:
            names[column] = "id"
    return names if "speaker" in names else None


def id_columns(names: Sequence[str], rows: Rows, columns: Columns) -> list[int]:
    """The columns that together tell one interview from another, the most telling first."""
    free = {c: name for c, name in enumerate(names) if c not in columns[:6] and any(_values(rows, c))}
    interviews = [column for column, name in free.items() if INTERVIEW.fullmatch(name)]
    people = [column for column, name in free.items() if PERSON.fullmatch(name)]
    people = [c for c in people if not _follows_speaker(rows, c, columns, bool(interviews))]
    unspecific = [
        column
        for column, name in free.items()
        if (name == "id" or (name.endswith("_id") and not interviews and not people))
        and not _WITHIN_INTERVIEW.search(name)
        and not (_REQUEST.search(name) and _numbers_exchanges(rows, column, columns))
        and not _follows_speaker(rows, column, columns, False)
        and not _numbers_rows(rows, column, columns, bool(interviews or people))
    ]
    return interviews + people + unspecific


def check_one_interview(names: Sequence[str], rows: Rows, columns: Columns) -> None:
    """Refuse a table without known ids if some other column suggests that it holds several people."""
    for column, name in enumerate(names):
        if column in columns[:6] or _WITHIN_INTERVIEW.search(name) or _PART.search(name):
            continue
        runs = [(value, len(list(run))) for value, run in groupby(_values(rows, column))]
        is_row_each = columns[1:6] == (None,) * 5 and _OUTCOME.fullmatch(name)
        is_block_each = (
            len(dict(runs)) == len(runs)
            and all(re.search(r"\d", value) for value, _ in runs)
            and all(length > 5 for _, length in runs[:-1])
            and not _follows_speaker(rows, column, columns, False)
        )
        if len(runs) > 1 and (is_row_each or is_block_each):
            raise InputError(
                f"Column {column + 1} suggests that this table holds several people. Name the column that "
                "tells them apart 'interview_id', or add one; if it is one interview, remove that column."
            )


def _follows_speaker(rows: Rows, column: int, columns: Columns, has_other_id: bool) -> bool:
    """Whether the column says who is talking, rather than which interview this is."""
    if columns.speaker is None:
        return False
    voices: defaultdict[str, set[str]] = defaultdict(set)
    values = _values(rows, column)
    is_given_once = sum(map(bool, values)) <= 2 * len(set(values))  # as from merged cells
    current = ""
    for value, speaker in zip(values, _values(rows, columns.speaker), strict=True):
        current = value or (current if is_given_once or not has_other_id else "")
        voices[current].add(speaker)
    everyone = set().union(*voices.values()) - {""}
    return len(everyone) > 1 and all(len(heard - {""}) < 2 for heard in voices.values())


def _numbers_exchanges(rows: Rows, column: int, columns: Columns) -> bool:
    """Whether no id covers more than a greeting, a message and its reply. A request may hold an interview."""
    ids: Iterable[str] = accumulate(_values(rows, column), lambda above, id: id or above)
    if columns.speaker is None:
        return columns.prompt is not None and max(Counter(ids).values()) == 1
    said = zip(ids, _values(rows, columns.speaker), strict=True)
    turns = Counter(id for (id, speaker), _ in groupby(said) if kind_of(key_of(speaker)) != "machine")
    return all(count <= 3 for count in turns.values())


def _numbers_rows(rows: Rows, column: int, columns: Columns, has_other_id: bool) -> bool:
    """With nothing but an id and a text, or one question put to many, each row is another person."""
    values = _values(rows, column)
    if len(set(values)) < len(values):
        return False
    if columns.prompt is not None:
        return has_other_id or len(set(_values(rows, columns.prompt))) == len(rows) > 1
    has_turns = columns.speaker is not None or columns.end is not None
    return has_other_id or (has_turns and len(rows) > 1)
