import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from heedful import Scorer
from heedful_cli import app
from heedful_runtime.result import Result

ANSWERS = [
    "I have not been sleeping well for about three weeks, and I wake up tired on most mornings.",
    "Work is fine, but I do not enjoy the things I used to, like walking by the canal with my sister.",
    "My mood has been low and I find it hard to concentrate when I read or watch anything.",
    "I feel quite cheerful at the weekend, when I cook for friends and we talk until late.",
]


def interview(number, **fields):
    """A short interview whose word count tells it from its neighbours."""
    turns = []
    for answer in [*ANSWERS[: 3 + number % 2], "That is all" + " really" * (number % 7) + "."]:
        turns += [
            {"role": "interviewer", "text": "How have you been feeling lately?"},
            {"role": "participant", "text": answer},
        ]
    return {"id": f"p{number}", "turns": turns} | fields


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def corpus():
    """Write a file of `count` interviews, or of interviews with the given `ids`."""

    def write(count=0, name="corpus.jsonl", ids=()):
        rows = [interview(n) for n in range(count)] + [interview(n, id=id) for n, id in enumerate(ids)]
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return name

    return write


@pytest.fixture
def text_file():
    def write(name, number=0):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("".join(f"{t['role']}: {t['text']}\n" for t in interview(number)["turns"]))
        return name

    return write


@pytest.fixture
def score():
    """Run `heedful score` in this process."""

    def run(*arguments, input=None):
        return CliRunner().invoke(app, ["score", *arguments], input=input, catch_exceptions=False)

    return run


@pytest.fixture
def rows(score):
    def run(*arguments, input=None):
        printed = score(*arguments, "--format", "jsonl", input=input).stdout
        return [json.loads(line) for line in printed.splitlines()]

    return run


@pytest.fixture
def spawn():
    """Start a Python module in a process of its own, which ends with the test."""
    started = []

    def start(*arguments, module="heedful_cli", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        started.append(subprocess.Popen([sys.executable, "-m", module, *arguments], **options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            time.sleep(0.005)

    return wait


@pytest.fixture
def result():
    return Result.model_validate(
        {
            "outcome": "elevated",
            "probability": 0.7134,
            "prevalence": 0.25,
            "phq": {"score": 13.2, "low": 7, "high": 19, "coverage": 0.8, "scale": "PHQ-8"},
            "evidence": [{"turn": 1, "start": 0, "end": 9, "weight": 0.8, "symptom": "sleep"}],
            "words": 412,
            "model": {"name": "default", "hash": "ab" * 32},
        }
    )


@pytest.fixture
def scoring(monkeypatch):
    """Pass every result through `change(result, transcript)`, and list the ids that get scored."""

    def patch(change=lambda result, transcript: result):
        scored, real = [], Scorer.score

        def changed(self, transcript, **options):
            scored.append(transcript.id)
            return change(real(self, transcript, **options), transcript)

        monkeypatch.setattr(Scorer, "score", changed)
        return scored

    return patch
