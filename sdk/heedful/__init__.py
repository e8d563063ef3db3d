"""Screen interview transcripts for signs of depression, offline. A screen is not a diagnosis."""

# First: its threads spin for a moment once imported, which would slow the loading of a model.
import numpy  # noqa: F401

from heedful.fhir import to_fhir
from heedful.reading import read, read_many
from heedful.reporting import report
from heedful.scorer import Scorer, score
from heedful.session import Session
from heedful_runtime.errors import HeedfulError
from heedful_runtime.result import Evidence, Result
from heedful_runtime.transcript import Transcript, Turn

__all__ = [
    "Evidence",
    "HeedfulError",
    "Result",
    "Scorer",
    "Session",
    "Transcript",
    "Turn",
    "read",
    "read_many",
    "report",
    "score",
    "to_fhir",
]
