"""Whether text is a table, and where its header is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from heedful.reading import cues
from heedful.reading.formats.column_names import is_header
from heedful.reading.rows import DELIMITERS, Header, column_name, find_header, split_line
from heedful_runtime.errors import InputError

_PLAIN_NAMES = frozenset(["speaker", "role", "text", "utterance", "answer", "response"])


def table_header(head: Sequence[str]) -> Header | None:
    """The header among a file's first lines, or made-up names for a table that lacks a known one."""
    header = find_header(head, is_header)
    if header and sum(cues.is_personal(line) and ":" in line for line in head[: header.line]) < 2:
        line = head[header.line]
        is_prose = f"{header.delimiter} " in line and header.delimiter in ",;"
        if not is_prose or not (_PLAIN_NAMES.isdisjoint(header.names) or cues.ends_sentence(line)):
            return header
    lines = [line for line in head if line.strip() and len(line) < 100_000]
    if len(lines) > 1 and column_name(lines[0]) == "text":
        return Header(head.index(lines[0]), ",", ["text"])
    for delimiter in DELIMITERS:
        if len(lines) > 1 and _is_questionnaire(split_line(lines[0], delimiter)):
            raise _not_utterances()
        if sum(delimiter in line for line in lines) < max(3, 0.8 * len(lines)):
            continue
        rows = [split_line(line, delimiter) for line in lines]
        is_typed = re.compile(rf"[{delimiter}](?! )").search  # prose puts a space after its commas
        widths = Counter(len(row) for row, line in zip(rows, lines, strict=True) if is_typed(line))
        width, count = max(widths.items(), key=lambda pair: pair[1], default=(0, 0))
        if count < 0.8 * len(rows) or width < (3 if delimiter == "\t" else 2) or "-->" in lines[1]:
            continue
        from heedful.reading.formats.columns import guess_names

        rows = [row for row in rows if len(row) == width]
        if names := guess_names(rows):
            speakers = [row[names.index("speaker")] for row in rows]
            is_titled = speakers.count(speakers[0]) == 1 and " " not in rows[0][names.index("text")].strip()
            first = next(i for i, line in enumerate(head) if split_line(line, delimiter) == rows[0])
            return Header(first - (not is_titled), delimiter, names)
        titles, cells = " ".join(rows[0]), " ".join(chain.from_iterable(rows[1:]))
        is_titled = ":" not in titles and (not cues.is_personal(titles) or any(map(cues.prompts, rows[0])))
        if is_titled and (cues.is_personal(cells) or re.search(r'[\d"]', cells)):
            raise _not_utterances()
    return None


def _is_questionnaire(titles: Sequence[str]) -> bool:
    """A form's export has a column for each question and a row for each person."""
    return len(titles) > 2 and sum(title[:1].isupper() and cues.asks(title) for title in titles[:99]) > 1


def _not_utterances() -> InputError:
    return InputError(
        "This looks like a table, but not one with a row for each utterance. Give it a header row "
        "that names a 'speaker' and a 'text' column, and an 'interview_id' if it holds several."
    )
