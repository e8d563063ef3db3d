"""Does this device give the results that the model gave when it was made?"""

import os
import sys
import time
from dataclasses import dataclass

from heedful.scorer import Scorer
from heedful_runtime.errors import ModelError
from heedful_runtime.manifest import Reference
from heedful_runtime.result import ModelId, Result

# CPUs round int8 activations a little differently.
TOLERANCE = 0.005


@dataclass(frozen=True)
class DeviceCheck:
    model: ModelId
    references: int
    mismatches: int
    largest_difference: float
    first_ms: float
    each_ms: float
    peak_mb: float | None


def check_device(model: str | os.PathLike[str] = "default") -> DeviceCheck:
    started = time.perf_counter()
    pipeline = Scorer(model).pipeline
    references = pipeline.manifest.references
    if not references:
        raise ModelError("This bundle has no reference inputs to replay. Make it with `heedful train`.")
    pipeline.analyse(references[0].turns)
    ready = time.perf_counter()
    pairs = [(reference, pipeline.analyse(reference.turns).result) for reference in references]
    return DeviceCheck(
        model=pipeline.model,
        references=len(pairs),
        mismatches=sum(not _matches(*pair) for pair in pairs),
        largest_difference=max(_difference(*pair) for pair in pairs),
        first_ms=1000 * (ready - started),
        each_ms=1000 * (time.perf_counter() - ready) / len(pairs),
        peak_mb=peak_memory_mb(),
    )


def _difference(reference: Reference, result: Result) -> float:
    return abs((reference.probability or 0) - (result.probability or 0))


def _matches(reference: Reference, result: Result) -> bool:
    same = (reference.outcome, reference.flags) == (result.outcome, result.flags)
    return same and _difference(reference, result) <= TOLERANCE


def peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
