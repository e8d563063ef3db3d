"""Files, text and lists in; transcripts out."""

import io
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeAlias

from heedful_runtime.errors import InputError, InputTypeError
from heedful_runtime.transcript import Interview, Role, Transcript, Turn

Source: TypeAlias = (
    Transcript | os.PathLike[str] | str | Sequence[Mapping[str, Any] | Turn] | Mapping[str, Any]
)
_ROLES: dict[str, Role] = {
    "interviewer": "interviewer",
    "assistant": "interviewer",
    "participant": "participant",
    "user": "participant",
}
_LABEL = re.compile(r"^(interviewer|participant|assistant|user):", re.I | re.M)


def role_named(label: str) -> Role:
    if not isinstance(label, str) or label.lower() not in _ROLES:
        raise InputError("Unknown role. Use 'interviewer' or 'participant'.")
    return _ROLES[label.lower()]


def _turn(item: Any) -> Turn:
    if isinstance(item, Turn):
        return item
    if item["role"] in ("system", "tool"):
        return Turn(role="interviewer", text="")
    text = item.get("text") or item.get("content") or ""
    return Turn(role=role_named(item["role"]), text=text, start=item.get("start"), end=item.get("end"))


def as_transcript(
    source: Source, *, participant: str | None = None, single_speaker: bool = False
) -> Transcript:
    if isinstance(source, Transcript):
        return source
    if isinstance(source, os.PathLike):
        return read(source, participant, single_speaker=single_speaker)
    if not isinstance(source, str | list | tuple | Mapping):
        raise InputTypeError("A transcript is a Transcript, a Path, text or a list of turns.")
    if not source:
        raise InputError("The transcript is empty.")
    if isinstance(source, str):
        parts = _LABEL.split(source)
        if len(parts) == 1:
            return Transcript(turns=(Turn(role="participant", text=source),), roles_from="single_speaker")
        source = [{"role": r, "text": t.strip()} for r, t in zip(parts[1::2], parts[2::2], strict=True)]
    try:
        if isinstance(source, Mapping):
            kind = Interview if "id" in source else Transcript
            return kind.model_validate({**source, "turns": [_turn(t) for t in source["turns"]]})
        return Transcript(turns=tuple(map(_turn, source)))
    except (KeyError, TypeError, ValueError):
        raise InputError("Each turn needs a known role and a text.") from None


@dataclass(frozen=True)
class Entry:
    id: str | None
    place: int | None
    content: Any = field(repr=False)

    def load(self) -> Transcript:
        return as_transcript(self.content)


def files_in(path: str | os.PathLike[str]) -> Iterator[Path]:
    path = Path(path)
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith((".", "~$")):
            yield from files_in(child)


def entries(
    source: str | os.PathLike[str] | IO[bytes], participant: str | None = None, single_speaker: bool = False
) -> Iterator[Entry]:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                yield from entries(file, participant, single_speaker)
        except OSError as error:
            raise InputError(f"Cannot read the file: {error.strerror}.") from None
        return
    lines = io.TextIOWrapper(source, "utf-8-sig")
    for number, line in enumerate(lines, 1):
        if number == 1 and not (line.startswith("{") and line.rstrip().endswith("}")):
            yield Entry(None, None, line + lines.read())
        elif line.strip():
            try:
                row = json.loads(line)
            except ValueError:
                row = {}
            yield Entry(row.get("id"), number, row)


def read_many(
    path: str | os.PathLike[str], participant: str | None = None, *, single_speaker: bool = False
) -> Iterator[Transcript]:
    for file in files_in(path):
        for entry in entries(file, participant, single_speaker):
            yield entry.load()


def read(
    path: str | os.PathLike[str], participant: str | None = None, *, single_speaker: bool = False
) -> Transcript:
    found = list(read_many(path, participant, single_speaker=single_speaker))
    if len(found) != 1:
        raise InputError("Expected one interview. Use read_many for several.")
    return found[0]
