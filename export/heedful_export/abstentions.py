"""Abstaining must not buy accuracy, so every figure counts an abstention as the median."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def with_medians(
    values: Sequence[float | None] | NDArray[np.float64], otherwise: float = 0.0
) -> NDArray[np.float64]:
    """Each None or NaN becomes the median of the other values or, if there are none, `otherwise`."""
    column = np.array(values, float)
    missing = np.isnan(column)
    column[missing] = otherwise if missing.all() else np.median(column[~missing])
    return column
