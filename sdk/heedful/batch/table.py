"""Rows for people: a table, or a card if there is only one. A flag always comes before the outcome."""

import textwrap
from dataclasses import dataclass

from heedful.batch.formats import Format
from heedful.batch.rows import Scored, Status, printable
from heedful_runtime.result import Flag, ModelId, Reason, Result

_WIDTH = 78
_BOLD, _DIM = "1", "2"
_FLAG_STYLES: dict[Flag, str] = {"self_harm": "1;97;41", "self_harm_unchecked": "1;30;43"}
_STYLES: dict[Status, str] = {"elevated": "1;31", "indeterminate": "1;33", "error": "1;35"}
_FLAGS: dict[Flag, str] = {
    "self_harm": "The participant may have disclosed thoughts of self-harm. "
    "A clinician should read this interview now, whatever the outcome.",
    "self_harm_unchecked": "The self-harm screen could not read some or all of the text. "
    "A person needs to read it.",
}
_MEANINGS: dict[Status | Reason, str] = {
    "elevated": "signs of depression; worth a clinician's follow-up",
    "not_elevated": "few signs of depression in this interview",
    "indeterminate": "the screen cannot tell either way",
    "too_short": "the participant said too little to score",
    "off_topic": "nothing said bears on mood or daily life",
    "not_english": "the participant's words are not English",
}
_CAUTION = "A screen is not a diagnosis. The absence of a flag rules nothing out."
_EVIDENCE_SHOWN = 3


def painted(text: str, style: str | None, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour and style else text


def banner(flag: Flag, text: str, colour: bool) -> str:
    return painted(text, _FLAG_STYLES[flag], colour)


@dataclass(frozen=True)
class Table(Format):
    """Rows are written as they come, so the columns are fixed, and the id is last and never cut short."""

    model: ModelId
    prevalence: float
    colour: bool

    def header(self) -> str:
        return (
            painted(
                f"{'flag':<11}{'outcome':<14}{'chance':>6}  {'PHQ':<11}{'words':>6}  id", _BOLD, self.colour
            )
            + "\n"
        )

    def success(self, id: str, scored: Scored) -> str:
        result = scored.result
        flag = " " * 9
        if result.flags:
            worst = min(result.flags)
            flag = banner(worst, "self_harm" if worst == "self_harm" else "unchecked", self.colour)
        phq = f"{result.phq.score:.0f} ({result.phq.low:.0f}-{result.phq.high:.0f})" if result.phq else ""
        figures = f"{_chance(result):>6}  {phq}" if result.reason is None else result.reason
        line = f"{flag}  {self._status(result.outcome)}{figures:<19}{result.words:>6}  {printable(id)}\n"
        if "self_harm_unchecked" in result.flags:
            line += f"{'':<11}self_harm_unchecked: a person needs to read it for self-harm\n"
        return line

    def failure(self, id: str, message: str) -> str:
        return f"{'':<11}{self._status('error')}{'':<27}{printable(id)}\n{'':<11}{message}\n"

    def footer(self) -> str:
        legend = (
            f"chance: of a PHQ score of 10 or more, where {_percent(self.prevalence)} of people have one.\n"
            f"PHQ: the estimated score, with its interval. Model: {_model(self.model)}."
        )
        return f"\n{painted(legend, _DIM, self.colour)}\n{_CAUTION}\n"

    def _status(self, status: Status) -> str:
        return painted(f"{status:<14}", _STYLES.get(status), self.colour)


@dataclass(frozen=True)
class Card(Format):
    colour: bool

    def success(self, id: str, scored: Scored) -> str:
        result = scored.result
        lines = [painted(printable(id), _BOLD, self.colour), ""]
        for flag in result.flags:
            advice = textwrap.wrap(_FLAGS[flag], _WIDTH, initial_indent="  ", subsequent_indent="  ")
            lines += ["  " + banner(flag, f"!! FLAG: {flag} !!", self.colour), *advice, ""]
        outcome = painted(result.outcome, _STYLES.get(result.outcome, _BOLD), self.colour)
        reason = f" ({result.reason})" if result.reason else ""
        facts = [("Outcome", f"{outcome}{reason}: {_MEANINGS[result.reason or result.outcome]}")]
        facts += _figures(result)
        facts += [("Words", f"{result.words:,} {_speaker(scored)}"), ("Model", _model(result.model))]
        lines += [f"  {painted(f'{name:<10}', _DIM, self.colour)}{text}" for name, text in facts]
        return "\n".join([*lines, "", _CAUTION, ""])

    def failure(self, id: str, message: str) -> str:
        return f"{painted(printable(id), _BOLD, self.colour)}\n\n  Not scored. {message}\n"


def _figures(result: Result) -> list[tuple[str, str]]:
    facts = []
    if result.probability is not None:
        base_rate = _percent(result.prevalence)
        facts.append(("Chance", f"{_chance(result)} of a PHQ score of 10 or more (base rate {base_rate})"))
    if phq := result.phq:
        interval = f"{phq.coverage:.0%} interval {phq.low:.0f} to {phq.high:.0f}"
        facts.append((phq.scale, f"about {phq.score:.0f} ({interval})"))
    for rank, item in enumerate(result.evidence[:_EVIDENCE_SHOWN]):
        about = f", on {item.symptom}" if item.symptom else ""
        effect = "raises" if item.weight > 0 else "lowers"
        facts.append(
            (
                "" if rank else "Evidence",
                f"{item.weight:+.2f}  turn {item.turn + 1}{about}, {effect} the score",
            )
        )
    return facts


def _speaker(scored: Scored) -> str:
    name = printable(scored.participant or "")
    if scored.inferred:
        return f"from {name or 'the one who answers'} (inferred; --participant overrides)"
    return f"from {name or 'the participant'}"


def _chance(result: Result) -> str:
    """A screen is never certain, so rounding must not reach 0% or 100%."""
    probability = result.probability or 0.0
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def _model(model: ModelId) -> str:
    return f"{printable(model.name)} {model.hash[:12]}"
