"""Finding files and opening them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from heedful.reading.entry import Entry
from heedful.reading.utterance import Options
from heedful_runtime.errors import HeedfulError, InputError
from heedful_runtime.patterns import pattern
from heedful_runtime.transcript import Transcript

_NOT_INPUT = pattern(r"(?i)\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx|.*\.lock)$")
_FILE_NAME = pattern(r"(?i)[^\n]{1,250}\.(?:txt|[ct]sv|jsonl?|ndjson|vtt|srt|docx?|cha|textgrid|md|pdf|xlsx)")


def files_in(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A file itself, or every file under a folder in sorted order, without hidden and lock files."""
    return _walk(Path(path), ())


def _walk(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    try:
        with os.scandir(path) as listing:
            # A broken link is kept, to be reported; a pipe or a device is not.
            names = sorted(c.name for c in listing if c.is_symlink() or c.is_file() or c.is_dir())
    except (OSError, ValueError):
        yield path
        return
    if (real := path.resolve()) not in above:
        for name in names:
            if not _NOT_INPUT.match(name):
                yield from _walk(path / name, (*above, real))


def is_file_name(text: str) -> bool:
    name = text.strip().strip("\"'") if len(text) < 300 else ""
    is_path = name.startswith(("/", "./", "../", "~/")) or name[1:3] == ":\\"
    words = len(name.split())
    if "." in name and _FILE_NAME.fullmatch(name):
        return is_path or (words <= 5 and ": " not in name)
    return is_path and words == 1


def entries(
    source: str | os.PathLike[str] | IO[bytes], participant: str | None = None, single_speaker: bool = False
) -> Iterator[Entry]:
    """The interviews in a file or a binary stream: always at least one, and no error until `load`."""
    from heedful.reading.streams import stream_entries

    options = Options(participant, single_speaker)
    failure: HeedfulError
    try:
        if isinstance(source, str | os.PathLike):
            if "\0" in str(source):
                raise FileNotFoundError
            with Path(source).open("rb") as file:
                yield from stream_entries(file, options)
        else:
            yield from stream_entries(source, options)
        return
    except FileNotFoundError:
        failure = InputError("There is no such file. Check the path; to score text, pass it to score().")
    except OSError as error:
        failure = InputError(f"The file cannot be read: {error.strerror or type(error).__name__}.")
    except HeedfulError as error:
        failure = type(error)(*error.args)
    yield Entry(None, None, _fail, failure, options)


def _fail(error: HeedfulError, options: Options, id: str | None) -> Transcript:
    raise type(error)(*error.args)


def read_rows(
    path: str | os.PathLike[str], is_header: Callable[[list[str]], bool] | None = None
) -> list[dict[str, str]]:
    """The rows of a CSV or TSV file, each under its header's `column_name`s, without empty rows.

    The header is the first line whose names satisfy `is_header`; by default, the first with two names.
    """
    from heedful.reading.decoding import ByteLines, decode_lines
    from heedful.reading.rows import column_name, find_header, split_rows

    try:
        with Path(path).open("rb") as file:
            lines = list(decode_lines(ByteLines(file.read(64), file)))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    header = find_header(lines, is_header or (lambda names: sum(map(bool, names)) > 1))
    if header is None:
        raise InputError(f"{path} has no header row with the expected columns. Save it as CSV with one.")
    width = len(header.names)
    rows: list[dict[str, str]] = []
    for cells in split_rows(
        lines[header.line + 1 :], header.delimiter, lambda cells: len(cells) >= width > 2
    ):
        if any(map(str.strip, cells[width:])):
            raise InputError(
                f"Row {len(rows) + 1} of {path} has more cells than the header. Check its quotes."
            )
        if any(map(str.strip, cells)) and list(map(column_name, cells)) != header.names:
            rows.append(dict(zip(header.names, map(str.strip, [*cells, *[""] * width]), strict=False)))
    return rows
