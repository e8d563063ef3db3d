"""Tables with a row for each utterance, of one interview or of many."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from heedful.reading import cues
from heedful.reading.formats.columns import (
    Columns,
    check_one_interview,
    id_columns,
    named_columns,
)
from heedful.reading.labels import is_standard, key_of
from heedful.reading.names import is_capitalised, is_name
from heedful.reading.rows import (
    SAMPLE_ROWS,
    Header,
    column_name,
    split_line,
    split_rows,
)
from heedful.reading.utterance import Utterance, number_in, seconds
from heedful_runtime.patterns import pattern

_FOOTER = pattern(
    r"\W{0,3}(?:totals?|exported|generated|end of|page \d|source:|\d+ rows)\b|#|[-:=` ]{3,}$", re.I
)
_PROSE = pattern(r"[a-z]{3}")
_DAY = pattern(r"[^:]{5,40}?[T ](?=\d{1,2}:\d)")
_TAGGED = pattern(r"\w{1,60} \((.*)\)")

# Speaker, text, start, end and order, as written.
Row = tuple[str, str, str, str, str]


class Table(NamedTuple):
    """`rows` pairs each row with the id of its interview, which has a part for each id column."""

    rows: Iterator[tuple[tuple[str, ...], Row]]
    has_ids: bool
    per_second: int


def read_table(header: Header, lines: Iterable[str]) -> Table:
    """`lines` are all the lines of the file."""
    lines = islice(lines, header.line + 1, None)
    head = list(islice(lines, SAMPLE_ROWS))
    width = len(header.names)
    sample = [row for line in head if len(row := split_line(line[:100_000], header.delimiter)) >= width]
    columns = named_columns(header.names, sample)
    seen = (
        Counter(row[columns.speaker].strip() for row in sample) if columns.speaker is not None else Counter()
    )
    speakers = {
        name
        for name, count in seen.items()
        if count > 1 and is_name(name) and column_name(name) not in header.names
    }

    def is_row(cells: list[str]) -> bool:
        if len(cells) < width:
            return False
        if columns.speaker is None:
            first = cells[0].strip('"')
            return columns.text > 0 and seconds(first) is not None and not _PROSE.search(first)
        cell = cells[columns.speaker - width if columns.speaker > columns.text else columns.speaker]
        name = cell.strip(' "')
        return name in speakers or (is_name(name) and is_standard(key_of(name)) and ":" not in name)

    rows = split_rows(chain(head, lines), header.delimiter, is_row)
    return table_of(header.names, _mended(rows, header, columns, speakers), columns)


def _mended(
    rows: Iterable[list[str]], header: Header, columns: Columns, known: set[str]
) -> Iterator[list[str]]:
    """Rows as wide as the header, though the text held unquoted separators or line breaks."""
    width, text = len(header.names), columns.text
    previous: list[str] | None = None
    for cells in rows:
        speaker = (
            cells[columns.speaker].strip()
            if columns.speaker is not None and columns.speaker < len(cells)
            else ""
        )
        if speaker not in known:
            first = next((cell.strip() for cell in cells if cell.strip()), None)
            is_footer = first and _FOOTER.match(first) and not cues.is_personal(" ".join(cells))
            if first is None or (
                is_footer and (speaker or len(cells) < width or first != cells[text].strip())
            ):
                continue
            is_prose = " " in speaker and not (is_name(speaker) and is_capitalised(speaker))
            is_cut = len(cells) <= text and not (speaker and text > 1) and not is_standard(key_of(first))
            if previous and (is_cut or (is_prose and not is_standard(key_of(speaker)) and text == width - 1)):
                previous[text] += " " + header.delimiter.join(cells)
                continue
        if speaker not in known and [column_name(cell) for cell in cells] == header.names:
            continue
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if len(cells) > width:
            stop = text + 1 + len(cells) - width
            cells[text:stop] = [header.delimiter.join(cells[text:stop])]
        if previous:
            yield previous
        previous = cells + [""] * (width - len(cells))
    if previous:
        yield previous


def table_of(names: Sequence[str], rows: Iterable[Sequence[str]], columns: Columns | None = None) -> Table:
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    columns = columns or named_columns(names, sample)
    ids = id_columns(names, sample, columns)
    if not ids:
        check_one_interview(names, sample, columns)
    first_id = [next(filter(None, (row[column].strip() for row in sample))) for column in ids]
    pair = ("interviewer", "participant")
    if columns.prompt is not None and not names[columns.prompt].startswith("q"):
        pair = (names[columns.prompt], names[columns.text])  # in a chatbot's log, the person prompts
    return Table(_keyed(chain(sample, rows), columns, ids, first_id, pair), bool(ids), columns.per_second)


def _keyed(
    rows: Iterable[Sequence[str]],
    columns: Columns,
    ids: list[int],
    first_id: list[str],
    pair: tuple[str, str],
) -> Iterator[tuple[tuple[str, ...], Row]]:
    """A blank id is the one above it."""
    key = tuple(first_id)
    wanted = (columns.speaker, columns.text, columns.start, columns.end, columns.order)
    for row in rows:
        key = tuple([row[column].strip() or above for column, above in zip(ids, key, strict=True)])
        speaker, text, start, end, order = ["" if column is None else row[column] for column in wanted]
        if columns.prompt is not None:
            yield key, (pair[0], row[columns.prompt], start, "", order)
            speaker = pair[1]
        yield key, (speaker, text, start, end, order)


def table_utterances(rows: Sequence[Row], per_second: int) -> list[Utterance]:
    utterances = []
    for speaker, text, start, end, _ in rows:
        speaker = speaker.strip(' \t\xa0"')
        if speaker.lower() == "ellie" and (tagged := _TAGGED.fullmatch(text.strip())):
            text = tagged[1]  # DAIC-WOZ writes her lines as "tag (spoken text)"
        times = (seconds(start, per_second) if start else None, seconds(end, per_second) if end else None)
        utterances.append(Utterance(speaker or None, text, *times))
    places = [utterance.start for utterance in utterances]
    days = {day[0] for row in rows if (day := _DAY.match(row[2]))}
    if None in places or len(days) > 1:  # the time of day cannot order several days
        places = [number_in(row[4]) for row in rows]
    return _in_order(utterances, places)


def _in_order(utterances: list[Utterance], places: Sequence[float | None]) -> list[Utterance]:
    """Undo a sort by speaker or by anything else. A clock that starts again is no reason to reorder."""
    known = [place for place in places if place is not None]
    speakers = [utterance.speaker for utterance in utterances]
    if len(known) < len(places) or None in speakers or 2 * len(set(known)) < len(known):
        return utterances
    is_grouped = sum(a != b for a, b in pairwise(speakers)) < len(set(speakers))
    if is_grouped or sum(a > b for a, b in pairwise(known)) > len(known) / 4:
        return [utterances[index] for index in sorted(range(len(known)), key=known.__getitem__)]
    return utterances
