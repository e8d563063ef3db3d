"""Sentence similarity graphs (Agarwal et al. 2024, section 3.1).

Each row of the features gives two nodes: its prompt is node `2 * row`, and its answer node `2 * row + 1`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats


def unit(vectors: Floats) -> Floats:
    """Each vector at length one; zeros stay zeros."""
    lengths = np.sqrt(np.einsum("nd,nd->n", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, np.float32(1e-12))[:, None]
    return scaled


def dot_products(vectors: Floats) -> Floats:
    # einsum, not matmul: BLAS would start threads, and its sums vary with their number.
    products: Floats = np.einsum("nd,md->nm", vectors, vectors)
    return products


def cosines(vectors: Floats) -> Floats:
    return dot_products(unit(vectors))


def interleaved(prompts: NDArray[Any], answers: NDArray[Any]) -> NDArray[Any]:
    return np.stack([prompts, answers], axis=1).reshape(2 * len(answers), *answers.shape[1:])


def similarity_graph(features: Features, thresholds: tuple[float, float], multi_view: bool = True) -> Floats:
    """The adjacency [2 * rows, 2 * rows] of ones and zeros, with self-loops.

    Multi-view: prompts are joined to prompts and answers to answers where their cosine reaches that view's
    threshold, and each prompt is joined to its answer. Otherwise any two nodes are joined by the
    answers' threshold. The node of an absent prompt has only its self-loop.
    """
    if multi_view:
        edges = np.zeros((2 * len(features), 2 * len(features)), bool)
        edges[0::2, 0::2] = cosines(features.prompts) >= thresholds[0]
        edges[1::2, 1::2] = cosines(features.answers) >= thresholds[1]
        exchanges = np.array([passage.exchange.index for passage in features.passages])
        edges[0::2, 1::2] = edges[1::2, 0::2] = exchanges[:, None] == exchanges
    else:
        edges = cosines(interleaved(features.prompts, features.answers)) >= thresholds[1]
    present = interleaved(np.count_nonzero(features.prompts, axis=1) > 0, np.ones(len(features), bool))
    edges &= present[:, None] & present
    np.fill_diagonal(edges, True)
    return edges.astype(np.float32)
