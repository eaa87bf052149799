"""Means over seeds, with 95% Student-t intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A value and its interval, which has no width if the value is exact."""

    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, value, value)

    def outcome(self, above: float = -np.inf, below: float = np.inf) -> str:
        """Say whether the interval lies between the limits, outside them, or across one."""
        if above < self.low and self.high < below:
            return "holds"
        return "fails" if self.high <= above or self.low >= below else "unclear"


def mean_interval(values: ArrayLike) -> Estimate:
    """Return the mean of independent draws, and its interval."""
    draws = np.asarray(values, dtype=float)
    if len(draws) < 2 or not np.isfinite(draws).all():
        raise ValueError("An interval needs at least two draws, none of them missing.")
    quantile = special.stdtrit(len(draws) - 1, (1 + CONFIDENCE) / 2)
    mean, margin = draws.mean(), quantile * draws.std(ddof=1) / np.sqrt(len(draws))
    return Estimate(float(mean), float(mean - margin), float(mean + margin))


def summarise(draws: pd.DataFrame, by: Sequence[str], column: str) -> pd.DataFrame:
    """Return the columns `by`, the mean of `column` in each group, and `low` and `high`."""
    groups = draws.groupby(list(by), sort=False)[column]
    rows = [(*key, *mean_interval(values)) for key, values in groups]
    return pd.DataFrame(rows, columns=[*by, column, "low", "high"])
