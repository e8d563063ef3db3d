"""JLPC's latent prompt categories (Rinaldi et al. 2020), as one interview's questions fall into them."""

from typing import NamedTuple

import numpy as np

from heedful.reporting.quotes import question_of
from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats

_QUESTION_LENGTH = 110


class Category(NamedTuple):
    """`questions` maps each to the number of the turn that first answers it, the most typical first.

    share: of the weight of all answers. effect: its answers' part of the log-odds.
    """

    number: int
    questions: dict[str, int]
    share: float
    effect: float | None


def categories_of(features: Features, memberships: Floats | None, effects: Floats | None) -> list[Category]:
    """Each question stands under its likeliest category. The weightiest category comes first."""
    if memberships is None:
        return []
    has_question = np.array([bool(passage.exchange.prompt) for passage in features.passages])
    likeliest = np.where(has_question, memberships.argmax(axis=1), -1)
    found = []
    for category in np.unique(likeliest[has_question]).tolist():
        rows = np.flatnonzero(likeliest == category)
        typical = rows[np.argsort(-memberships[rows, category], kind="stable")]
        questions: dict[str, int] = {}
        for exchange in dict.fromkeys(features.passages[row].exchange for row in typical):
            questions.setdefault(question_of(exchange, _QUESTION_LENGTH), min(exchange.answered) + 1)
        share = float(features.weights[rows].sum() / features.weights.sum())
        effect = None if effects is None else float(effects[rows].sum())
        found.append(Category(category + 1, questions, share, effect))
    return sorted(found, key=lambda category: -category.share)
