"""Continuing a results file. Nothing in it changes until every row in it has been matched with its input."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from heedful.batch.formats import Resumable
from heedful.batch.output import ResultsFile
from heedful.batch.rows import Gist, Item, RefusedError, Row, printable
from heedful.batch.task import UNKNOWN


class Earlier:
    """The rows that an earlier run left. They must be those of this run's first inputs, in order."""

    def __init__(self, output: ResultsFile, format: Resumable, model_hash: str) -> None:
        self._output, self._format, self._model_hash = output, format, model_hash
        self._file, self._journal = output.file, output.journal
        header = format.header().encode()
        self._file.seek(0)
        start = self._file.read(max(len(header), 1))
        self._known = bool(start) and self._journal.load()
        if not header.startswith(start[: len(header)]):
            raise self._refusal("it does not start with the header of this --format")
        output.keep = self._file.seek(len(header) if start == header else 0)
        self.has_header = output.keep > 0
        self.count = sum(line.endswith(b"\n") for line in self._file)
        self._file.seek(output.keep)
        self._journal.keep(self.count)
        self._covered = len(self._journal)
        self._known |= self.count > 0 or bool(header)

    def marked(self, items: Iterable[Item]) -> Iterator[Item]:
        """Inputs that the journal covers need to be read, but not scored."""
        for number, item in enumerate(items):
            yield replace(item, score=False) if number < self._covered else item

    def matched(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Take the rows that the file has from `rows`, and yield them as the file has them."""
        done = 0
        for done, row in enumerate(islice(rows, self.count), 1):
            line = self._file.readline()
            gist = self._check(done, line, row)
            self._output.keep += len(line)
            yield replace(row, status=gist.status, flags=gist.flags)
        if done < self.count:
            raise self._refusal(f"it has {self.count:,} rows, but the inputs give only {done:,}")

    def check_remainder(self, first_new: Row) -> None:
        """A half-written line is dropped, but a file of one line may be something else altogether."""
        if not self._known and not first_new.line.startswith(self._file.read(len(first_new.line) + 1)):
            raise self._refusal("it does not hold results in this --format")

    def _check(self, number: int, line: bytes, row: Row) -> Gist:
        try:
            gist = self._format.gist(line.decode())
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self._refusal(f"row {number:,} is not a result in this --format") from None
        if gist.model_hash not in (None, self._model_hash):
            raise self._refusal(f"row {number:,} was made with another --model")
        name = printable(row.id)
        if gist.id != self._format.gist(self._format.failure(row.id, "?")).id:
            raise self._refusal(
                f"row {number:,} is for {printable(str(gist.id))}, but that input is now {name}"
            )
        if number > self._covered:
            if line != row.line:
                raise self._refusal(f"the row for {name} was made with other options or another input")
            self._journal.fingerprints += row.fingerprint
        elif self._journal[number - 1] not in (row.fingerprint, UNKNOWN):
            raise self._refusal(f"the input {name} has changed since its row was written")
        return gist

    def _refusal(self, cause: str) -> RefusedError:
        return RefusedError(
            f"Cannot resume {self._output.name}: {cause}. Repeat the earlier run's inputs and options, "
            "choose another output, or start again with --overwrite."
        )
