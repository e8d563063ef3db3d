"""Scoring in other processes: in order, in chunks, and with a bound on what is in flight."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import islice
from typing import Any, Protocol

from heedful.batch.chunks import Chunk, PackedTask, chunks_of, pack, score_chunk
from heedful.batch.rows import Item, Row
from heedful.batch.task import Task
from heedful_runtime.errors import HeedfulError

_CHUNKS_PER_WORKER = 3


class WorkerLostError(HeedfulError):
    """A worker died while it held a chunk."""


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, task: PackedTask, chunk: Chunk) -> Any:
        """Start on a chunk, and return a ticket for `rows`."""

    def rows(self, ticket: Any) -> list[Row]:
        """Wait for a chunk. After a WorkerLostError, every other ticket may be void."""

    def close(self) -> None: ...


def score_on(workers: Workers, task: Task, items: Iterable[Item]) -> Iterator[Row]:
    packed, chunks = pack(task), chunks_of(items)
    flying: deque[tuple[Chunk, Any]] = deque()
    while True:
        room = max(_CHUNKS_PER_WORKER * workers.count - len(flying), 0)
        flying.extend((chunk, workers.submit(packed, chunk)) for chunk in islice(chunks, room))
        if not flying:
            return
        chunk, ticket = flying.popleft()
        try:
            yield from workers.rows(ticket)
        except WorkerLostError:
            yield from _one_by_one(workers, task, chunk)
            flying = deque((chunk, workers.submit(packed, chunk)) for chunk, _ in flying)


def _one_by_one(workers: Workers, task: Task, chunk: Chunk) -> Iterator[Row]:
    """Find the input, if any, that kills a worker, so that it costs only its own row."""
    packed = pack(task)
    for item in chunk.items:
        try:
            yield from workers.rows(workers.submit(packed, Chunk((item,))))
        except WorkerLostError:
            workers.rows(workers.submit(packed, Chunk()))  # if they die of nothing, the input is not to blame
            yield task.failed(
                pickle.loads(item), "The worker that scored it died, perhaps for lack of memory."
            )


class Pool(Workers):
    """Processes on this machine. They start on first use, and again after one has died."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: ProcessPoolExecutor | None = None

    @property
    def count(self) -> int:
        return self._count

    def submit(self, task: PackedTask, chunk: Chunk) -> Future[list[Row]] | None:
        if self._pool is None:
            # Forking saves each worker half a second of imports, but only Linux does it safely.
            context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            self._pool = ProcessPoolExecutor(self._count, context, initializer=_follow_parent)
        try:
            return self._pool.submit(score_chunk, task, chunk)
        except BrokenExecutor:
            return None

    def rows(self, ticket: Future[list[Row]] | None) -> list[Row]:
        if ticket is None or isinstance(ticket.exception(), BrokenExecutor):
            self.close()
            raise WorkerLostError("The worker processes keep dying. Try fewer --jobs, with --resume.")
        return ticket.result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()
