"""DAIC-WOZ and E-DAIC folders, as their licence holders receive them."""

import re
from collections import defaultdict
from pathlib import Path

from heedful.reading import files_in, read, read_rows
from heedful_export.corpus.checks import some
from heedful_export.corpus.labels import read_labels
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview, Transcript, Turn

_TRANSCRIPT = re.compile(r"(\d+)_transcript\.csv", re.IGNORECASE)
_TABLE = re.compile(r"(?:full_)?(train|dev|test)_split\w*\.csv", re.IGNORECASE)
_GENDERS = {0: "female", 1: "male"}


def transcripts_in(folder: Path) -> dict[str, list[Path]]:
    """By participant; empty if this is no DAIC folder."""
    found = defaultdict(list)
    for path in files_in(folder):
        if name := _TRANSCRIPT.fullmatch(path.name):
            found[name[1]].append(path)
    return dict(found)


def interviews(
    folder: Path, transcripts: dict[str, list[Path]], rows: list[Interview] | None, participant: str | None
) -> list[Interview]:
    """The participants of `rows`, or else of the official split tables."""
    if not (rows := rows or _split_labels(folder)):
        raise InputError(f"Labels are missing in {folder}. Put the corpus's *_split*.csv tables in it.")
    if missing := [row.id for row in rows if row.id not in transcripts]:
        raise InputError(
            f"The labels name participants without a transcript: {some(missing)}. "
            "Unpack their archives into the folder, or remove their rows."
        )
    return [row.model_copy(update={"turns": _turns(transcripts[row.id], participant)}) for row in rows]


def _split_labels(folder: Path) -> list[Interview]:
    """The labelled rows of the official split tables. One test table is published without labels."""
    rows: dict[tuple[str, str], Interview] = {}
    for path in files_in(folder):
        if name := _TABLE.fullmatch(path.name):
            split = name[1].lower()
            for row in read_labels(path):
                if split != "test" or row.phq is not None or row.label is not None:
                    meta = {"scale": "PHQ-8"}
                    if (gender := row.meta.get("gender")) is not None:
                        meta["gender"] = _GENDERS.get(gender, gender)
                    rows[split, row.id] = row.model_copy(update={"split": split, "meta": meta})
    return list(rows.values())


def _turns(files: list[Path], participant: str | None) -> tuple[Turn, ...]:
    """One participant's turns, on which all their files must agree."""
    turns = _read(files[0], participant).turns
    for other in files[1:]:
        if _read(other, participant).turns != turns:
            raise InputError(
                f"One participant has two different transcripts: {files[0]} and {other}. "
                "Move the wrong one out of the folder."
            )
    return turns


def _read(file: Path, participant: str | None) -> Transcript:
    has_speakers = any("speaker" in row for row in read_rows(file))
    return read(file, participant, single_speaker=not has_speakers)
