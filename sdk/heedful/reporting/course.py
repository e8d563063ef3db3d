"""The score as the interview went on. Only the head runs again; nothing is embedded twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from heedful.reporting.quotes import Quote
from heedful_runtime.calibration import probability_of
from heedful_runtime.gates import Tally
from heedful_runtime.passages import Passage, exchanges_of
from heedful_runtime.pipeline import Analysis, Pipeline
from heedful_runtime.transcript import Turn

MOST_POINTS = 40


class Point(NamedTuple):
    """The probability once the participant had said so many words. It holds until the next point."""

    words: int
    probability: float


@dataclass(frozen=True, repr=False)
class Course:
    points: list[Point]
    quotes: list[tuple[Point, Quote]]


def course_of(
    turns: Sequence[Turn], pipeline: Pipeline, analysis: Analysis, quotes: Sequence[Quote]
) -> Course | None:
    """None without a score, or if there was only ever one."""
    features, manifest = analysis.features, pipeline.manifest
    if features is None:
        return None
    exchanges = exchanges_of(turns, manifest.join_backchannels)
    before = [0, *accumulate(len(exchange.words) for exchange in exchanges)]

    def words_at(passage: Passage) -> int:
        """Words said before the minimum first count there."""
        return max(before[passage.exchange.index] + passage.stop, manifest.lengths.minimum)

    most_relevant = np.maximum.accumulate(features.relevance).tolist()
    rows_at = {
        words_at(passage): row + 1
        for row, passage in enumerate(features.passages)
        if Tally(words_at(passage), most_relevant=most_relevant[row]).is_on_topic(manifest)
    }
    if len(rows_at) < 2:
        return None
    quoted = {words_at(quote.passage) for quote in quotes} & rows_at.keys()
    spread = np.linspace(0, len(rows_at) - 1, MOST_POINTS - len(quoted)).round().astype(int)
    points = {}
    for words in sorted(quoted.union(np.array(list(rows_at))[spread].tolist())):
        score = pipeline.head(features.select(np.arange(rows_at[words]))).score
        points[words] = Point(words, probability_of(score, manifest.calibration, analysis.result.prevalence))
    marked = [(points[words], quote) for quote in quotes if (words := words_at(quote.passage)) in points]
    return Course(list(points.values()), marked)
