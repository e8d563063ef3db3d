"""A long table's rows, gathered by interview in constant memory."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice

from heedful.reading import limits
from heedful.reading.assemble import assemble
from heedful.reading.documents import text_utterances
from heedful.reading.entry import Entry
from heedful.reading.formats.table import Row, Table, table_utterances
from heedful.reading.utterance import Options
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Transcript

_BATCH_ROWS = 1000


def _bounded(rows: Iterable[Row]) -> list[Row]:
    """Stop just past the limits, where loading the interview will refuse it."""
    kept, characters, words = [], 0, 0
    for row in islice(rows, limits.MAX_TURNS + 1):
        kept.append(row)
        characters += len(row[1])
        words += len(row[1].split(maxsplit=limits.MAX_WORDS))
        if characters > limits.MAX_CHARACTERS or words > limits.MAX_WORDS:
            break
    return kept


def table_entries(table: Table, options: Options) -> Iterator[Entry]:
    for place, (id, rows, is_alone) in enumerate(_interviews_in(table), 1):
        yield Entry(id, None if is_alone else place, _from_rows, (rows, table.per_second), options)


def _from_rows(table: tuple[Sequence[Row], int], options: Options, id: str | None = None) -> Transcript:
    rows, per_second = table
    limits.check(len(rows), limits.MAX_TURNS, "turns")
    limits.check_length([row[1] for row in rows])
    if any(row[0].strip() for row in rows):
        return assemble(table_utterances(rows, per_second), options, id)
    # With no speaker column, the labels may be in the text.
    utterances = text_utterances("\n".join(row[1] for row in rows), options)
    if not any(utterance.speaker for utterance in utterances):
        utterances = table_utterances(rows, per_second)
    return assemble(utterances, options, id)


def _interviews_in(table: Table) -> Iterator[tuple[str | None, list[Row], bool]]:
    """Each interview's id and rows, in order of first appearance, and whether it is the only one.

    Any later row may belong to an earlier interview, so all of them go through SQLite's temporary
    database. It spills to a nameless file once it outgrows its cache.
    """
    if not table.has_ids:
        yield None, _bounded(row for _, row in table.rows), True
        return
    import sqlite3

    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as store:
            store.execute("CREATE TABLE interviews (key TEXT PRIMARY KEY, short TEXT)")
            store.execute("CREATE TABLE batches (key TEXT, rows TEXT)")
            store.execute("CREATE INDEX by_key ON batches (key)")
            for parts, run in groupby(table.rows, lambda pair: pair[0]):
                key = json.dumps(parts)
                store.execute("INSERT OR IGNORE INTO interviews VALUES (?, ?)", (key, json.dumps(parts[0])))
                while batch := [row for _, row in islice(run, _BATCH_ROWS)]:
                    store.execute("INSERT INTO batches VALUES (?, ?)", (key, json.dumps(batch)))
            count, short_ids = store.execute(
                "SELECT count(*), count(DISTINCT short) FROM interviews"
            ).fetchone()
            for (key,) in store.execute("SELECT key FROM interviews ORDER BY rowid"):
                batches = store.execute("SELECT rows FROM batches WHERE key = ? ORDER BY rowid", (key,))
                rows = _bounded(row for (batch,) in batches for row in json.loads(batch))
                parts = json.loads(key)
                yield parts[0] if short_ids == count else "/".join(parts), rows, count == 1
    except sqlite3.OperationalError as error:
        raise InputError(
            f"A long table needs temporary space ({error}). Point TMPDIR at a writable folder with room."
        ) from None
