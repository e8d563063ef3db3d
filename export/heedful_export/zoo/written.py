"""Reads the model-written, model-labelled training text. Its README gives the formats."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview, Turn

_EXCHANGE_FILES = (
    "symptoms",
    "contrasts",
    "answers",
    "typed",
    "accounts",
    "safety",
    "safety-pairs",
    "safety-context",
)


class Line(NamedTuple):
    score: float | None
    topic: str | None
    harm: str
    question: str
    answer: str

    @property
    def turns(self) -> list[Turn]:
        asked = [Turn(role="interviewer", text=self.question)] if self.question else []
        return [*asked, Turn(role="participant", text=self.answer)]


class Question(NamedTuple):
    topic: str
    form: str
    text: str


class Reply(NamedTuple):
    kind: str
    strength: int
    text: str


class Frame(NamedTuple):
    slot: str
    score: float | None
    harm: str
    text: str


class Talk(NamedTuple):
    """A whole interview."""

    total: float | None
    kind: str
    lines: list[Line]

    def interview(self, name: str) -> Interview:
        turns = tuple(turn for line in self.lines for turn in line.turns)
        label = None if self.total is None else int(self.total >= 10)
        return Interview.model_validate({"id": name, "turns": turns, "phq": self.total, "label": label})


@dataclass(frozen=True)
class Written:
    lines: list[Line]
    talks: list[Talk]
    questions: list[Question]
    replies: list[Reply]
    prompts: dict[str, list[str]]
    languages: list[tuple[str, str]]
    frames: list[Frame]
    fillers: dict[str, list[tuple[str, str]]]

    @classmethod
    def load(cls, folder: Path) -> "Written":
        prompts: dict[str, list[str]] = {}
        for kind, text in rows_of(folder, "prompts"):
            prompts.setdefault(kind, []).append(text)
        fillers: dict[str, list[tuple[str, str]]] = {}
        for slot, topic, text in rows_of(folder, "fillers"):
            fillers.setdefault(slot, []).append((topic, text))
        talks: list[Talk] = []
        for row in rows_of(folder, "interviews"):
            if row[0].startswith("@"):
                talks.append(Talk(_score(row[0][1:].strip()), row[1], []))
            else:
                talks[-1].lines.append(_line(row))
        return cls(
            [_line(row) for name in _EXCHANGE_FILES for row in rows_of(folder, name)],
            talks,
            [Question(*row) for row in rows_of(folder, "questions")],
            [Reply(kind, int(strength), text) for kind, strength, text in rows_of(folder, "replies")],
            prompts,
            [(language, text) for language, text in rows_of(folder, "languages")],
            [Frame(slot, _score(score), harm, text) for slot, score, harm, text in rows_of(folder, "frames")],
            fillers,
        )

    def split(self) -> tuple["Written", "Written"]:
        """The text to learn from, and the text held out to set thresholds."""

        def part(held: bool) -> Written:
            return Written(
                [line for line in self.lines if _one_in(14, line.answer) == held],
                [talk for talk in self.talks if _one_in(2, talk.lines[0].answer) == held],
                [question for question in self.questions if _one_in(14, question.text) == held],
                self.replies,
                self.prompts,
                [row for row in self.languages if _one_in(14, row[1]) == held],
                [frame for frame in self.frames if _one_in(14, frame.text) == held],
                self.fillers,
            )

        return part(False), part(True)

    def with_revision(self, folder: Path, name: str) -> "Written":
        """With a file that is studied last. Each of its lines counts twice."""
        return replace(self, lines=self.lines + 2 * [_line(row) for row in rows_of(folder, name)])

    @property
    def all_lines(self) -> list[Line]:
        return self.lines + [line for talk in self.talks for line in talk.lines]


def rows_of(folder: Path, name: str) -> list[list[str]]:
    path = folder / f"{name}.txt"
    if not path.is_file():
        raise InputError(f"{path} is missing. Rebuild the zoo from a clone of Heedful.")
    return [line.split("|") for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]


def _line(row: list[str]) -> Line:
    score, topic, harm, question, answer = row
    return Line(_score(score), None if topic == "-" else topic, harm, question, answer)


def _score(text: str) -> float | None:
    return None if text == "-" else float(text)


def _one_in(count: int, text: str) -> bool:
    return zlib.crc32(text.encode()) % count == 0
