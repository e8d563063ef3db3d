"""The papers' views of an interview. Where the scoring model has none, a zoo model may draw it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Generic, TypeVar

import heedful_zoo
from heedful.reporting.categories import Category, categories_of
from heedful.reporting.graphs import Panel, keyword_panels, similarity_panels
from heedful_runtime.encoder import Memo
from heedful_runtime.features import Features
from heedful_runtime.pipeline import Analysis, Pipeline
from heedful_runtime.transcript import Turn

Item = TypeVar("Item")


@dataclass(frozen=True, repr=False)
class View(Generic[Item]):
    """`borrowed` names the model that drew it, if that is not the one that scored."""

    items: list[Item]
    borrowed: str | None


@dataclass(frozen=True, repr=False)
class Research:
    turns: Sequence[Turn]
    pipeline: Pipeline
    analysis: Analysis
    memo: Memo

    def categories(self) -> View[Category] | None:
        def draw(pipeline: Pipeline, features: Features) -> list[Category]:
            weights = self.analysis.weights if pipeline is self.pipeline else None
            return categories_of(features, pipeline.head(features).categories, weights)

        output = self.analysis.output
        return self._view(draw, output is not None and output.categories is not None, "jlpc")

    def similarity(self) -> View[Panel] | None:
        return self._view(partial(similarity_panels, self.turns), self._reads("similarity"), "similarity-mv")

    def keywords(self) -> View[Panel] | None:
        return self._view(keyword_panels, self._reads("keywords"), "kcg-mv")

    def _reads(self, kind: str) -> bool:
        graph = self.pipeline.manifest.graph
        return graph is not None and graph.kind == kind

    def _view(
        self, draw: Callable[[Pipeline, Features], list[Item]], is_own: bool, lender: str
    ) -> View[Item] | None:
        pipeline, features = self.pipeline, self.analysis.features
        if features is None or not (is_own or lender in heedful_zoo.names()):
            return None
        if not is_own:
            pipeline = zoo_pipeline(lender)
            features = pipeline.features(self.turns, self.memo)
        items = draw(pipeline, features) if features else []
        return View(items, None if is_own else lender) if items else None


@cache
def zoo_pipeline(name: str) -> Pipeline:
    return Pipeline(heedful_zoo.load(name))
