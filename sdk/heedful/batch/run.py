"""One run of `heedful score`, from its paths to its last row."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any

from heedful.batch.formats import Csv, Fhir, Format, JsonLines, Resumable
from heedful.batch.inputs import status_of
from heedful.batch.options import Options
from heedful.batch.output import ResultsFile, Stream, opened
from heedful.batch.rows import Item, Row, printable
from heedful.batch.summary import Progress, Summary
from heedful.batch.table import Card, Table
from heedful.batch.task import Task
from heedful.scorer import Scorer

if TYPE_CHECKING:
    from heedful.batch.resume import Earlier


def run(options: Options) -> Summary:
    """Write a row for every input, then a summary to standard error."""
    scorer, summary = options.scorer(), Summary()
    inputs = options.inputs()
    with ExitStack() as stack:
        output = _open(options, scorer, stack)
        inputs.outputs += filter(None, map(status_of, (output.file, sys.stderr)))
        items, format = _choose_format(options, scorer, iter(inputs), _in_colour(output.file))
        earlier = None
        if options.resume and isinstance(output, ResultsFile) and isinstance(format, Resumable):
            from heedful.batch.resume import Earlier

            earlier = Earlier(output, format, scorer.model.hash)
            items, summary.kept = earlier.marked(items), earlier.count
        rows = _score(options, Task(scorer, format, options.explain), items, stack)
        on_screen, single = output.file.isatty(), isinstance(format, Card)
        if sys.stderr.isatty() and not single:
            rows = _with_progress(rows, stack.enter_context(closing(Progress(inputs, summary, on_screen))))
        _write(rows, format, output, earlier, summary)
    summary.notes += [
        f"{printable(name)} is this run's output, and was left out" for name in sorted(inputs.left_out)
    ]
    if inputs.renamed:
        summary.notes.append(f"{inputs.renamed:,} had an id already used, and got their place added to it")
    if options.subject and summary.rows - summary.failed > 1:
        summary.notes.append(f"All are filed under {options.subject}: check that they are that one person's")
    if not (single and on_screen):
        print("\n" * on_screen + summary.text(_in_colour(sys.stderr)), file=sys.stderr)
    return summary


def _open(options: Options, scorer: Scorer, stack: ExitStack) -> Stream:
    if path := options.results_file:
        return ResultsFile(path, options.settings(scorer), stack)
    return Stream(opened(options.output, "ab", stack) if options.output else sys.stdout.buffer)


def _choose_format(
    options: Options, scorer: Scorer, items: Iterator[Item], colour: bool
) -> tuple[Iterator[Item], Format]:
    if options.format_name != "table":
        return items, {"jsonl": JsonLines(), "csv": Csv(), "fhir": Fhir(options.subject)}[options.format_name]
    first = list(islice(items, 2))
    return chain(first, items), Card(colour) if len(first) == 1 else Table(
        scorer.model, scorer.prevalence, colour
    )


def _score(options: Options, task: Task, items: Iterable[Item], stack: ExitStack) -> Iterator[Row]:
    if options.jobs == 1 and not options.scheduler:
        return map(task, items)
    from heedful.batch.workers import Pool, score_on

    if options.scheduler:
        from heedful.batch.cluster import Cluster

        return score_on(stack.enter_context(closing(Cluster(options.scheduler))), task, items)
    return score_on(stack.enter_context(closing(Pool(options.jobs))), task, items)


def _with_progress(rows: Iterator[Row], progress: Progress) -> Iterator[Row]:
    for row in rows:
        progress.hide()
        yield row
        progress.show()
    progress.close()


def _write(
    rows: Iterator[Row], format: Format, output: Stream, earlier: "Earlier | None", summary: Summary
) -> None:
    for row in earlier.matched(rows) if earlier else ():
        summary.add(row)
    header = b"" if earlier and earlier.has_header else format.header().encode()
    for row in rows:
        if earlier and not summary.rows:
            earlier.check_remainder(row)
        output.write(header + row.line, row.fingerprint)
        header = b""
        summary.add(row)
    output.write(format.footer().encode())


def _in_colour(file: IO[Any]) -> bool:
    understood = os.environ.get("TERM") != "dumb" if os.name != "nt" else "WT_SESSION" in os.environ
    return file.isatty() and understood and not os.environ.get("NO_COLOR")
