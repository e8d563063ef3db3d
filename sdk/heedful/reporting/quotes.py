"""The passages that the page points to: those that raised the flag, and those that moved the score."""

import re
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Literal

from heedful_runtime.evidence import strongest
from heedful_runtime.passages import Exchange, Passage, Span
from heedful_runtime.pipeline import Analysis
from heedful_runtime.result import Symptom

_QUESTION_LENGTH = 300
_LEAD_IN_WORDS = 10
_CLOSING = re.compile(r"[.?!…,;]{0,3}[\"”’)]?")
_TOPICS: dict[Symptom | None, str] = {
    None: "",
    "interest": "Interest",
    "mood": "Mood",
    "sleep": "Sleep",
    "energy": "Energy",
    "appetite": "Appetite",
    "worth": "Self-worth",
    "focus": "Concentration",
    "motion": "Slowness or restlessness",
}


@dataclass(frozen=True, repr=False)
class Quote:
    """A passage as it was written. `name` is a letter for evidence and a number for a flag."""

    kind: Literal["flag", "raised", "lowered"]
    name: str
    passage: Passage
    weight: float = 0.0
    topic: str = ""

    @property
    def anchor(self) -> str:
        return f"{'flag' if self.kind == 'flag' else 'passage'}-{self.name}"

    @property
    def spans(self) -> list[Span]:
        """Where it stands, with its closing punctuation."""
        answered = self.passage.exchange.answered
        return [
            span._replace(end=closing.end())
            for span in self.passage.spans()
            if (closing := _CLOSING.match(answered[span.turn], span.end))
        ]

    @property
    def text(self) -> str:
        """An ellipsis shows where the answer has more."""
        exchange = self.passage.exchange
        said = [exchange.answered[span.turn][span.start : span.end] for span in self.spans]
        before, after = self.passage.first > 0, self.passage.stop < len(exchange.words)
        return " ".join(["…"] * before + said + ["…"] * after)

    @property
    def question(self) -> str:
        return question_of(self.passage.exchange)


def question_of(exchange: Exchange, length: int = _QUESTION_LENGTH) -> str:
    """The prompt as it was written; of a long one the end, where the question usually is."""
    asked = " ".join(exchange.asked).strip()
    return asked if len(asked) <= length else f"… {asked[-length:].split(maxsplit=1)[-1]}"


def disclosures_of(analysis: Analysis) -> list[Quote]:
    return [
        Quote("flag", str(number), _with_lead_in(passage))
        for number, passage in enumerate(analysis.disclosures, 1)
    ]


def evidence_of(analysis: Analysis) -> list[Quote]:
    """The result's evidence, strongest first. A passage that runs over several turns is one quote."""
    if analysis.features is None or analysis.weights is None:
        return []
    symptoms = {(item.turn, item.start): item.symptom for item in analysis.result.evidence}
    quotes = []
    for letter, row in zip(ascii_uppercase, strongest(analysis.weights), strict=False):
        passage, weight = analysis.features.passages[row], float(analysis.weights[row])
        topic = _TOPICS[symptoms[passage.spans()[0][:2]]]
        quotes.append(Quote("raised" if weight > 0 else "lowered", letter, passage, weight, topic))
    return quotes


def _with_lead_in(passage: Passage) -> Passage:
    """Where a passage starts in mid-sentence, the screen may have read the words before it too."""
    exchange, first = passage.exchange, passage.first
    while first > max(passage.first - _LEAD_IN_WORDS, 0) and first not in exchange.sentence_ends:
        first -= 1
    return replace(passage, first=first)
