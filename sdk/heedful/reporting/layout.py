"""Places a small graph's labelled nodes, the same way every time: joined ones near, none overlapping."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.graph_runner import Floats

WIDTH = 340
NODE_HEIGHT = 24
_LETTER_WIDTH = 7.4
_GAP = 10
_STEPS = 80
_SPOT_SPACING = 4


class Node(NamedTuple):
    label: str
    x: float
    y: float
    width: float
    is_stressed: bool


class Edge(NamedTuple):
    one: Node
    other: Node
    strength: float


class Drawing(NamedTuple):
    """`components` lists the nodes of each connected part, the largest first."""

    nodes: list[Node]
    edges: list[Edge]
    components: list[list[int]]
    height: int
    width: int = WIDTH
    node_height: int = NODE_HEIGHT


def draw(labels: Sequence[str], adjacency: Floats, stressed: int = 0) -> Drawing:
    """Lay out two or more nodes. The first `stressed` of them are to stand out."""
    widths = np.array([max(len(label) * _LETTER_WIDTH + 14, NODE_HEIGHT + 4) for label in labels]).round()
    height = min(90 + 14 * len(labels), 360)
    hops = _hops(adjacency > 0)
    places = _apart(_points(hops), widths, height)
    nodes = [
        Node(label, x, y, float(widths[node]), node < stressed)
        for node, (label, (x, y)) in enumerate(zip(labels, places.tolist(), strict=True))
    ]
    edges = [
        Edge(nodes[one], nodes[other], float(adjacency[one, other]))
        for one, other in np.argwhere(np.triu(adjacency, 1) > 0)
    ]
    components = dict.fromkeys(tuple(np.flatnonzero(row).tolist()) for row in np.isfinite(hops))
    return Drawing(nodes, edges, sorted(map(list, components), key=len, reverse=True), height)


def _hops(joined: NDArray[np.bool_]) -> NDArray[Any]:
    """The length of the shortest path between each two nodes (Floyd and Warshall)."""
    hops = np.where(joined, 1, np.inf)
    np.fill_diagonal(hops, 0)
    for via in range(len(hops)):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    return hops


def _points(hops: NDArray[Any]) -> NDArray[Any]:
    """Places in the unit square. Nodes without an edge wait along the bottom, to leave the others room."""
    alone = np.isfinite(hops).sum(axis=1) == 1
    points = np.full((len(hops), 2), 0.5 if alone.all() else 1.0)
    points[alone, 0] = (np.arange(alone.sum()) + 0.5) / max(alone.sum(), 1)
    if not alone.all():
        points[~alone] = _spread(hops[np.ix_(~alone, ~alone)]) * (1, 0.75 if alone.any() else 1)
    return points


def _spread(hops: NDArray[Any]) -> NDArray[Any]:
    """Points in the unit square whose distances follow `hops`, by stress majorisation."""
    joined = np.isfinite(hops)
    wanted = np.where(joined, hops, hops[joined].max() + 1) ** 0.8
    pull = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    points = np.random.default_rng(0).normal(size=(len(hops), 2))
    for _ in range(_STEPS):
        offsets = points[:, None] - points
        directions = offsets / np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), 1e-9)
        targets = points + wanted[..., None] * directions
        points = (points + (pull[..., None] * targets).sum(axis=1) / pull.sum(axis=1, keepdims=True)) / 2
    scaled: NDArray[Any] = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return scaled


def _apart(points: NDArray[Any], widths: NDArray[Any], height: int) -> NDArray[Any]:
    """Each node in turn, the widest first, takes the free spot nearest to its point."""
    spots = np.mgrid[0:WIDTH:_SPOT_SPACING, 0:height:_SPOT_SPACING].reshape(2, -1)
    halves = np.stack([widths, np.full_like(widths, NODE_HEIGHT)], axis=1)[..., None] / 2 + _GAP / 2
    size, places = np.array([[WIDTH], [height]]), np.zeros((len(points), 2), int)
    placed: list[int] = []
    for node in np.argsort(-widths, kind="stable"):
        half = halves[node]
        clashes = ((spots < half) | (spots > size - half)).any(axis=0).astype(int)
        for other in placed:
            clashes += (np.abs(spots - places[other, :, None]) < half + halves[other]).all(axis=0)
        wanted = half + _GAP + points[node, :, None] * (size - 2 * (half + _GAP))
        distances = np.hypot(*(spots - wanted))
        places[node] = spots[:, (clashes * size.sum() + distances).argmin()]
        placed.append(node)
    return places
