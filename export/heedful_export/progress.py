"""Progress on standard error. Only a caller that asks for it gets any."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

_shown = ContextVar("shown", default=False)


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def progress(items: Iterable[Any] | None = None, *, description: str, total: int | None = None) -> Any:
    """A bar that appears once the work has taken a while."""
    if not _shown.get():
        return tqdm(items, disable=True)
    wait = 0.5 if sys.stderr.isatty() else 10  # a log keeps every update
    return tqdm(items, description, total, leave=False, delay=wait, mininterval=wait)
