"""A table with one row of labels for each interview."""

import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from heedful.reading import read_rows
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

# Our own column names first, then those of DAIC-WOZ and E-DAIC, all without underscores.
_COLUMNS = {
    "id": ("id", "file", "filename", "participantid"),
    "label": ("label", "phqbinary", "phq8binary"),
    "phq": ("phq", "phq9", "phq9score", "phq8", "phq8score", "phqscore"),
    "group": ("group", "participantid"),  # unless the id, which comes first, has taken that column
    "split": ("split",),
}
_EMPTY = ("", "na", "n/a", "nan")
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0"}


def read_labels(path: Path) -> list[Interview]:
    """Each row as an interview that has no turns yet. Other columns go into `meta`."""
    try:
        rows = read_rows(path, lambda names: _column("id", names) is not None)
    except InputError as error:
        raise InputError(f"{error} A labels table needs the columns 'id', and 'label' or 'phq'.") from None
    return [_interview(row, f"Row {number} of {path}") for number, row in enumerate(rows, 1)]


def _column(field: str, names: list[str]) -> str | None:
    return next((name for known in _COLUMNS[field] for name in names if name.replace("_", "") == known), None)


def _interview(row: dict[str, str], place: str) -> Interview:
    columns = {field: _column(field, list(row)) or "" for field in _COLUMNS}
    cells = {name: cell for name, cell in row.items() if name and cell.lower() not in _EMPTY}
    fields: dict[str, Any] = {field: cells.pop(name) for field, name in columns.items() if name in cells}
    if "label" in fields:
        fields["label"] = _number(_TRUTH.get(fields["label"].lower(), fields["label"]))
    if "phq" in fields:
        fields["phq"] = _number(fields["phq"])
    meta = {name: _number(cell) for name, cell in cells.items()}
    try:
        return Interview(
            turns=(), meta=meta | ({"scale": "PHQ-8"} if "8" in columns["phq"] else {}), **fields
        )
    except ValidationError as error:
        raise InputError(
            f"{place} has no usable '{error.errors()[0]['loc'][0]}'. "
            "A row needs an id; a label is 0 or 1, and a phq is from 0 to 27."
        ) from None


def _number(cell: str) -> int | float | str:
    if not re.fullmatch(r"-?\d{1,9}([.,]\d+)?", cell):
        return cell
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else number
