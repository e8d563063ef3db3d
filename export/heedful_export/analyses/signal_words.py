"""The words that move JLPC's score most in each category (Rinaldi et al. 2020, section 4.6)."""

from collections.abc import Mapping, Sequence

import numpy as np

from heedful_export.analyses.study import Study
from heedful_export.corpus import person_of
from heedful_export.corpus.common_words import common_words
from heedful_export.evaluation.tables import Table
from heedful_runtime.encoder import Reading
from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.passages import Exchange, Passage, passages_of
from heedful_runtime.transcript import Interview

_MOST_WORDS = 3000
_SHOWN = 10


def signal_words(study: Study, prompts: Mapping[int, Floats]) -> Table:
    """`prompts` holds the vector of one typical prompt for each category."""
    pipeline, words = study.runs[0].pipeline(), _common_words(study.corpus)
    rows = []
    if count := min(_SHOWN, len(words) // 2):
        encoder = pipeline.encoder
        vectors = encoder.embed([Reading([], encoder.tokenize(word)) for word in words], study.memo)
        for category, prompt in prompts.items():
            others = [vector for other, vector in prompts.items() if other != category]
            signals = pipeline.head(_probe(vectors, prompt, others)).contributions
            assert signals is not None
            ranked = [words[row] for row in np.argsort(-signals[: len(words)], kind="stable")]
            rows.append((category, ", ".join(ranked[:count]), ", ".join(ranked[::-1][:count])))
    return Table.of(
        "Signal words",
        ("Category", "Towards positive", "Towards negative"),
        rows,
        "Each word is scored as the answer to the category's commonest prompt. Only words that at least "
        "five people used are ranked.",
    )


def _probe(vectors: Floats, prompt: Floats, others: Sequence[Floats]) -> Features:
    """An interview in which every word answers `prompt`, and the other categories are each asked once.

    Given the memberships JLPC is linear, so the words' contributions rank as their dot products with the
    decision weights do.
    """
    answers = np.concatenate([vectors, np.zeros((len(others), vectors.shape[1]), np.float32)])
    prompts = np.stack([prompt] * len(vectors) + list(others))
    weights = np.ones(len(answers), np.float32)
    weights[: len(vectors)] /= len(vectors)
    return Features([Passage(Exchange(0), 0, 1, "")] * len(answers), answers, prompts, weights, weights)


def _common_words(corpus: Sequence[Interview]) -> list[str]:
    texts = [[passage.text for passage in passages_of(interview.turns)] for interview in corpus]
    return common_words(texts, [person_of(interview) for interview in corpus])[:_MOST_WORDS]
