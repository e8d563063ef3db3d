"""Splits interviews by the fields of their `meta`."""

import math
from collections.abc import Sequence

import numpy as np

from heedful_export.corpus.common_words import LEAST_PEOPLE
from heedful_export.evaluation.calibration import Array
from heedful_export.evaluation.metrics import people_of
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

USUAL_FIELDS = ("gender", "sex", "age")
_AGE_EDGES = (30.0, 45.0, 60.0)
_MOST_VALUES = 8
_UNKNOWN, _RARE = "not stated", "rarer values"


def values_of(interviews: Sequence[Interview], field: str) -> list[str]:
    """Each interview's value, without regard to case; empty where there is none."""
    stated = (
        {key.casefold(): value for key, value in i.meta.items()}.get(field.casefold()) for i in interviews
    )
    return ["" if value is None else " ".join(str(value).casefold().split()) for value in stated]


def fields_in(interviews: Sequence[Interview], wanted: Sequence[str]) -> Sequence[str]:
    """The fields that were asked for, checked; the usual ones if none was."""
    wanted = [wanted] if isinstance(wanted, str) else wanted
    for field in wanted:
        if not any(values_of(interviews, field)):
            raise InputError(f"No interview has {field[:60]!r} in its meta. Add it, or choose another field.")
    return wanted or USUAL_FIELDS


def subgroups_of(interviews: Sequence[Interview], field: str) -> dict[str, Array]:
    """The rows of each subgroup. Ages fall into bands, and other numbers of many values into thirds."""
    values = np.array(values_of(interviews, field))
    if not any(values):
        return {}
    numbers = np.array([_number(value) for value in values])
    numeric = np.isfinite(numbers)
    is_age = field.casefold() == "age"
    masks = {}
    if len(set(numbers[numeric])) > (0 if is_age else _MOST_VALUES):
        edges = _AGE_EDGES if is_age else np.unique(np.quantile(numbers[numeric], [1 / 3, 2 / 3]))
        for low, high in zip([-math.inf, *edges], [*edges, math.inf], strict=True):
            masks[_band(low, high)] = (low <= numbers) & (numbers < high)
    else:
        numeric[:] = False
    names, counts = np.unique(values[~numeric & (values != "")], return_counts=True)
    for name in sorted(names[np.argsort(-counts, kind="stable")[:_MOST_VALUES]].tolist()):
        masks[name] = values == name
    # A rare value or band could point to a person, and so to their label.
    people = people_of(interviews)
    masks = {name: mask for name, mask in masks.items() if len(set(people[mask])) >= LEAST_PEOPLE}
    masks[_UNKNOWN] = (values == "") | (values == _UNKNOWN)
    masks[_RARE] = ~np.any(list(masks.values()), axis=0)
    return {name: np.flatnonzero(mask) for name, mask in masks.items() if mask.any()}


def _number(value: str) -> float:
    try:
        return float(value)
    except ValueError:
        return math.nan


def _band(low: float, high: float) -> str:
    if low == -math.inf:
        return f"under {high:.4g}"
    return f"{low:.4g} and over" if high == math.inf else f"{low:.4g} to under {high:.4g}"
