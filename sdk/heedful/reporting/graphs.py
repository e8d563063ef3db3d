"""A model's input graphs as visual summaries (Agarwal et al. 2024, section 7), one panel for each view."""

from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from heedful.reporting.layout import Drawing, draw
from heedful.reporting.quotes import question_of
from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.keywords import KeywordGraph, keyword_graphs
from heedful_runtime.passages import Exchange, Passage
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.similarity import cosines, interleaved, similarity_graph
from heedful_runtime.transcript import Turn

MOST_PASSAGES = 24
MOST_KEYWORDS = 18
_EDGES_PER_NODE = 2
_MAIN_KEYWORDS = 3
_EXCERPT_LENGTH = 70
_KEYWORD_LENGTH = 16


class Group(NamedTuple):
    """Joined nodes, and the words of the best connected one."""

    labels: list[str]
    excerpt: str


class Panel(NamedTuple):
    """`total` counts the nodes, drawn or not. `turns` holds each drawn node's turn number, if it has one."""

    view: str
    drawing: Drawing
    total: int
    turns: Sequence[int] = ()
    groups: Sequence[Group] = ()


class _Sentence(NamedTuple):
    node: int
    turn: int
    text: str


def similarity_panels(turns: Sequence[Turn], pipeline: Pipeline, features: Features) -> list[Panel]:
    graph = pipeline.manifest.graph
    if graph is None:
        return []
    shown = features.select(np.sort(_heaviest(features.weights, MOST_PASSAGES)))
    adjacency = similarity_graph(shown, graph.thresholds, graph.multi_view)
    adjacency *= cosines(interleaved(shown.prompts, shown.answers))
    asked = {p.exchange: row for row, p in enumerate(shown.passages) if p.exchange.prompt}
    questions = [
        _Sentence(2 * row, _question_turn(turns, exchange), question_of(exchange, _EXCERPT_LENGTH))
        for exchange, row in asked.items()
    ]
    answers = [_Sentence(2 * row + 1, p.spans()[0].turn, _excerpt(p)) for row, p in enumerate(shown.passages)]
    views = [
        ("questions", questions, len({p.exchange for p in features.passages if p.exchange.prompt})),
        ("answers", answers, len(features)),
    ]
    return [_sentence_panel(*view, adjacency) for view in views if len(view[1]) > 1]


def keyword_panels(pipeline: Pipeline, features: Features) -> list[Panel]:
    graphs = keyword_graphs(features, pipeline.head.inputs.topics)
    views = ("questions", "answers") if len(graphs) == 2 else ("both",)
    return [
        _keyword_panel(view, graph)
        for view, graph in zip(views, graphs, strict=True)
        if sum(map(bool, graph.keywords)) > 1
    ]


def _sentence_panel(view: str, sentences: list[_Sentence], total: int, adjacency: Floats) -> Panel:
    nodes, numbers = [s.node for s in sentences], [s.turn + 1 for s in sentences]
    edges = _strongest_edges(adjacency, nodes)
    labels = [
        f"{number}{chr(ord('a') + numbers[:place].count(number)) if numbers.count(number) > 1 else ''}"
        for place, number in enumerate(numbers)
    ]
    drawing = draw(labels, edges)
    groups = [
        Group([labels[node] for node in members], sentences[members[edges[members].sum(1).argmax()]].text)
        for members in drawing.components
        if len(members) > 1
    ]
    return Panel(view, drawing, total, numbers, groups)


def _keyword_panel(view: str, graph: KeywordGraph) -> Panel:
    weights = graph.members.sum(axis=1)
    named = [node for node in _heaviest(weights, len(weights)) if graph.keywords[node]]
    nodes = named[:MOST_KEYWORDS]
    edges = _strongest_edges(graph.adjacency, nodes)
    words = [graph.keywords[node] or "" for node in nodes]
    labels = [word if len(word) <= _KEYWORD_LENGTH else f"{word[: _KEYWORD_LENGTH - 1]}…" for word in words]
    return Panel(view, draw(labels, edges, stressed=_MAIN_KEYWORDS), len(named))


def _strongest_edges(adjacency: Floats, nodes: list[int]) -> Floats:
    """The graph among `nodes`, with only each one's strongest edges: all of them would make a tangle."""
    edges: Floats = adjacency[np.ix_(nodes, nodes)]
    np.fill_diagonal(edges, 0)
    kept = np.zeros_like(edges, bool)
    np.put_along_axis(kept, np.argsort(-edges, kind="stable")[:, :_EDGES_PER_NODE], True, axis=1)
    edges[~(kept | kept.T)] = 0
    return edges


def _heaviest(weights: Floats, count: int) -> list[int]:
    rows: list[int] = np.argsort(-weights, kind="stable")[:count].tolist()
    return rows


def _question_turn(turns: Sequence[Turn], exchange: Exchange) -> int:
    earlier = reversed(range(min(exchange.answered)))
    return next(turn for turn in earlier if turns[turn].role == "interviewer" and turns[turn].text.strip())


def _excerpt(passage: Passage) -> str:
    return shorten(passage.verbatim(), _EXCERPT_LENGTH, placeholder=" …")
