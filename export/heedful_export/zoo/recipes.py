"""The zoo's models. A new one is a line in RECIPES."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Recipe:
    """`layers` names the encoder. Without `settings`, the head is that encoder's own score readout.

    permissive: taught on public and written text only.
    adapted: the permissive layers, taught further on the mood corpus.
    fine-tuned: the permissive layers, tuned on the mood corpus with ULMFiT's recipe.
    """

    summary: str
    arch: str
    layers: Literal["none", "permissive", "adapted", "fine-tuned"]
    settings: Mapping[str, Any] | None = None
    topic_floor: float | None = None  # in place of the usual one

    @property
    def sees_mood(self) -> bool:
        return self.layers != "permissive"


RECIPES = {
    "permissive": Recipe(
        "The model for products that cannot take GPL terms. No part or teacher of it saw the mood corpus.",
        "response-only",
        "permissive",
    ),
    "default": Recipe(
        "The model to start with. It scores each relevant passage and takes their weighted mean.",
        "response-only",
        "adapted",
        topic_floor=0.85,
    ),
    "jlpc": Recipe(
        "Joint latent prompt categorization (Rinaldi et al. 2020) over the default's encoder.",
        "jlpc",
        "adapted",
        {"steps": 600, "weight_decay": 40.0},
    ),
    "similarity-mv": Recipe(
        "Multi-view sentence-similarity graphs (Agarwal et al. 2024) over the default's encoder.",
        "similarity-mv",
        "adapted",
        {"steps": 400},
    ),
    "kcg-mv": Recipe(
        "Multi-view keyword correlation graphs (Agarwal et al. 2024) over the default's encoder.",
        "kcg-mv",
        "adapted",
        {"steps": 400},
    ),
    "length-gated": Recipe(
        "A fine-tuned language model with length thresholds from cumulative gating (Rutowski et al. 2019).",
        "length-gated",
        "fine-tuned",
        {"epochs": 1, "batch_size": 8, "weight_decay": 20.0},
    ),
    "tiny": Recipe(
        "The fastest model. It scores with word vectors alone, so it is weak on negation and word order. "
        "Only its safety screen uses a transformer.",
        "response-only",
        "none",
        {"steps": 1200},
    ),
}
