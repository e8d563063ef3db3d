"""JLPC's prompt categories and what is said in each (Rinaldi et al. 2020, sections 4.5 to 4.7)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.metrics import adjusted_rand_score

from heedful_export.analyses.signal_words import signal_words
from heedful_export.analyses.study import Run, Study, class_means
from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.tables import Cell, Table
from heedful_runtime.encoder import Memo
from heedful_runtime.graph_runner import Floats
from heedful_runtime.passages import Exchange
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview

_FILLER = re.compile(r"\b(?:um|uh|you know|well|oh|so|i mean|like)\b")
_OTHER_SEEDS = 2
_PROMPTS_SHOWN = 5
_ERRORS_SHOWN = 2
_QUOTED_WORDS = 60


@dataclass(frozen=True, repr=False)
class Answer:
    """An exchange, its prompt's strongest category (from 1), and its share of the raw score."""

    interview: Interview
    exchange: Exchange
    category: int
    contribution: float
    prompt: Floats


class Categories:
    """Reads the first run's model: another fit numbers its categories differently."""

    def __init__(self, study: Study) -> None:
        self._study, self._run = study, study.runs[0]
        self._answers = list(categorised(self._run.pipeline(), study.corpus, study.memo))
        by_category = defaultdict(list)
        for answer in self._answers:
            by_category[answer.category].append(answer)
        self._by_category = dict(sorted(by_category.items(), key=lambda item: -len(item[1])))

    def section(self) -> Section:
        tables = [self._sizes(), self._stability(), self._speech(), self._signal_words()]
        note = (
            "A prompt belongs to the category of its highest membership; empty categories are left out. "
            "These tables describe one fitted model on the whole corpus, so they suggest hypotheses and "
            "test none. Ask for quotes to see the prompts and the responses behind errors."
        )
        return Section.of(f"Prompt categories: {self._study.name}", tables, note)

    def quotes(self) -> list[Table]:
        name = self._study.name
        prompts = (
            (category, count, _quoted(prompt.split()) or "(no prompt)")
            for category, own in self._by_category.items()
            for prompt, count in Counter(a.exchange.prompt for a in own).most_common(_PROMPTS_SHOWN)
        )
        return [
            Table.of(
                f"The commonest prompts of each category: {name}", ("Category", "Asked", "Prompt"), prompts
            ),
            Table.of(
                f"The responses behind the strongest errors: {name}",
                ("Category", "Error", "Interview", "Share of the score", "Prompt", "Response"),
                self._errors(),
                "From held-out interviews that the model got wrong.",
            ),
        ]

    def _sizes(self) -> Table:
        rows = (
            (
                category,
                len(own),
                len({answer.exchange.prompt for answer in own}),
                float(np.mean([len(answer.exchange.prompt.split()) for answer in own])),
            )
            for category, own in self._by_category.items()
        )
        return Table.of("", ("Category", "Answers", "Distinct prompts", "Mean prompt words"), rows)

    def _stability(self) -> Table:
        study, runs = self._study, dict[int, Run]()
        if study.refit:
            split = study.splits[0]
            seeds = range(split.seed + 1, split.seed + 1 + _OTHER_SEEDS)
            runs = {split.seed: self._run} | {
                seed: study.refit(split, {"seed": seed, "calibrate": False}) for seed in seeds
            }
        assigned = {
            seed: {
                a.exchange.prompt: a.category for a in categorised(run.pipeline(), study.corpus, study.memo)
            }
            for seed, run in runs.items()
        }
        rows = []
        for (one, first), (other, second) in combinations(assigned.items(), 2):
            shared = sorted(first.keys() & second.keys())
            index = adjusted_rand_score([first[p] for p in shared], [second[p] for p in shared])
            used = " and ".join(str(len(set(own.values()))) for own in (first, second))
            rows.append((f"{one} and {other}", len(shared), used, float(index)))
        return Table.of(
            "Stability across seeds",
            ("Seeds", "Distinct prompts", "Categories used", "Adjusted Rand index"),
            rows,
            "The same people, other starting weights. An index of 1 is the same grouping; 0 is chance.",
        )

    def _speech(self) -> Table:
        rows = (
            (
                category,
                *class_means((a.interview, len(a.exchange.words)) for a in own),
                *class_means((a.interview, 100 * filler_rate(a.exchange.words)) for a in own),
            )
            for category, own in self._by_category.items()
        )
        return Table.of(
            "Answer length and fillers",
            (
                "Category",
                "Words, positive",
                "Words, negative",
                "p",
                "Fillers, positive",
                "Fillers, negative",
                "p",
            ),
            rows,
            "Means over people; Welch's t-test, uncorrected. Fillers are per 100 words: um, uh, you know, "
            "well, oh, so, I mean, like.",
        )

    def _signal_words(self) -> Table:
        prompts = {}
        for category, own in self._by_category.items():
            commonest = Counter(answer.exchange.prompt for answer in own).most_common(1)[0][0]
            prompts[category] = next(a.prompt for a in own if a.exchange.prompt == commonest)
        return signal_words(self._study, prompts)

    def _errors(self) -> Iterator[tuple[Cell, ...]]:
        pairs = zip(self._run.test, self._run.predictions, strict=True)
        wrong = {i.id for i, p in pairs if p.score is not None and p.leans_positive != i.label}
        for category, own in self._by_category.items():
            for error, label, sign in (("false positive", 0, 1), ("false negative", 1, -1)):
                misleading = [
                    a
                    for a in own
                    if a.interview.id in wrong and a.interview.label == label and sign * a.contribution > 0
                ]
                for a in sorted(misleading, key=lambda a: -abs(a.contribution))[:_ERRORS_SHOWN]:
                    texts = (
                        " ".join(side).split() for side in (a.exchange.asked, a.exchange.answered.values())
                    )
                    yield category, error, a.interview.id, a.contribution, *map(_quoted, texts)


def categorised(pipeline: Pipeline, interviews: Sequence[Interview], memo: Memo) -> Iterator[Answer]:
    for interview in interviews:
        features = pipeline.features(interview.turns, memo)
        output = pipeline.head(features) if features else None
        if not features or not output or output.categories is None or output.contributions is None:
            continue
        rows_of = defaultdict(list)
        for row, passage in enumerate(features.passages):
            rows_of[passage.exchange].append(row)
        for exchange, rows in rows_of.items():
            category, share = output.categories[rows[0]].argmax() + 1, output.contributions[rows].sum()
            yield Answer(interview, exchange, int(category), float(share), features.prompts[rows[0]])


def filler_rate(words: Sequence[str]) -> float:
    """The paper's fillers and discourse markers, per word."""
    return len(_FILLER.findall(" ".join(words).lower())) / len(words)


def _quoted(words: Sequence[str]) -> str:
    return " ".join(words[:_QUOTED_WORDS]) + (" …" if len(words) > _QUOTED_WORDS else "")
