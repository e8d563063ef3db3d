"""What a model knows after so many words (Rutowski et al. 2019, sections 3.2 and 3.3)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from heedful_export.abstentions import with_medians
from heedful_export.analyses.study import Study, auc_of, shown
from heedful_export.corpus import labels_of
from heedful_export.corpus.gating import GATES, Turns, answers_of, cut, gated_scores, words_of
from heedful_export.evaluation.calibration import Array
from heedful_export.evaluation.measurement import Estimate, roc_of
from heedful_export.evaluation.predictions import ungated_score
from heedful_export.evaluation.sections import Chart, Section
from heedful_export.evaluation.tables import Cell, Table
from heedful_export.progress import progress
from heedful_runtime.calibration import log_ratio
from heedful_runtime.encoder import Memo
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview, Turn
from heedful_runtime.words import word_spans

_ANSWER_COUNTS = (1, 2, 3, 4, 6, 10, 20, 40)
_HALVED_LENGTHS = (20, 60, 150, np.inf)
_LEAST_LONGER = 0.1
_ROC_CURVES = 4
_NOTE = (
    "Each text is cut after so many participant words, and scored without gates. A shorter text stays "
    "whole. An answer takes its interview's label. A curve stops when "
    f"fewer than {_LEAST_LONGER:.0%} of its texts are longer."
)


@dataclass(frozen=True, repr=False)
class _Text:
    """`scores` holds the score at each of GATES and, last, in full."""

    interview: Interview
    words: int
    scores: Array


@dataclass(frozen=True, repr=False)
class _Person:
    """`openings` are the first answers, by their count; `halves`, a long answer's words and two scores."""

    whole: _Text
    answers: list[_Text]
    openings: dict[int, _Text]
    halves: list[tuple[int, float | None, float | None]]


def length_effects(study: Study) -> Section:
    # With several seeds, each interview is taken from the first run that tested it.
    tested: dict[str, _Person] = {}
    for run in study.runs:
        pipeline, fresh = run.pipeline(), [i for i in run.test if i.id not in tested]
        tested |= {i.id: _scored(i, pipeline) for i in progress(fresh, description="Gating")}
    people = list(tested.values())
    wholes = [person.whole for person in people]
    several = [person.answers for person in people if len(person.answers) > 1]
    overall = {"interview": _curve(wholes), "answer": _curve([a for p in people for a in p.answers])}
    extremes = {
        name: _curve([pick(answers, key=lambda answer: answer.words) for answers in several])
        for name, pick in (("shortest answer", min), ("longest answer", max))
    }
    most = max(len(person.answers) for person in people)
    openings = {f"first {n}": _curve([p.openings[n] for p in people]) for n in _ANSWER_COUNTS if n <= most}
    items: list[Table | Chart] = [
        _table(overall | extremes),
        _chart("AUC by gated length", overall),
        _chart("By number of answers", openings),
        _chart("Shortest against longest answer", extremes),
        _rocs(wholes, [gate for gate in overall["interview"] if gate]),
        Table.of(
            "By number of answers", ("Answers", "AUC"), ((n, shown(c[None])) for n, c in openings.items())
        ),
        Table.of(
            "Early against late half of an answer", ("Words", "Answers", "Early", "Late"), _halves(people)
        ),
    ]
    return Section.of(f"Length effects: {study.name}", items, _NOTE)


def halves_of(answer: Turns) -> tuple[list[Turn], list[Turn]]:
    """The first and the second half of an answer's words, each after its prompt."""
    prompt = [turn for turn in answer if turn.role == "interviewer"]
    text = " ".join(turn.text for turn in answer if turn.role == "participant")
    starts = [start for start, _ in word_spans(text)]
    middle = starts[len(starts) // 2]
    early, late = ([*prompt, Turn(role="participant", text=half)] for half in (text[:middle], text[middle:]))
    return early, late


def _scored(interview: Interview, pipeline: Pipeline) -> _Person:
    memo: Memo = {}

    def score(turns: Turns) -> float | None:
        raw = ungated_score(pipeline, turns, memo)
        return None if raw is None else log_ratio(raw, pipeline.manifest.calibration)

    def gated(turns: Turns) -> _Text:
        return _Text(interview, words_of(turns), gated_scores([turns], lambda _, t: score(t), GATES)[:, 0])

    def opening(words: int) -> _Text:
        within = np.array([*GATES, np.inf]) < words
        in_full = np.array(score(cut(interview.turns, words)), float)
        return _Text(interview, words, np.where(within, whole.scores, in_full))

    answers, whole = answers_of(interview.turns), gated(interview.turns)
    lengths = [words_of(answer) for answer in answers]
    so_far = [0, *accumulate(lengths)]
    halved = [(n, halves_of(a)) for n, a in zip(lengths, answers, strict=True) if n >= _HALVED_LENGTHS[0]]
    return _Person(
        whole,
        [gated(answer) for answer in answers],
        {n: opening(so_far[n]) if n < len(answers) else whole for n in _ANSWER_COUNTS},
        [(words, score(early), score(late)) for words, (early, late) in halved],
    )


# The AUC at each gate; at None, that of the whole texts.
_Curve = Mapping[int | None, Estimate | None]


def _curve(texts: Sequence[_Text]) -> _Curve:
    longest = np.quantile([text.words for text in texts] or [0], 1 - _LEAST_LONGER)
    interviews = [text.interview for text in texts]
    return {
        gate: auc_of(interviews, [text.scores[index] for text in texts])
        for index, gate in enumerate((*GATES, None))
        if gate is None or gate <= max(longest, GATES[0])
    }


def _table(curves: Mapping[str, _Curve]) -> Table:
    gates = [gate for gate in (*GATES, None) if any(gate in curve for curve in curves.values())]
    rows = ((gate or "all", *(shown(curve.get(gate)) for curve in curves.values())) for gate in gates)
    return Table.of("AUC by gated length", ("Words", *(name.capitalize() for name in curves)), rows)


def _chart(title: str, curves: Mapping[str, _Curve]) -> Chart:
    series = {name: [(g, auc.value) for g, auc in own.items() if g and auc] for name, own in curves.items()}
    return Chart.of(title, "Cumulative gated length, in words", "AUC", series)


def _rocs(wholes: Sequence[_Text], gates: Sequence[int]) -> Chart:
    positive = labels_of([text.interview for text in wholes]) == 1
    drawn = {f"{gate} words": GATES.index(gate) for gate in gates[:: -(-len(gates) // _ROC_CURVES)]}
    series = {
        name: roc_of(positive, with_medians([text.scores[index] for text in wholes]))
        for name, index in (drawn | {"all": -1}).items()
    }
    return Chart.of("ROC by gate", "1 - specificity", "Sensitivity", series, "roc")


def _halves(people: Sequence[_Person]) -> Iterator[tuple[Cell, ...]]:
    for low, high in pairwise(_HALVED_LENGTHS):
        found = [
            (p.whole.interview, *pair) for p in people for words, *pair in p.halves if low <= words < high
        ]
        if found:
            interviews, early, late = zip(*found, strict=True)
            name = f"{low} to {high - 1}" if high < np.inf else f"{low} or more"
            yield name, len(found), shown(auc_of(interviews, early)), shown(auc_of(interviews, late))
