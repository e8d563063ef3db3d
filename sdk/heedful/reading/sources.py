"""The ways in: a path, text, a list or a parsed reply."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from heedful.reading import limits
from heedful.reading.corpus import from_list
from heedful.reading.entry import Entry
from heedful.reading.files import entries, files_in, is_file_name
from heedful.reading.utterance import Options
from heedful_runtime.errors import HeedfulError, InputError, InputTypeError
from heedful_runtime.transcript import Transcript, Turn

Source: TypeAlias = (
    Transcript | os.PathLike[str] | str | Sequence[Mapping[str, Any] | Turn] | Mapping[str, Any]
)


def as_transcript(
    source: Source, *, participant: str | None = None, single_speaker: bool = False
) -> Transcript:
    """Whatever `score` accepts, as a transcript. A `str` is text, and is never opened as a file."""
    if isinstance(source, Transcript):
        limits.check(len(source.turns), limits.MAX_TURNS, "turns")
        limits.check_length([turn.text for turn in source.turns])
        return source
    options = Options(participant, single_speaker)
    if isinstance(source, list | tuple):
        return from_list(source, options)
    if isinstance(source, str):
        return _from_string(source, options)
    if isinstance(source, Mapping):
        from heedful.reading.values import value_entries

        return _only(value_entries(source, options)).load()
    if isinstance(source, os.PathLike):
        return read(source, participant, single_speaker=single_speaker)
    raise InputTypeError(
        f"A transcript cannot be of type {type(source).__name__}. Pass a Transcript, a pathlib.Path, text, "
        'or a list of {"role", "text"} items.'
    )


def _from_string(text: str, options: Options) -> Transcript:
    from heedful.reading.cleaning import clean
    from heedful.reading.texts import text_entries

    if not text.strip():
        raise limits.no_words()
    if is_file_name(text):
        raise InputError(
            "This looks like a file name, and a str is scored as text. Pass pathlib.Path(name) or read(name)."
        )
    entry = _only(text_entries(text, options))
    transcript = entry.load()
    if transcript.roles_from == "single_speaker" and transcript.turns[0].text == clean(text):
        # The caller's own text, untouched, so that evidence points into it.
        return transcript.model_copy(update={"turns": (Turn(role="participant", text=text),)})
    return transcript


def _only(found: Iterable[Entry]) -> Entry:
    first = list(islice(found, 2))
    if len(first) > 1:
        raise limits.several_interviews()
    return first[0]


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not isinstance(os.fspath(path), str):
        raise InputTypeError(f"A path must be a str or a pathlib.Path, not {type(path).__name__}.")
    if path == "":
        raise InputError("The path is empty. Name a file.")
    return Path(path)


def _located(error: HeedfulError, path: Path, entry: Entry | None = None) -> HeedfulError:
    """A path that does not exist may be a transcript passed by mistake, so it is not repeated."""
    if not (os.path.lexists(path) or is_file_name(str(path))):
        return error
    place = f":{entry.place}" if entry and entry.place else ""
    interview = f" (interview {entry.id})" if entry and entry.id else ""
    return type(error)(f"{path}{place}{interview}: {error}")


def read(
    path: str | os.PathLike[str], participant: str | None = None, *, single_speaker: bool = False
) -> Transcript:
    """Read a file of one interview, in any layout that Heedful knows.

    `participant` is the label of the speaker to screen, where the file leaves that unclear.
    `single_speaker` says that a file without speakers is all one participant's own words.
    """
    file = _path(path)
    try:
        if os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
            raise InputError("This is a folder. Use read_many to read every file in it.")
        return _only(entries(file, participant, single_speaker)).load()
    except HeedfulError as error:
        raise _located(error, file) from None


def read_many(
    path: str | os.PathLike[str], participant: str | None = None, *, single_speaker: bool = False
) -> Iterator[Transcript]:
    """Read every interview in a file or under a folder, one at a time. The first bad one raises."""
    root = _path(path)
    is_empty = True
    for file in files_in(root):
        is_empty = False
        for entry in entries(file, participant, single_speaker):
            try:
                transcript = entry.load()
            except HeedfulError as error:
                raise _located(error, file, entry) from None
            yield transcript
    if is_empty:
        raise InputError(f"{root}: The folder holds no files. Check the path.")
