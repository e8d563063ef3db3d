"""The tables that the terminal, the HTML page and the model cards all show."""

import re
from collections.abc import Iterable, Mapping, Sequence

from heedful_export.evaluation.measurement import Figures, Measurement
from heedful_runtime.transcript import Frozen

Cell = str | int | float | None

HEADINGS = {
    "auc": "AUC",
    "brier": "Brier",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "undecided": "Undecided",
    "insufficient": "Insufficient",
    "sensitivity_overall": "Positives called elevated",
    "specificity_overall": "Negatives called not elevated",
    "accuracy": "Accuracy",
    "f1_positive": "F1 positive",
    "f1_negative": "F1 negative",
    "macro_f1": "Macro-F1",
    "macro_precision": "Macro precision",
    "uar": "UAR",
    "phq_mae": "PHQ mean error",
    "phq_coverage": "PHQ interval coverage",
}
SCREENING = ("auc", "brier", "sensitivity", "specificity", "ppv", "npv", "undecided", "insufficient")
FORCED_CHOICE = ("accuracy", "f1_positive", "f1_negative", "macro_f1", "macro_precision", "uar")
SCREENING_NOTE = (
    "Brackets hold 95% intervals, from resampling people. Sensitivity, specificity and predictive values "
    "count only those who got a decision; predictive values hold at this sample's share of positives. "
    "In AUC and Brier, an abstention counts as the median score."
)
_MARKUP = re.compile(r"[\\`*|<\[\]]|(?<![^\W_])_|_(?![^\W_])|&(?=\S)")


class Table(Frozen):
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""

    @classmethod
    def of(cls, title: str, header: Iterable[str], rows: Iterable[Iterable[Cell]], note: str = "") -> "Table":
        return cls(title=title, header=tuple(header), rows=tuple(map(tuple, rows)), note=note)

    @property
    def cells(self) -> list[list[str]]:
        return [[_shown(cell) for cell in row] for row in self.rows]

    def markdown(self) -> str:
        lines = [
            map(escaped, self.header),
            ["---"] * len(self.header),
            *(map(escaped, r) for r in self.cells),
        ]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def text(self) -> str:
        lines = [self.header, *self.cells]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def metrics_table(
    title: str,
    measured: Mapping[str, Figures],
    names: Sequence[str],
    intervals: Sequence[str] | None = None,
    note: str = "",
    counts: bool = False,
) -> Table:
    """A row for each measurement. Only the metrics in `intervals`, by default all, show their interval."""
    names = [name for name in names if any(name in figures.metrics for figures in measured.values())]

    def cells(figures: Figures) -> Iterable[Cell]:
        if counts:
            yield from (figures.interviews, figures.positives)
        for name in names:
            if not (estimate := figures.metrics.get(name)):
                yield None
            else:
                yield f"{estimate}" if intervals is None or name in intervals else estimate.value

    header = ["", *(["Interviews", "Positive"] if counts else []), *(HEADINGS[name] for name in names)]
    return Table.of(title, header, ([label, *cells(figures)] for label, figures in measured.items()), note)


def subgroup_table(title: str, measurement: Measurement, intervals: Sequence[str] | None = None) -> Table:
    rows = {f"{group.field}: {group.value}": group for group in measurement.subgroups}
    note = "A subgroup of fewer than ten people shows only its counts."
    names = ("auc", "sensitivity", "specificity", "undecided")
    return metrics_table(title, rows, names, intervals, note, counts=True)


def printable(text: str) -> str:
    """Without line breaks or terminal control codes."""
    return "".join(character if character.isprintable() else " " for character in text)


def escaped(text: str) -> str:
    """Text that stays text in Markdown."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _shown(cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:.2f}" if isinstance(cell, float) else printable(str(cell))
