"""A table with one row of labels for each interview."""

import csv
import io
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

# Our own column names, and those of DAIC-WOZ and E-DAIC.
_COLUMNS = {
    "id": ("id", "participantid", "file", "filename"),
    "label": ("label", "phqbinary", "phq8binary"),
    "phq": ("phq", "phqscore", "phq8", "phq8score", "phq9", "phq9score"),
    "group": ("group",),
    "split": ("split",),
}
_FIELD_OF = {name: field for field, names in _COLUMNS.items() for name in names}
_EMPTY = ("", "na", "n/a", "nan")
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0"}


def read_labels(path: Path) -> list[Interview]:
    """Each row as an interview that has no turns yet. Other columns go into `meta`."""
    try:
        text = path.read_text("utf-8-sig")
        delimiter = max(",\t;", key=text.partition("\n")[0].count)
        header, *rows = [*csv.reader(io.StringIO(text), delimiter=delimiter)] or [[]]
    except OSError as error:
        raise InputError(f"Cannot read the labels table {path}: {error.strerror}.") from None
    except (UnicodeError, csv.Error):
        raise InputError(f"The labels table {path} is not a table of text. Save it as CSV.") from None
    keys = [re.sub(r"[\W_]", "", name.lower()) for name in header]
    columns = [_FIELD_OF.get(key, name.strip().lower()) for key, name in zip(keys, header, strict=True)]
    if "id" not in columns:
        raise InputError(f"The labels table {path} has no 'id' column. Name the columns in its first row.")
    if repeated := [field for field in _COLUMNS if columns.count(field) > 1]:
        raise InputError(f"The labels table {path} has several columns for '{repeated[0]}'. Keep one.")
    scale = {"scale": "PHQ-8"} if {"phq8", "phq8score"} & set(keys) else {}
    return [
        _interview(columns, cells, scale, f"Row {number} of {path}")
        for number, cells in enumerate(rows, 2)
        if "".join(cells).strip()
    ]


def _interview(columns: list[str], cells: list[str], meta: dict[str, str], place: str) -> Interview:
    if "".join(cells[len(columns) :]).strip():
        raise InputError(f"{place} has more cells than there are columns. Quote cells that hold a comma.")
    row = {
        c: cell.strip() for c, cell in zip(columns, cells, strict=False) if cell.strip().lower() not in _EMPTY
    }
    fields: dict[str, Any] = {field: row.pop(field) for field in _COLUMNS if field in row}
    if "label" in fields:
        fields["label"] = _number(_TRUTH.get(fields["label"].lower(), fields["label"]))
    try:
        return Interview(turns=(), meta=meta | {key: _number(cell) for key, cell in row.items()}, **fields)
    except ValidationError as error:
        raise InputError(
            f"{place} has no usable '{error.errors()[0]['loc'][0]}'. "
            "A row needs an id; a label is 0 or 1, and a phq is from 0 to 27."
        ) from None


def _number(cell: str) -> int | float | str:
    if not re.fullmatch(r"-?\d{1,9}(\.\d+)?", cell):
        return cell
    return int(float(cell)) if float(cell).is_integer() else float(cell)
