"""The three papers' analyses, on any corpus. None of them imports torch."""

from collections.abc import Collection, Sequence

from heedful_export.analyses.ablation import ablation
from heedful_export.analyses.categories import Categories
from heedful_export.analyses.graphs import curve_split, learning_curves, mean_curve, topics
from heedful_export.analyses.length import length_effects
from heedful_export.analyses.speech import speech
from heedful_export.analyses.study import Run, Study
from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.splits import Split
from heedful_export.evaluation.tables import Table
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

__all__ = ["Analyses", "Run", "Study"]

# Each analysis, and how the names of the architectures that it suits begin.
_SUITS = {"categories": "jlpc", "ablation": "jlpc", "topics": "kcg", "learning": "", "length": ""}
_NEED_TRAINING = ("ablation", "learning")


class Analyses:
    """Collects findings one model at a time, so that no model has to stay in memory."""

    def __init__(self, names: Collection[str], archs: Collection[str], *, trains: bool, quotes: bool) -> None:
        """Refuses an analysis that cannot be made, before any work is spent. "all" is every one that can."""
        names = [names] if isinstance(names, str) else names
        possible = [
            name
            for name, start in _SUITS.items()
            if any(arch.startswith(start) for arch in archs) and (trains or name not in _NEED_TRAINING)
        ]
        for name in set(names) - {"all", *possible}:
            if name not in _SUITS:
                raise InputError(f"Unknown analysis {name[:60]!r}. Use one of: {', '.join(_SUITS)}, all.")
            if name in _NEED_TRAINING and not trains:
                raise InputError(f"The {name} analysis trains models. Use `heedful compare` for it.")
            raise InputError(f"The {name} analysis needs one of the {_SUITS[name]} architectures.")
        self._names = [name for name in possible if name in names or "all" in names]
        if quotes and "categories" not in self._names:
            raise InputError("Only the categories analysis has quotes. Ask for it too, with a jlpc model.")
        self._quoting = quotes
        self._sections: list[Section] = []
        self._curves: dict[str, list[list[float]]] = {}
        self.quotes: list[Table] = []

    def check(self, corpus: Sequence[Interview], splits: Sequence[Split]) -> None:
        """Refuses splits that are too small for an analysis's own fits."""
        if "learning" in self._names:
            curve_split(corpus, splits)

    def reads(self, run: int) -> bool:
        """Whether the model of this run, counted from 0, must be kept. A fine-tuned one is large."""
        return run == 0 or "length" in self._names

    def add(self, study: Study) -> None:
        names = [name for name in self._names if study.arch.startswith(_SUITS[name])]
        if "categories" in names:
            categories = Categories(study)
            self._sections.append(categories.section())
            self.quotes += categories.quotes() if self._quoting else []
        if "learning" in names:
            self._curves[study.name] = mean_curve(study)
        for name, analyse in (("ablation", ablation), ("topics", topics), ("length", length_effects)):
            if name in names:
                self._sections.append(analyse(study))

    def sections(self, corpus: Sequence[Interview]) -> tuple[Section, ...]:
        return (
            *([learning_curves(self._curves)] if self._curves else []),
            *([speech(corpus)] if "length" in self._names else []),
            *self._sections,
        )
