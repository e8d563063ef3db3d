"""How much and how fast people speak (Rutowski et al. 2019, figures 1, 2 and 6). No model is involved."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from heedful_export.analyses.study import CLASSES, class_means
from heedful_export.corpus.gating import answers_of, timed_turns, words_of
from heedful_export.evaluation.sections import Chart, Section
from heedful_export.evaluation.tables import Cell, Table
from heedful_runtime.transcript import Interview

_LEAST_PER_POINT = 5
_RATE_BINS = (1, 5, 10, 20, 40, 80, 160, 320)

Lengths = Sequence[tuple[Interview, list[int]]]


def speech(corpus: Sequence[Interview]) -> Section:
    lengths = [(i, [words_of(answer) for answer in answers_of(i.turns)]) for i in corpus]
    timed = [(i, words, seconds) for i in corpus for words, seconds in timed_turns(i.turns)]
    note = "" if timed else "No turn has a start and an end, so there is no speaking rate."
    items = [*_distributions(lengths), *_order(lengths), *(_rate(timed) if timed else ())]
    return Section.of("Lengths and speaking rate", items, note)


def _distributions(lengths: Lengths) -> Iterator[Table | Chart]:
    units = {
        "Words per interview": [(i, sum(words)) for i, words in lengths],
        "Words per answer": [(i, count) for i, words in lengths for count in words],
    }
    shares = np.linspace(0, 0.99, 34)
    rows: list[tuple[Cell, ...]] = []
    for unit, values in units.items():
        by_class = {name: [n for i, n in values if i.label == label] for label, name in CLASSES.items()}
        by_class = {name: own for name, own in by_class.items() if own}
        curves = {name: zip(np.quantile(own, shares), shares, strict=True) for name, own in by_class.items()}
        yield Chart.of(unit, "Participant words", "Share that is no longer", curves)
        rows += [
            (unit, name, len(own), *np.quantile(own, [0.25, 0.5, 0.75]).round().astype(int).tolist())
            for name, own in by_class.items()
        ]
    yield Table.of("", ("", "Class", "Count", "Lower quartile", "Median", "Upper quartile"), rows)


def _order(lengths: Lengths) -> Iterator[Chart]:
    curves: dict[str, list[tuple[float, float]]] = {name: [] for name in CLASSES.values()}
    for label, name in CLASSES.items():
        for place in range(max(len(words) for _, words in lengths)):
            own = [words[place] for i, words in lengths if i.label == label and len(words) > place]
            if len(own) < _LEAST_PER_POINT:
                break
            curves[name].append((place + 1, float(np.mean(own))))
    yield Chart.of("Length by answer order", "Answer", "Mean words", curves)
    for answers, count in Counter(len(words) for _, words in lengths if len(words) > 1).most_common(1):
        alike = np.array([words for _, words in lengths if len(words) == answers])
        ends = {"shortest": alike.min(axis=1), "longest": alike.max(axis=1)}
        found = {name: alike == end[:, None] for name, end in ends.items()}
        # Answers of equal length share the place.
        shares = {n: enumerate((at / at.sum(axis=1)[:, None]).mean(axis=0), 1) for n, at in found.items()}
        title = f"Where the extremes fall ({count} interviews of {answers} answers)"
        yield Chart.of(title, "Answer", "Share of interviews", shares, "bars")


def _rate(timed: Sequence[tuple[Interview, int, float]]) -> Iterator[Table | Chart]:
    labels, words, seconds = np.array([(i.label, count, time) for i, count, time in timed], float).T
    interviews = {interview.id: interview for interview, _, _ in timed}
    totals = {name: np.zeros(2) for name in interviews}
    for interview, count, time in timed:
        totals[interview.id] += count, time
    means = class_means((interviews[name], count / time) for name, (count, time) in totals.items())
    yield Table.of(
        "Speaking rate",
        ("", "Everyone", "Positive", "Negative", "p"),
        [("Words a second", words.sum() / seconds.sum(), *means)],
        "The classes' rates are means over people, compared by Welch's t-test.",
    )
    bins = np.digitize(words, _RATE_BINS)
    curves = {
        name: [
            (words[rows].mean(), words[rows].sum() / seconds[rows].sum())
            for rows in ((bins == number) & (labels == label) for number in np.unique(bins))
            if rows.sum() >= _LEAST_PER_POINT
        ]
        for label, name in CLASSES.items()
    }
    yield Chart.of("Speaking rate by length", "Words in the turn", "Words a second", curves)
