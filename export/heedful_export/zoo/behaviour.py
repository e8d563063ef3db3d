"""Invented interviews, each of one hard kind. They are for checking; nothing is trained on them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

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
