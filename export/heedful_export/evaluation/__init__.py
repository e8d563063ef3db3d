"""Measuring, calibrating and describing models. Needs the `evaluate` extra.

Only a call to `compare` imports torch.
"""

from heedful_runtime.errors import MissingExtraError

try:
    import sklearn  # noqa: F401
except ImportError:
    raise MissingExtraError.of("evaluate", "Evaluation") from None

from heedful_export.evaluation.calibration import Policy, fit_calibration, is_informative
from heedful_export.evaluation.cards import card
from heedful_export.evaluation.comparing import compare
from heedful_export.evaluation.evaluating import evaluate
from heedful_export.evaluation.fingerprints import fingerprints_of, seen_in
from heedful_export.evaluation.measurement import Estimate, Measurement, measure
from heedful_export.evaluation.predictions import Prediction, predict
from heedful_export.evaluation.results import Results

__all__ = [
    "Estimate",
    "Measurement",
    "Policy",
    "Prediction",
    "Results",
    "card",
    "compare",
    "evaluate",
    "fingerprints_of",
    "fit_calibration",
    "is_informative",
    "measure",
    "predict",
    "seen_in",
]
