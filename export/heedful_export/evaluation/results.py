"""What `evaluate` and `compare` return. As JSON it is a results file, so new fields need defaults."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, JsonValue, ValidationError

from heedful_export.corpus import person_of, smaller_class
from heedful_export.evaluation.baselines import PROMPT_ONLY
from heedful_export.evaluation.measurement import Measurement, measure
from heedful_export.evaluation.metrics import Sample
from heedful_export.evaluation.predictions import Prediction
from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.significance import Difference, differences
from heedful_export.evaluation.summary import summary_of
from heedful_export.evaluation.tables import Table
from heedful_export.evaluation.terminal import as_text
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Frozen, Interview

FORMAT_VERSION = 1
_FEW_PEOPLE = 30
_MANY_ABSTENTIONS = 0.25
_MANY_UNDECIDED = 0.5

Predictions = Mapping[str, Sequence[Prediction]]


class Results(Frozen):
    """Figures, and how they were obtained. Only `quotes` holds transcript text, and only `html` shows it."""

    format_version: int = FORMAT_VERSION
    heedful: str = Field(default_factory=lambda: version("heedful"))
    command: Literal["evaluate", "compare"] = "evaluate"
    title: str = ""
    method: str = ""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    departures: tuple[str, ...] = Field(default=(), description="From the paper whose protocol was followed")
    models: dict[str, Measurement]
    baselines: dict[str, Measurement] = Field(default_factory=dict)
    differences: tuple[Difference, ...] = ()
    paper: Section | None = Field(default=None, description="The paper's table, ours beside theirs")
    analyses: tuple[Section, ...] = ()
    quotes: tuple[Table, ...] = Field(default=(), exclude=True, repr=False)

    @classmethod
    def of(
        cls,
        interviews: Sequence[Interview],
        models: Predictions,
        baselines: Predictions,
        by: Sequence[str],
        seed: int,
        warnings: Sequence[str] = (),
        **fields: Any,
    ) -> "Results":
        """Measure predictions that each line up with `interviews`."""
        measured = {name: measure(interviews, found, by, seed) for name, found in models.items()}
        beside = {name: measure(interviews, found, (), seed) for name, found in baselines.items()}
        samples = [
            {name: Sample.of(interviews, p) for name, p in kind.items()} for kind in (models, baselines)
        ]
        return cls(
            models=measured,
            baselines=beside,
            differences=tuple(differences(samples[0], samples[1], seed)),
            warnings=(*_warnings(interviews, measured, beside), *warnings),
            **fields,
        )

    @property
    def sections(self) -> list[Section]:
        summary = summary_of(self.models, self.baselines, self.differences)
        return [*([self.paper] if self.paper else []), *summary, *self.analyses]

    def text(self) -> str:
        """For a terminal."""
        return as_text(self.title, self.method, self.warnings, self.departures, self.sections)

    def html(self) -> str:
        """One page that needs no other file and no network."""
        from heedful_export.evaluation.page import page

        return page(self)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Results":
        """Read a results file."""
        try:
            stored = json.loads(Path(path).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer Heedful. Upgrade Heedful.")
            return cls.model_validate(stored)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, ValidationError):
            raise InputError(f"{path} is not a results file. Write one with `--json`.") from None


def described(interviews: Sequence[Interview]) -> str:
    people, positives = len(set(map(person_of, interviews))), sum(i.label == 1 for i in interviews)
    return f"{len(interviews)} interviews of {people} people, {positives} of them positive"


def prompt_warnings(measured: Mapping[str, Measurement]) -> Iterator[str]:
    """A warning if a model that reads only the prompts beats chance."""
    prompts = [measured[name].metrics["auc"] for name in (PROMPT_ONLY, "prompt-only") if name in measured]
    if telling := [auc for auc in prompts if auc.low > 0.5]:
        highest = max(telling, key=lambda auc: auc.value)
        yield (
            f"The interviewer's words alone predict the label: AUC {highest}. "
            "The questions depend on who is answering, so any model may be reading the interviewer's "
            "judgement. These figures may not hold for other interviewers."
        )


def _warnings(
    interviews: Sequence[Interview], models: Mapping[str, Measurement], baselines: Mapping[str, Measurement]
) -> Iterator[str]:
    yield from prompt_warnings({**models, **baselines})
    for name, found in models.items():
        if (share := found.metrics["insufficient"].value) > _MANY_ABSTENTIONS:
            yield f"{name} abstained on {share:.0%} of the interviews, which count against it."
        if (share := found.metrics["undecided"].value) > _MANY_UNDECIDED:
            yield f"{name} left {share:.0%} undecided. Sensitivity and specificity hold only for the rest."
    if (people := smaller_class(interviews)) < _FEW_PEOPLE:
        yield f"The smaller class has only {people} people, so every figure, and its interval, is rough."
