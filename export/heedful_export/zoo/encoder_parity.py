"""No encoder is shipped unless its graphs give torch's probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import roc_auc_score

from heedful_export.corpus import labels_of
from heedful_export.training import FittedHead
from heedful_export.zoo.student import Student
from heedful_runtime.bundle import Bundle
from heedful_runtime.calibration import probability_of
from heedful_runtime.errors import ModelError
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview

FP32_TOLERANCE = 1e-4
INT8_MEAN_TOLERANCE, INT8_TOLERANCE, INT8_AUC_TOLERANCE = 0.01, 0.1, 0.005


@dataclass(frozen=True)
class Parity:
    """Differences from torch, in probability and in AUC."""

    fp32: float
    int8_mean: float
    int8: float
    int8_auc: float


def check_encoder(
    int8: Bundle, fp32: Bundle, student: Student, head: FittedHead, interviews: Sequence[Interview]
) -> Parity:
    """The two bundles differ only in their layers."""
    exact, quantised, calibration = Pipeline(fp32), Pipeline(int8), int8.manifest.calibration
    rows, kept = [], []
    for interview in interviews:
        analysis, rounded = exact.analyse(interview.turns), quantised.analyse(interview.turns).result
        if analysis.features and rounded.probability is not None:
            features = replace(analysis.features, answers=student.embed(analysis.features.readings))
            wanted = probability_of(float(head.scores([features])[0]), calibration, calibration.prevalence)
            rows.append((wanted, analysis.result.probability, rounded.probability))
            kept.append(interview)
    by_torch, by_fp32, by_int8 = np.array(rows).T
    parity = Parity(
        np.abs(by_fp32 - by_torch).max(),
        np.abs(by_int8 - by_torch).mean(),
        np.abs(by_int8 - by_torch).max(),
        abs(roc_auc_score(labels_of(kept), by_int8) - roc_auc_score(labels_of(kept), by_torch)),
    )
    if not (
        parity.fp32 <= FP32_TOLERANCE
        and parity.int8_mean <= INT8_MEAN_TOLERANCE
        and parity.int8 <= INT8_TOLERANCE
        and parity.int8_auc <= INT8_AUC_TOLERANCE
    ):
        raise ModelError(f"The exported encoder strays too far from torch, so it was not written: {parity}.")
    return parity
