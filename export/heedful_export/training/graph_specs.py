"""What a graph needs from the training data: cosine thresholds, or topic models."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from heedful_export.corpus.common_words import common_words
from heedful_export.heads.settings import Settings
from heedful_runtime.errors import InputError
from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.head_inputs import WINDOW
from heedful_runtime.keywords import view_texts
from heedful_runtime.manifest import GraphSpec
from heedful_runtime.parts import Parts
from heedful_runtime.similarity import interleaved, unit

_MOST_WORDS = 5000
_SPOKEN = (
    "like really yeah yes just okay know mean sort kind actually basically bit lot quite thing things got "
    "did does doing going think say right sure maybe probably pretty tell"
)
_EMPTY_WORDS = ENGLISH_STOP_WORDS | set(_SPOKEN.split())
_SAMPLED_INTERVIEWS = 300
# Corpora repeat their prompts, so cosines tie. A threshold stays clear of ties, where rounding would decide.
_MARGIN = 1e-4


def fit_graph(
    graph: GraphSpec,
    interviews: Sequence[Features],
    people: Sequence[str] | None,
    settings: Settings,
    parts: Parts,
) -> GraphSpec:
    if graph.kind == "similarity":
        sample = interviews[:: -(-len(interviews) // _SAMPLED_INTERVIEWS)]
        if graph.multi_view:
            views = [[f.prompts for f in sample], [f.answers for f in sample]]
        else:
            views = [[interleaved(f.prompts, f.answers) for f in sample]]
        found = [_threshold(view, settings.density) for view in views]
        return graph.model_copy(update={"thresholds": (found[0], found[-1])})
    if graph.kind == "keywords":
        if people is None:
            raise InputError(
                "A keyword graph needs `people`, who said each interview, to leave out rare words."
            )
        texts = [view_texts(features) for features in interviews]
        by_view = zip(*texts, strict=True) if graph.multi_view else [[[*p, *a] for p, a in texts]]
        names = [parts.add_arrays("topics", _topics(view, people, settings)) for view in by_view]
        return graph.model_copy(update={"topics": tuple(names)})
    return graph


def _threshold(interviews: Sequence[Floats], density: float) -> float:
    """The cosine that the share `density` of the pairs within an interview reach."""
    units = [unit(vectors[vectors.any(axis=1)][:WINDOW]) for vectors in interviews]
    pairs = np.concatenate([(vectors @ vectors.T)[np.triu_indices(len(vectors), 1)] for vectors in units])
    return float(np.quantile(pairs, 1 - density)) - _MARGIN if len(pairs) else 0.5


def _topics(texts: Sequence[Sequence[str]], people: Sequence[str], settings: Settings) -> dict[str, Any]:
    """NMF over tf-idf, with each sentence as a document."""
    words = [w for w in common_words(texts, people) if _is_topical(w)][:_MOST_WORDS]
    if not words:
        return {"words": np.array([], str), "idf": np.ones(0), "components": np.ones((1, 0), np.float32)}
    tfidf = TfidfVectorizer(analyzer=str.split, vocabulary=words)
    sentences = tfidf.fit_transform([text for own in texts for text in dict.fromkeys(own) if text])
    nmf = NMF(min(settings.topics, *sentences.shape), init="nndsvda", max_iter=60, random_state=settings.seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        components = nmf.fit(sentences).components_
    return {"words": np.array(words), "idf": tfidf.idf_, "components": components.astype(np.float32)}


def _is_topical(word: str) -> bool:
    return len(word) > 2 and word not in _EMPTY_WORDS and "'" not in word and not word.isdigit()
