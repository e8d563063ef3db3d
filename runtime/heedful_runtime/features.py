"""What a head sees of an interview. Training and scoring both get it from here."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.encoder import Encoder, Memo, Reading
from heedful_runtime.graph_runner import Floats
from heedful_runtime.manifest import Manifest
from heedful_runtime.passages import Passage
from heedful_runtime.scout import EMPHASIS, RELEVANT, Skim
from heedful_runtime.screen import Readout
from heedful_runtime.words import is_reply, prompt_key

SHORT_ANSWER_TOKENS = 24
CONTEXT_TOKENS = 28
_FULL_WEIGHT_WORDS = 20
_LEAST_RELEVANCE = 0.01  # keeps every weight above zero
_SURER_BY = 1.0  # in log-odds


@dataclass(frozen=True, eq=False, repr=False)
class Features:
    """One row for each passage that the model reads; there is at least one.

    answers [rows, size]: the passage's vector.
    prompts [rows, size]: the vector of its exchange's prompt; zeros if there is none.
    weights [rows]: positive. Without a relevance pass, the passage's share of its answer's words, so that
        a weighted mean over rows is a plain mean over exchanges.
    relevance [rows]: the chance that it speaks to the person's current state; ones without a relevance pass.
    readings: the tokens that each of `answers` was made from.
    """

    passages: list[Passage]
    answers: Floats
    prompts: Floats
    weights: Floats
    relevance: Floats
    readings: Sequence[Reading] = ()

    def __len__(self) -> int:
        return len(self.passages)

    def select(self, rows: Sequence[int] | NDArray[Any]) -> "Features":
        arrays = (self.answers, self.prompts, self.weights, self.relevance)
        answers, prompts, weights, relevance = (array[rows] for array in arrays)
        readings = [self.readings[row] for row in rows] if self.readings else ()
        return Features([self.passages[row] for row in rows], answers, prompts, weights, relevance, readings)


class Featurizer:
    def __init__(self, manifest: Manifest, encoder: Encoder, readout: Readout | None) -> None:
        self._encoder = encoder
        self._readout = readout
        self._relevance = manifest.relevance
        self._by_words = manifest.weigh_by_words
        self._removed = frozenset(manifest.removed_prompts)
        self._shares_tokens = manifest.encoder.tokenizer == manifest.screen.encoder.tokenizer

    def __call__(self, skim: Skim, memo: Memo, with_prompts: bool) -> Features | None:
        """None if no passage is left to read. Unless `with_prompts`, the prompts' vectors have size 0."""
        rows = self._rows(skim)
        if not rows:
            return None
        passages = [skim.passages[row] for row in rows]
        readings = [self._reading(skim, row) for row in rows]
        if self._encoder.spec.whole_interview:
            return self._as_one(passages, readings, memo)
        answers = self._encoder.embed(readings, memo)
        words = np.array([passage.words for passage in passages], np.float32)
        relevance, emphasis = self._relevance_of(skim, rows, answers)
        if self._by_words:
            weights = relevance * words / _FULL_WEIGHT_WORDS
        elif self._relevance:
            # Sharpened, so that dozens of doubtful passages cannot outweigh two clear ones.
            weights = (
                relevance**self._relevance.sharpness
                * emphasis
                * np.sqrt(np.minimum(words / _FULL_WEIGHT_WORDS, 1))
            )
        else:
            weights = words / np.array([len(passage.exchange.words) for passage in passages], np.float32)
        prompts = self._prompts(passages, memo) if with_prompts else answers[:, :0]
        return Features(passages, answers, prompts, weights, relevance, readings)

    def _relevance_of(self, skim: Skim, rows: list[int], answers: Floats) -> NDArray[Any]:
        """[2, rows]: relevance and emphasis. The transformer may not be much surer than the scout."""
        if self._relevance is None:
            return np.ones((2, len(rows)), np.float32)
        # Contiguous rows: QEMU 7 miscomputes the AVX2 gathers that numpy uses for strided ones.
        log_odds = np.stack([skim.log_odds[rows, RELEVANT], skim.log_odds[rows, EMPHASIS]])
        if self._readout:
            ceiling, log_odds = log_odds[0] + _SURER_BY, self._readout(answers).T.copy()
            log_odds[0] = np.minimum(log_odds[0], ceiling)
        chances: NDArray[Any] = np.maximum(0.5 + 0.5 * np.tanh(log_odds / 2), _LEAST_RELEVANCE)
        return chances

    def _as_one(self, passages: list[Passage], readings: list[Reading], memo: Memo) -> Features:
        """A single row for all prompts and all answers: the BERT baseline of Rinaldi et al. (2020)."""
        exchanges = dict.fromkeys(passage.exchange for passage in passages)
        prompts = self._encoder.tokenize(" ".join(text for exchange in exchanges for text in exchange.asked))
        answers = [token for reading in readings for token in reading.answer]
        reading = cut_in_turn(Reading(prompts, answers), self._encoder.spec.max_tokens - 3)
        vector, one = self._encoder.embed([reading], memo), np.ones(1, np.float32)
        return Features(passages[:1], vector, np.zeros_like(vector), one, one, [reading])

    def _rows(self, skim: Skim) -> list[int]:
        rows = list(range(len(skim.passages)))
        if self._relevance:
            rows = np.flatnonzero(skim.log_odds[:, RELEVANT] > self._relevance.look_above).tolist()
        if self._removed:
            rows = [r for r in rows if prompt_hash(skim.passages[r].exchange.prompt) not in self._removed]
        return rows

    def _reading(self, skim: Skim, row: int) -> Reading:
        spec, passage = self._encoder.spec, skim.passages[row]
        if spec.verbatim or not self._shares_tokens:
            return Reading([], self._encoder.tokenize(passage.verbatim() if spec.verbatim else passage.text))
        return _in_context(skim.readings[row], spec.context and is_reply(passage.text))

    def _prompts(self, passages: list[Passage], memo: Memo) -> Floats:
        encoder = self._encoder
        row_of = {exchange: row for row, exchange in enumerate(dict.fromkeys(p.exchange for p in passages))}
        texts = [encoder.tokenize(" ".join(e.asked) if encoder.spec.verbatim else e.prompt) for e in row_of]
        if encoder.spec.prompts_through_layers:
            vectors = encoder.embed([Reading([], ids) for ids in texts], memo)
            vectors[[not ids for ids in texts]] = 0
        else:
            vectors = encoder.table.means(texts)
        return vectors[[row_of[passage.exchange] for passage in passages]]


def _in_context(reading: Reading, replies: bool) -> Reading:
    """A short reply keeps the end of its question. Other answers cannot be coloured by it."""
    leans = replies and len(reading.answer) <= SHORT_ANSWER_TOKENS
    return Reading(reading.question[-CONTEXT_TOKENS:] if leans else [], reading.answer)


def cut_in_turn(reading: Reading, room: int) -> Reading:
    """Drop the last prompt and answer tokens in turn until they fit, sparing one answer token."""
    question, answer = reading
    excess = max(len(question) + len(answer) - room, 0)
    from_answer = min(max(excess // 2, excess - len(question)), max(len(answer) - 1, 0))
    return Reading(question[: len(question) - (excess - from_answer)], answer[: len(answer) - from_answer])


def prompt_hash(prompt: str) -> str:
    """Names a plain prompt in a bundle without storing its text."""
    return hashlib.sha256(prompt_key(prompt).encode()).hexdigest()[:16]
