"""An interview's features as the arrays that a head takes. Training and scoring both get them from here."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.keywords import KeywordGraph, Topics, cross_edges, keyword_graphs
from heedful_runtime.manifest import GraphSpec
from heedful_runtime.parts import Parts
from heedful_runtime.similarity import similarity_graph

# Attention and edges stay inside windows of this many rows, so that work is linear in an interview's length.
WINDOW = 128
_FAINT = 0.01

Arrays = dict[str, NDArray[Any]]


class HeadInputs:
    """Always `answers`, `prompts` [rows, size] and `weights` [rows]; a row of weight 0 is padding.

    Linear and similarity graphs put a dimension of windows before these, and a similarity graph adds
    `adjacency` [windows, 2 * rows, 2 * rows]. A keyword graph adds `members` [nodes, 2 * rows] and
    `adjacency` [nodes, nodes]. Where there are two views, the prompts' has the even places.
    """

    def __init__(self, graph: GraphSpec | None, parts: Parts) -> None:
        self.graph = graph
        self.topics = [Topics(parts.arrays(name)) for name in graph.topics] if graph else []

    def __call__(self, features: Features) -> Arrays:
        graph = self.graph
        if graph is None:
            return _rows(features)
        if graph.kind == "keywords":
            return _rows(features) | _keywords(keyword_graphs(features, self.topics))
        windows = _windows(features)
        inputs = [_rows(window) for window in windows]
        if graph.kind == "similarity":
            for arrays, window in zip(inputs, windows, strict=True):
                arrays["adjacency"] = similarity_graph(window, graph.thresholds, graph.multi_view)
        return stacked(inputs)


def stacked(inputs: Sequence[Arrays]) -> Arrays:
    """Arrays of the same name along a new first dimension, padded with zeros."""
    return {name: _padded([arrays[name] for arrays in inputs]) for name in inputs[0]}


def _padded(arrays: Sequence[Floats]) -> Floats:
    if len(arrays) == 1:
        return arrays[0][None]
    padded = np.zeros(
        (len(arrays), *map(max, zip(*(array.shape for array in arrays), strict=True))), np.float32
    )
    for place, array in zip(padded, arrays, strict=True):
        place[tuple(map(slice, array.shape))] = array
    return padded


def _rows(features: Features) -> Arrays:
    return {"answers": features.answers, "prompts": features.prompts, "weights": features.weights}


def _windows(features: Features) -> list[Features]:
    if len(features) <= WINDOW:
        return [features]
    # Faint rows go last, so that they cannot push the others into different windows.
    order = np.argsort(features.weights < _FAINT * features.weights.max(), kind="stable")
    return [features.select(order[start : start + WINDOW]) for start in range(0, len(order), WINDOW)]


def _keywords(graphs: list[KeywordGraph]) -> Arrays:
    if len(graphs) == 1:
        return {"members": graphs[0].members, "adjacency": graphs[0].adjacency}
    nodes = 2 * max(len(graph.keywords) for graph in graphs)
    members = np.zeros((nodes, 2 * graphs[0].members.shape[1]), np.float32)
    adjacency = np.zeros((nodes, nodes), np.float32)
    prompts, answers = (slice(view, 2 * len(graph.keywords), 2) for view, graph in enumerate(graphs))
    for view, (graph, places) in enumerate(zip(graphs, (prompts, answers), strict=True)):
        members[places, view::2] = graph.members
        adjacency[places, places] = graph.adjacency
    adjacency[prompts, answers] = cross_edges(*graphs)
    adjacency[answers, prompts] = adjacency[prompts, answers].T
    return {"members": members, "adjacency": adjacency}
