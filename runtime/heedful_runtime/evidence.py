"""Which passages moved the score."""

import numpy as np

from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.head import Head
from heedful_runtime.manifest import Calibration
from heedful_runtime.passages import Passage
from heedful_runtime.result import Evidence, Symptom

MOST_PASSAGES = 8
_LEAST_SHARE = 0.005
_OCCLUSION_WINDOW = 64


def exact_weights(contributions: Floats, features: Features, calibration: Calibration) -> Floats:
    """Each passage's part of the log likelihood ratio; they sum to it."""
    shares = features.weights / features.weights.sum()
    weights: Floats = calibration.slope * contributions + calibration.intercept * shares
    return weights


def occlusion_weights(head: Head, features: Features, calibration: Calibration) -> Floats:
    """How far the log likelihood ratio falls without each passage.

    A long interview is occluded a window at a time, so that the work stays linear in its length.
    """
    weights = np.zeros(len(features), np.float32)
    neutral = -calibration.intercept / calibration.slope if calibration.slope else 0.0
    for rows in np.array_split(np.arange(len(features)), -(-len(features) // _OCCLUSION_WINDOW)):
        whole = head(features.select(rows)).score
        share = features.weights[rows].sum() / features.weights.sum()
        for row in rows:
            without = head(features.select(rows[rows != row])).score if len(rows) > 1 else neutral
            weights[row] = share * calibration.slope * (whole - without)
    return weights


def strongest(weights: Floats) -> list[int]:
    """The rows worth showing, strongest first."""
    sizes = np.abs(weights)
    rows: list[int] = np.argsort(-sizes, kind="stable")[:MOST_PASSAGES].tolist()
    return [row for row in rows if sizes[row] > _LEAST_SHARE * sizes[rows[0]]]


def evidence_of(passage: Passage, weight: float, symptom: Symptom | None) -> list[Evidence]:
    """A passage that runs over several turns shares its weight among them, by words."""
    return [
        Evidence(turn=turn, start=start, end=end, weight=weight * words / passage.words, symptom=symptom)
        for turn, start, end, words in passage.spans()
    ]
