"""Turns become exchanges, and each answer becomes passages. No word is dropped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from heedful_runtime.transcript import Turn
from heedful_runtime.words import (
    SENTENCE_END,
    is_backchannel,
    plain,
    sentence_lengths,
    word_spans,
    words_in,
)

MAX_WORDS = 40
_MIN_WORDS = 10
_OVERLAP_WORDS = 8
_CLAUSE_OPENERS = frozenset(["and", "but", "so", "because", "although", "though", "however", "anyway"])


class Span(NamedTuple):
    """`turns[turn].text[start:end]`, which holds `words` words."""

    turn: int
    start: int
    end: int
    words: int


@dataclass(eq=False, repr=False, slots=True)
class Exchange:
    """A prompt and its answer. Either may be empty, and either may run over several turns."""

    index: int
    asked: list[str] = field(default_factory=list)
    answered: dict[int, str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    # Not cached_property, which takes a lock shared by all threads in Python 3.11.
    _prompt: str | None = None
    _ends: set[int] | None = None
    _places: list[tuple[int, int, int]] | None = None

    @property
    def prompt(self) -> str:
        if self._prompt is None:
            self._prompt = plain(words_in(" ".join(self.asked)))
        return self._prompt

    @property
    def places(self) -> list[tuple[int, int, int]]:
        """The turn, start and end of each word of the answer."""
        if self._places is None:
            self._places = [
                (turn, start, end) for turn, text in self.answered.items() for start, end in word_spans(text)
            ]
        return self._places

    @property
    def sentence_ends(self) -> set[int]:
        """The counts of the answer's words after which a sentence ends."""
        if self._ends is None:
            ends, before = set[int](), 0
            if SENTENCE_END.search(" ".join(self.answered.values())):
                for text in self.answered.values():
                    *inner, before = (before + words for words in accumulate(sentence_lengths(text)))
                    ends.update(inner)
            self._ends = ends
        return self._ends

    def natural_cuts(self, among: range) -> list[int]:
        """Those that end a sentence or, if none does, those that open a clause."""
        ends, words = self.sentence_ends, self.words
        return [cut for cut in among if cut in ends] or [
            cut for cut in among if words[cut] in _CLAUSE_OPENERS
        ]


@dataclass(eq=False, repr=False, slots=True)
class Passage:
    """Words `first` to `stop` of an answer. `text` is their plain spelling."""

    exchange: Exchange
    first: int
    stop: int
    text: str

    @property
    def words(self) -> int:
        return self.stop - self.first

    @property
    def question(self) -> str:
        """The prompt, for the passage that directly follows it."""
        return "" if self.first else self.exchange.prompt

    def spans(self) -> list[Span]:
        """Where the passage stands: one span for each turn that it touches."""
        turns = (
            list(words) for _, words in groupby(self.exchange.places[self.first : self.stop], itemgetter(0))
        )
        return [Span(words[0][0], words[0][1], words[-1][2], len(words)) for words in turns]

    def sentences(self) -> list["Passage"]:
        """Its sentences or, without punctuation, its clauses. Empty if it is only one."""
        exchange = self.exchange
        cuts = exchange.natural_cuts(range(self.first + 1, self.stop))
        bounds = pairwise([self.first, *cuts, self.stop] if cuts else [])
        return [Passage(exchange, first, stop, plain(exchange.words[first:stop])) for first, stop in bounds]

    def verbatim(self) -> str:
        """The passage as it was written, with a closing stop if it has one."""
        answered = self.exchange.answered
        return " ".join(answered[span.turn][span.start : span.end + 1].strip() for span in self.spans())


def exchanges_of(turns: Sequence[Turn], join_backchannels: bool = True) -> list[Exchange]:
    """Pair prompts with answers. With `join_backchannels`, an answer runs on across "mm" and "okay"."""
    current = Exchange(0)
    exchanges = [current]
    for index, turn in enumerate(turns):
        if turn.role == "participant":
            if words := words_in(turn.text):
                current.answered[index] = turn.text
                current.words += words
        elif not current.words:
            current.asked.append(turn.text)
        elif opens_exchange(turn.text, join_backchannels):
            current = Exchange(len(exchanges), [turn.text])
            exchanges.append(current)
    return exchanges


def opens_exchange(prompt: str, join_backchannels: bool = True) -> bool:
    """Whether an interviewer's turn ends the answer before it."""
    return not is_backchannel(prompt) if join_backchannels else bool(words_in(prompt))


def passages_of(turns: Sequence[Turn], join_backchannels: bool = True) -> list[Passage]:
    return [passage for exchange in exchanges_of(turns, join_backchannels) for passage in _split(exchange)]


def _split(exchange: Exchange) -> Iterator[Passage]:
    """Cut at a sentence's end, else before a clause, else anywhere with an overlap to keep phrases whole."""
    words = exchange.words
    first = overlap = 0
    while len(words) - first > MAX_WORDS:
        cuts = range(min(first + MAX_WORDS, len(words) - _MIN_WORDS), first + _MIN_WORDS, -1)
        natural = exchange.natural_cuts(cuts)
        stop = (natural or cuts)[0]
        yield Passage(exchange, first, stop, plain(words[first - overlap : stop]))
        first, overlap = stop, 0 if natural else _OVERLAP_WORDS
    if words:
        yield Passage(exchange, first, len(words), plain(words[first - overlap :]))
