"""A cache that lasts while one interview is read. Any short line may be a label, so it holds speech too."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

Answer = TypeVar("Answer")
_KNOWN: ContextVar[dict[tuple[object, str], Any] | None] = ContextVar("known", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    before = _KNOWN.set({})
    try:
        yield
    finally:
        _KNOWN.reset(before)


def remembered(work_out: Callable[[str], Answer]) -> Callable[[str], Answer]:
    """Cache it inside `remembering`, and not at all outside."""

    @wraps(work_out)
    def recall(text: str) -> Answer:
        if (known := _KNOWN.get()) is None:
            return work_out(text)
        if (key := (work_out, text)) not in known:
            known[key] = work_out(text)
        answer: Answer = known[key]
        return answer

    return recall
