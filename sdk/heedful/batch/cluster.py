"""Workers on a Dask cluster. This is the only code in Heedful that sends a transcript over a network."""

import gc
import logging
import time
import uuid
from typing import Any

from heedful.batch.chunks import Chunk, PackedTask, score_chunk
from heedful.batch.rows import Row, printable
from heedful.batch.workers import WorkerLostError, Workers
from heedful_runtime.errors import HeedfulError, MissingExtraError

try:
    import distributed
except ImportError:
    raise MissingExtraError.of("dask", "--scheduler") from None

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120
_POLL_SECONDS = 2
_CLIENT_LOG = logging.getLogger("distributed.client")


class ClusterError(HeedfulError):
    """A cluster that cannot be reached, or cannot do the work."""


class Cluster(Workers):
    """Dask itself gives a dead worker's chunks to the others."""

    def __init__(self, address: str) -> None:
        self._address = printable(address)
        self._last_count = 0
        self._counted = float("-inf")
        self._client = self._connect(address)
        _CLIENT_LOG.disabled = True  # it would add pages of traceback to a ClusterError

    @property
    def count(self) -> int:
        return max(self._threads(), 1)

    def submit(self, task: PackedTask, chunk: Chunk) -> Any:
        try:
            return self._client.submit(score_chunk, task, chunk, key=f"heedful-{uuid.uuid4().hex}")
        except Exception as error:
            raise self._failure(error) from None

    def rows(self, ticket: Any) -> list[Row]:
        last_staffed = time.monotonic()
        while time.monotonic() - last_staffed < NO_WORKER_SECONDS:
            try:
                rows: list[Row] = ticket.result(timeout=_POLL_SECONDS)
                return rows
            except TimeoutError:
                if self._threads():
                    last_staffed = time.monotonic()
            except distributed.KilledWorker:
                raise WorkerLostError("The cluster's workers keep dying. See their logs.") from None
            except HeedfulError:
                raise
            except Exception as error:
                raise self._failure(error) from None
        raise ClusterError(
            f"The scheduler at {self._address} has had no worker for {NO_WORKER_SECONDS} seconds. "
            "Start one with `dask worker`."
        )

    def close(self) -> None:
        self._client.close()
        _CLIENT_LOG.disabled = False

    def _connect(self, address: str) -> Any:
        try:
            return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = printable(str(error))
        gc.collect()  # a failed client that is still there at exit holds it up for 20 seconds
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {self._address}. Check that `dask scheduler` runs there, "
            f"and any TLS settings. Dask said: {cause}"
        )

    def _threads(self) -> int:
        """Workers come and go, so they are counted again every few seconds."""
        if time.monotonic() - self._counted >= _POLL_SECONDS:
            try:
                self._last_count = sum(self._client.nthreads().values())
            except Exception as error:
                raise self._failure(error) from None
            self._counted = time.monotonic()
        return self._last_count

    def _failure(self, error: Exception) -> ClusterError:
        """Dask's errors share no base class, and their messages can hold a task's data."""
        return ClusterError(
            f"The cluster at {self._address} failed ({type(error).__name__}). Check that the scheduler is "
            "running, and that it and the workers have this release of Heedful. --resume continues a run."
        )
