"""Keyword correlation graphs (Agarwal et al. 2024, section 3.2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.similarity import dot_products, interleaved, unit
from heedful_runtime.tokens import flatten

KEYWORDS = 50
_UPDATES = 40
_TINY = 1e-12


class Topics:
    """An NMF topic model over tf-idf: `words`, their `idf`, and `components` [topics, words]."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.words: list[str] = arrays["words"].tolist()
        self.components: Floats = arrays["components"]
        self._idf = arrays["idf"]
        self._index = {word: index for index, word in enumerate(self.words)}
        self._gram = dot_products(self.components).astype(np.float64)

    def ids(self, text: str) -> list[int]:
        """The known words of a text in plain spelling."""
        return [self._index[word] for word in text.split() if word in self._index]

    def mixture(self, ids: NDArray[np.intp], counts: NDArray[Any]) -> NDArray[Any]:
        """The topic weights of a text with so many of each word, by multiplicative updates."""
        target = np.einsum("tw,w->t", self.components[:, ids], counts * self._idf[ids])
        mixture: NDArray[Any] = target.astype(np.float64)
        for _ in range(_UPDATES):
            mixture *= target / ((self._gram * mixture).sum(axis=1) + _TINY)
        return mixture

    def importance(self, ids: NDArray[np.intp], counts: NDArray[Any]) -> NDArray[Any]:
        """How strongly the text's topics call for each of its words. A word that barely counts is faint."""
        expected = np.einsum("t,tw->w", self.mixture(ids, counts), self.components[:, ids])
        importance: NDArray[Any] = expected * np.minimum(counts, 1)
        return importance


@dataclass(frozen=True, eq=False, repr=False)
class KeywordGraph:
    """One view's graph. A keyword of None names the node of the sentences that have none.

    members [nodes, sentences]: each sentence's weight, in the row of its node.
    adjacency [nodes, nodes]: the mean cosine between two nodes' sentences, at least 0; 1 on the diagonal.
    """

    keywords: list[str | None]
    members: Floats
    adjacency: Floats


def keyword_graph(texts: Sequence[str], vectors: Floats, weights: Floats, topics: Topics) -> KeywordGraph:
    """Each sentence goes to the most important keyword in it. A keyword without sentences has no node."""
    keywords, ranks = _ranked(texts, weights, topics)
    used, node_of = np.unique(ranks, return_inverse=True)
    members = np.zeros((len(used), len(texts)), np.float32)
    members[node_of, np.arange(len(texts))] = weights
    # The mean pairwise cosine of two sets is the dot product of their mean unit vectors.
    shares = members / np.maximum(members.sum(axis=1, keepdims=True), _TINY)
    adjacency = np.maximum(dot_products(np.einsum("kn,nd->kd", shares, unit(vectors))), 0)
    np.fill_diagonal(adjacency, 1)
    return KeywordGraph(
        [keywords[rank] if rank < len(keywords) else None for rank in used], members, adjacency
    )


def keyword_graphs(features: Features, topics: Sequence[Topics]) -> list[KeywordGraph]:
    """With two topic models, the prompts' graph and the answers'. With one, a graph of both, in turn."""
    prompts, answers = view_texts(features)
    if len(topics) == 2:
        return [
            keyword_graph(prompts, features.prompts, features.weights, topics[0]),
            keyword_graph(answers, features.answers, features.weights, topics[1]),
        ]
    texts = [text for pair in zip(prompts, answers, strict=True) for text in pair]
    vectors = interleaved(features.prompts, features.answers)
    return [keyword_graph(texts, vectors, features.weights.repeat(2), topics[0])]


def cross_edges(prompts: KeywordGraph, answers: KeywordGraph) -> Floats:
    """[prompt nodes, answer nodes]: 1 where two nodes hold a question and its answer; less if faint."""
    edges = np.zeros((len(prompts.keywords), len(answers.keywords)), np.float32)
    np.add.at(
        edges, (prompts.members.argmax(axis=0), answers.members.argmax(axis=0)), answers.members.sum(axis=0)
    )
    return np.minimum(edges, 1)


def view_texts(features: Features) -> tuple[list[str], list[str]]:
    """Each row's prompt and answer, in plain spelling."""
    return [p.exchange.prompt for p in features.passages], [p.text for p in features.passages]


def _ranked(texts: Sequence[str], weights: Floats, topics: Topics) -> tuple[list[str], NDArray[np.intp]]:
    """The keywords, best first, and the rank of each text's best; KEYWORDS for a text with none."""
    distinct = {text: place for place, text in enumerate(dict.fromkeys(texts))}  # passages share a prompt
    place_of = [distinct[text] for text in texts]
    tokens, lengths = flatten([topics.ids(text) for text in distinct])
    owners = np.arange(len(distinct)).repeat(lengths)
    ids, word_of = np.unique(tokens, return_inverse=True)
    counts = np.bincount(word_of, np.bincount(place_of, weights)[owners], len(ids))
    best = np.argsort(-topics.importance(ids, counts), kind="stable")[:KEYWORDS]
    word_ranks, text_ranks = np.full(len(ids), KEYWORDS), np.full(len(distinct), KEYWORDS)
    word_ranks[best] = np.arange(len(best))
    np.minimum.at(text_ranks, owners, word_ranks[word_of])
    return [topics.words[index] for index in ids[best]], text_ranks[place_of]
