"""Cumulative gating (Rutowski et al. 2019, section 3.2): how much a model knows after so many words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from heedful_export.abstentions import with_medians
from heedful_export.corpus.splits import labels_of, smaller_class
from heedful_runtime.manifest import Lengths
from heedful_runtime.passages import exchanges_of
from heedful_runtime.transcript import Interview, Turn
from heedful_runtime.words import word_spans, words_in

GATES = (10, 20, 30, 40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 750, 1000, 1500, 2000, 3000)
_LEAST_PEOPLE_PER_CLASS = 30
_LEAST_SHORT_PER_CLASS = 5
_LEAST_AUC = 0.65
_LEAST_TIMED_WORDS = 1000
# Shares of a curve's whole gain over chance.
_USABLE, _MOST, _SATURATED = 0.5, 0.75, 0.95

Turns = Sequence[Turn]
# The raw score of some turns of interview number `index`, by a model that never saw that person.
Score = Callable[[int, Turns], float | None]


def words_of(turns: Turns) -> int:
    return sum(len(words_in(turn.text)) for turn in turns if turn.role == "participant")


def cut(turns: Turns, words: int) -> list[Turn]:
    """The turns up to the participant's `words`-th word."""
    kept = []
    for turn in turns:
        if words <= 0:
            break
        if turn.role == "participant":
            found = list(islice(word_spans(turn.text), words + 1))
            if len(found) > words:
                turn = Turn(role=turn.role, text=turn.text[: found[words - 1][1]])
            words -= len(found)
        kept.append(turn)
    return kept


def answers_of(turns: Turns) -> list[list[Turn]]:
    """Each answer with its prompt, as turns of their own. An answer runs on across backchannels."""
    return [
        [*(Turn(role="interviewer", text=text) for text in e.asked), *(turns[turn] for turn in e.answered)]
        for e in exchanges_of(turns)
        if e.words
    ]


def timed_turns(turns: Turns) -> Iterator[tuple[int, float]]:
    """The words and seconds of each participant turn that has both."""
    for turn in turns:
        if turn.start is not None and turn.end and turn.end > turn.start and (words := words_of([turn])):
            yield words, turn.end - turn.start


def gated_scores(samples: Sequence[Turns], score: Score, gates: Sequence[int]) -> NDArray[np.float64]:
    """[gates + 1, samples]: scores after each gate and, last, in full. NaN where there is no score."""
    scores = np.empty((len(gates) + 1, len(samples)))
    for index, turns in enumerate(samples):
        length, whole = words_of(turns), score(index, turns)
        found = [score(index, cut(turns, gate)) if gate < length else whole for gate in gates]
        scores[:, index] = np.array([*found, whole], float)
    return scores


def derive_lengths(interviews: Sequence[Interview], score: Score) -> Lengths:
    """Read the thresholds off the gating curves. One that the corpus cannot show stays the paper's."""
    paper, labels = Lengths(), labels_of(interviews)
    sessions = [interview.turns for interview in interviews]
    lengths = [words_of(turns) for turns in sessions]
    # Never under the paper's minimum, unless the model was itself trained on shorter interviews.
    spoken = [length for length in lengths if length] or [paper.minimum]
    floor = min(paper.minimum, int(np.percentile(spoken, 5)))
    found: dict[str, float] = {
        "minimum": floor,
        "words_per_second": _speaking_rate(sessions) or paper.words_per_second,
    }
    if smaller_class(interviews) >= _LEAST_PEOPLE_PER_CLASS:
        usable, saturated = _crossings(sessions, labels, score, (_USABLE, _SATURATED), floor)
        if usable and usable > floor and not _serves(np.array(lengths) < usable, sessions, labels, score):
            found["minimum"] = usable
        found["saturation"] = saturated or max(paper.saturation, int(np.median(lengths)))
        longest = [max(answers_of(turns), key=words_of, default=[]) for turns in sessions]
        most, saturated = _crossings(longest, labels, score, (_MOST, _SATURATED), paper.keep_listening)
        if most and saturated:
            found |= {"keep_listening": most, "move_on": saturated}
        found["saturation"] = max(found["saturation"], found["minimum"])
    return Lengths.model_validate(found)


def _crossings(
    samples: Sequence[Turns], labels: NDArray[np.int64], score: Score, shares: Sequence[float], least: int
) -> list[int | None]:
    """The first gate at which the AUC reaches each share of its gain, if most samples are longer than it."""
    from sklearn.isotonic import isotonic_regression
    from sklearn.metrics import roc_auc_score

    typical = np.median([words_of(turns) for turns in samples])
    if typical <= least:
        return [None] * len(shares)
    gates = [gate for gate in GATES if gate < typical]
    aucs = [roc_auc_score(labels, with_medians(scores)) for scores in gated_scores(samples, score, gates)]
    if aucs[-1] < _LEAST_AUC:
        return [None] * len(shares)
    gains = isotonic_regression(np.array(aucs) - 0.5)
    reached = [np.flatnonzero(gains[:-1] >= share * gains[-1]) for share in shares]
    return [gates[places[0]] if len(places) else None for places in reached]


def _serves(
    short: NDArray[np.bool_], samples: Sequence[Turns], labels: NDArray[np.int64], score: Score
) -> bool:
    """Whether samples that are short by nature score usably. Being cut off can hurt more than being brief."""
    from sklearn.metrics import roc_auc_score

    if np.bincount(labels[short], minlength=2).min() < _LEAST_SHORT_PER_CLASS:
        return False
    scores = with_medians(gated_scores(samples, score, ())[0])
    gain = roc_auc_score(labels[short], scores[short]) - 0.5
    return bool(gain >= _USABLE * (roc_auc_score(labels, scores) - 0.5))


def _speaking_rate(sessions: Sequence[Turns]) -> float | None:
    timed = [pair for turns in sessions for pair in timed_turns(turns)]
    words, seconds = sum(words for words, _ in timed), sum(seconds for _, seconds in timed)
    return max(round(words / seconds, 2), 0.01) if words >= _LEAST_TIMED_WORDS else None
