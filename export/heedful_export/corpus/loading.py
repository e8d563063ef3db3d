"""A corpus from JSON Lines, a folder of transcripts with a labels table, or a DAIC folder."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from heedful.reading import check_labels, files_in, read_many
from heedful_export.corpus import daic
from heedful_export.corpus.checks import check_distinct, check_labelled, check_splits, some
from heedful_export.corpus.labels import read_labels
from heedful_runtime.errors import InputError
from heedful_runtime.result import Scale
from heedful_runtime.transcript import Interview, Transcript

CUT_OFF = 10
_SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
_TABLE_NAMES = ("labels.csv", "labels.tsv")

Corpus = str | os.PathLike[str] | Iterable[Interview]


def load_corpus(
    corpus: Corpus,
    labels: str | os.PathLike[str] | None = None,
    *,
    participant: str | None = None,
    single_speaker: bool = False,
    labelled: bool = True,
) -> list[Interview]:
    """Read and check a corpus, or check interviews that are already in memory.

    `labels` is a table of labels by id; a folder's `labels.csv` is found without it. A label follows the
    `phq` where there is one, and a split is "train", "dev", "test" or None. With `labelled`, every
    interview must have a label.
    """
    if isinstance(corpus, str | os.PathLike):
        corpus = _read(Path(corpus), Path(labels) if labels else None, participant, single_speaker)
    elif labels:
        raise InputError("A labels table goes with a corpus's path. Give these interviews their own labels.")
    interviews = [_settled(interview) for interview in corpus]
    if not interviews:
        raise InputError("The corpus holds no interviews. Check its path.")
    check_distinct(interviews)
    check_splits(interviews)
    if labelled:
        check_labelled(interviews)
    return interviews


def scale_of(interviews: Sequence[Interview]) -> Scale:
    """PHQ-9, unless the corpus says PHQ-8 by its layout, a column's name or `meta.scale`."""
    return "PHQ-8" if any(interview.meta.get("scale") == "PHQ-8" for interview in interviews) else "PHQ-9"


def _settled(interview: Interview) -> Interview:
    if not isinstance(interview, Interview):
        raise InputError(f"A corpus is a path or a list of Interviews, not of {type(interview).__name__}.")
    check_labels(interview)
    split = (interview.split or "").strip().lower()
    if split and split not in _SPLITS:
        raise InputError(f"The split of {some([interview.id])} is unknown. Use 'train', 'dev' or 'test'.")
    label = interview.label if interview.phq is None else int(interview.phq >= CUT_OFF)
    return interview.model_copy(update={"label": label, "split": _SPLITS.get(split)})


def _read(path: Path, table: Path | None, participant: str | None, single_speaker: bool) -> list[Interview]:
    if not path.exists():
        raise InputError(f"The corpus {path} does not exist. Give a JSON Lines file or a folder.")
    if path.is_dir() and not table:
        table = next((file for file in files_in(path) if file.name.lower() in _TABLE_NAMES), None)
    rows = read_labels(table) if table else None
    if (transcripts := daic.transcripts_in(path)) and all(row.id.isdigit() for row in rows or ()):
        return daic.interviews(path, transcripts, rows, participant)
    found = [
        (_names(transcript, file.relative_to(path if path.is_dir() else path.parent)), transcript)
        for file in files_in(path)
        if file.name.lower() not in _TABLE_NAMES and not (table and file.resolve() == table.resolve())
        for transcript in read_many(file, participant, single_speaker=single_speaker)
    ]
    if rows is not None:
        return _joined(found, rows)
    if not all(isinstance(transcript, Interview) for _, transcript in found):
        raise InputError(
            f"Labels are missing in {path}. A JSON Lines row needs an 'id', and a 'label' or 'phq'. A folder "
            "of transcripts needs a labels.csv with those columns, where the id is the file's name."
        )
    return [_as_interview(transcript, names[0]) for names, transcript in found]


def _names(transcript: Transcript, file: Path) -> list[str]:
    """What a labels table may call a transcript: its own id, or its file with or without the suffix."""
    by_file = [file.with_suffix("").as_posix(), file.as_posix(), file.stem, file.name]
    return [transcript.id, *by_file] if transcript.id else by_file


def _as_interview(transcript: Transcript, name: str) -> Interview:
    return transcript if isinstance(transcript, Interview) else Interview(id=name, turns=transcript.turns)


def _joined(found: list[tuple[list[str], Transcript]], rows: list[Interview]) -> list[Interview]:
    check_distinct(rows)
    row_of = {row.id: row for row in rows}
    interviews = []
    for names, transcript in found:
        interview = _as_interview(transcript, names[0])
        if row := next((row_of[name] for name in names if name in row_of), None):
            given = {field: getattr(row, field) for field in row.model_fields_set - {"turns"}}
            if "label" in given or "phq" in given:
                given = {"label": None, "phq": None} | given
            interview = interview.model_copy(update=given | {"meta": interview.meta | row.meta})
        interviews.append(interview)
    if unused := sorted(row_of.keys() - {interview.id for interview in interviews}):
        raise InputError(
            f"The labels table names interviews that the corpus lacks: {some(unused)}. "
            "An id is the interview's own, or its file's name."
        )
    return interviews
