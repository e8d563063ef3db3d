"""Whether two models differ by more than chance, on the same people."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import norm, ttest_ind_from_stats
from sklearn.metrics import roc_auc_score

from heedful_export.evaluation.calibration import Array
from heedful_export.evaluation.measurement import Estimate
from heedful_export.evaluation.metrics import Sample, resamples, weighted_auc
from heedful_runtime.transcript import Frozen


class Difference(Frozen):
    """The first model's AUC less the second's. `p_holm` allows for every pair that was tested."""

    first: str
    second: str
    auc: Estimate
    p: float
    p_holm: float


def differences(
    models: Mapping[str, Sample], baselines: Mapping[str, Sample], seed: int = 0
) -> list[Difference]:
    """A paired bootstrap test of each model against every later model and every baseline.

    The two-sided p-value is that of the difference over its bootstrap standard error.
    """
    samples = {**models, **baselines}
    pairs = [pair for pair in combinations(samples, 2) if pair[0] in models]
    aucs = {name: roc_auc_score(sample.positive, sample.score) for name, sample in samples.items()}
    # One seed, so every model meets the same resamples.
    resampled = {
        name: np.concatenate([weighted_auc(s.positive, s.score, w) for w in resamples(s.person, seed)])
        for name, s in samples.items()
    }
    gaps = [(aucs[first] - aucs[second], resampled[first] - resampled[second]) for first, second in pairs]
    ps = [2 * norm.sf(abs(gap) / max(np.nanstd(spread), 1e-9)) for gap, spread in gaps]
    return [
        Difference(first=first, second=second, auc=Estimate.of(*gap), p=p, p_holm=adjusted)
        for (first, second), gap, p, adjusted in zip(pairs, gaps, ps, holm(ps), strict=True)
    ]


def holm(ps: Sequence[float]) -> Array:
    order = np.argsort(ps)
    adjusted = np.empty(len(ps))
    adjusted[order] = np.maximum.accumulate(np.take(ps, order) * np.arange(len(ps), 0, -1))
    return adjusted.clip(max=1)


def p_text(p: float) -> str | None:
    if np.isnan(p):
        return None
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def t_test(first: ArrayLike, second: ArrayLike, equal_var: bool = True) -> float:
    """The two-sided p-value for independent samples; NaN if they are too small or do not vary."""
    samples = np.asarray(first), np.asarray(second)
    if min(map(len, samples)) < 2 or max(sample.std() for sample in samples) < 1e-9:
        return math.nan
    moments = [moment for s in samples for moment in (s.mean(), s.std(ddof=1), len(s))]
    return float(ttest_ind_from_stats(*moments, equal_var=equal_var).pvalue)
