"""Loading on a second processor."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread


@contextmanager
def alongside(preload: Callable[[], object]) -> Iterator[None]:
    """Run `preload` on a thread that ends with the block, if there is a second processor.

    It may not run, and its errors are dropped, so it must only fill a cache that the caller then reads.
    """

    def quietly() -> None:
        with suppress(Exception):
            preload()

    helper = Thread(target=quietly)
    if _processors() > 1:
        with suppress(RuntimeError):  # the host allows no more threads
            helper.start()
    try:
        yield
    finally:
        if helper.is_alive():
            helper.join()


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
