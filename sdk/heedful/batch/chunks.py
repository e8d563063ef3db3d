"""A task and its inputs as they travel to another process, and the work there."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import version

from heedful.batch.rows import Item, Row
from heedful.batch.task import Task, explained
from heedful_runtime.errors import ModelError

_CHUNK_ITEMS = 32
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class PackedTask:
    """A task as it travels. A worker unpacks it, and so loads the model, once."""

    pickled: bytes = field(repr=False)
    model_hash: str
    release: str


@dataclass(frozen=True)
class Chunk:
    """Pickled items. A cluster's logs show a call's arguments, so they are kept out of the repr."""

    items: tuple[bytes, ...] = field(default=(), repr=False)


def pack(task: Task) -> PackedTask:
    return PackedTask(pickle.dumps(task), task.scorer.model.hash, version("heedful"))


def chunks_of(items: Iterable[Item]) -> Iterator[Chunk]:
    held: list[bytes] = []
    for item in items:
        try:
            held.append(pickle.dumps(item))
        except (RecursionError, MemoryError) as error:
            held.append(pickle.dumps(Item(item.id, explained(error))))
        if len(held) == _CHUNK_ITEMS or sum(map(len, held)) >= _CHUNK_BYTES:
            yield Chunk(tuple(held))
            held = []
    if held:
        yield Chunk(tuple(held))


def score_chunk(packed: PackedTask, chunk: Chunk) -> list[Row]:
    task = _unpacked(packed)
    return [task(pickle.loads(item)) for item in chunk.items]


@lru_cache(maxsize=4)
def _unpacked(packed: PackedTask) -> Task:
    if (release := version("heedful")) != packed.release:
        raise ModelError(f"A worker runs Heedful {release}, not {packed.release}. Install the same release.")
    try:
        task: Task = pickle.loads(packed.pickled)
    except ModelError as error:
        raise ModelError(
            f"A worker cannot load the model. It needs a copy at the same path. {error}"
        ) from None
    if task.scorer.model.hash != packed.model_hash:
        raise ModelError(
            f"A worker's model has the hash {task.scorer.model.hash[:12]}, not {packed.model_hash[:12]}. "
            "Give every worker the same bundle."
        )
    return task
