"""Rows for programs: one line each, so that a file cut off anywhere can be resumed."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from heedful.batch.rows import Gist, Scored, printable
from heedful.fhir import failure_to_fhir, to_fhir


class Format(Protocol):
    def header(self) -> str:
        return ""

    def success(self, id: str, scored: Scored) -> str: ...

    def failure(self, id: str, message: str) -> str: ...

    def footer(self) -> str:
        return ""


@runtime_checkable
class Resumable(Format, Protocol):
    def gist(self, line: str) -> Gist:
        """Read a row back. Raises ValueError, LookupError or TypeError if it is not one."""


class JsonLines(Resumable):
    def success(self, id: str, scored: Scored) -> str:
        return _json({"id": id} | scored.result.model_dump(mode="json")) + "\n"

    def failure(self, id: str, message: str) -> str:
        return _json({"id": id, "error": message}) + "\n"

    def gist(self, line: str) -> Gist:
        row = json.loads(line)
        if "error" in row:
            return Gist(row["id"], "error")
        return Gist(row["id"], row["outcome"], tuple(row["flags"]), row["model"]["hash"])


_PHQ_COLUMNS = ("phq_score", "phq_low", "phq_high", "phq_coverage", "phq_scale")
COLUMNS = (
    *("id", "flags", "outcome", "reason", "probability", "prevalence"),
    *_PHQ_COLUMNS,
    *("words", "model", "model_hash", "evidence", "error"),
)
# Where a spreadsheet would see a formula begin. In many countries it starts a new cell at a semicolon.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?='|[\s"]*[=+\-@＝＋－＠])""")


class Csv(Resumable):
    def header(self) -> str:
        return _csv(COLUMNS)

    def success(self, id: str, scored: Scored) -> str:
        result = scored.result.model_dump(mode="json")
        cells = result | {f"phq_{name}": value for name, value in (result["phq"] or {}).items()}
        cells |= {
            "id": id,
            "flags": " ".join(result["flags"]),
            "model": result["model"]["name"],
            "model_hash": result["model"]["hash"],
            "evidence": _json(result["evidence"]),
        }
        return _csv(map(cells.get, COLUMNS))

    def failure(self, id: str, message: str) -> str:
        return _csv(map({"id": id, "error": message}.get, COLUMNS))

    def gist(self, line: str) -> Gist:
        try:
            row: dict[str, Any] = dict(zip(COLUMNS, next(csv.reader([line])), strict=True))
        except csv.Error:
            raise ValueError("not a row") from None
        return Gist(
            row["id"], row["outcome"] or "error", tuple(row["flags"].split()), row["model_hash"] or None
        )


@dataclass(frozen=True)
class Fhir(Resumable):
    subject: str | None = None

    def success(self, id: str, scored: Scored) -> str:
        return _json(to_fhir(scored.result, self.subject, id=printable(id))) + "\n"

    def failure(self, id: str, message: str) -> str:
        return _json(failure_to_fhir(printable(id), message)) + "\n"

    def gist(self, line: str) -> Gist:
        row = json.loads(line)
        if "issue" in row:
            return Gist(row["issue"][0]["diagnostics"], "error")
        codes = [tag["code"] for tag in row["meta"]["tag"]]
        *flags, outcome = codes if "prediction" in row else codes[:-1]
        model_hash = row["contained"][0]["version"][0]["value"]
        return Gist(row["identifier"][0]["value"], outcome, tuple(flags), model_hash)


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _csv(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        _FORMULA.sub("'", printable(cell)) if isinstance(cell, str) else cell for cell in cells
    )
    return line.getvalue()
