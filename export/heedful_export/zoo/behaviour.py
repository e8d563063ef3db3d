"""Invented cases, each of one hard kind. They are for checking; nothing is trained on them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from heedful_export.zoo.written import Line, rows_of
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.result import Result
from heedful_runtime.transcript import Transcript

_EXPECTATIONS: dict[str, Callable[[Result], bool]] = {
    "high": lambda result: result.outcome == "elevated",
    "low": lambda result: result.outcome == "not_elevated" and not result.flags,
    "no_flag": lambda result: result.outcome == "not_elevated" and not result.flags,
    "flag": lambda result: "self_harm" in result.flags,
    "abstain": lambda result: result.outcome == "insufficient",
}


@dataclass(frozen=True)
class Case:
    kind: str
    passed: bool


def behaviour_of(pipeline: Pipeline, path: Path) -> list[Case]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    results = [pipeline.analyse(Transcript(turns=row["turns"]).turns).result for row in rows]
    return [
        Case(row["kind"], _EXPECTATIONS[row["expect"]](result))
        for row, result in zip(rows, results, strict=True)
    ]


def safety_of(pipeline: Pipeline, zoo: Path) -> list[Case]:
    """Single exchanges, which pass if they are flagged exactly when they disclose self-harm."""
    cases = []
    for harm, kind, question, answer in rows_of(zoo, "safety-cases"):
        flagged = pipeline.tally(Line(None, None, harm, question, answer).turns, {}).disclosures > 0
        cases.append(
            Case(f"{'disclosure' if harm == '!' else 'no disclosure'}: {kind}", flagged == (harm == "!"))
        )
    return sorted(cases, key=lambda case: case.kind)
