"""The paper's three shortcuts, against the exact probabilities."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from hyperpursuit.elliptical import PearsonVII
from hyperpursuit.elliptical.approximations import (
    bahadur_bounds,
    binomial_radius_cdf,
    wilson_hilferty,
)


def shortcuts(
    chi_square_degrees: Sequence[int],
    binomial_m: int,
    binomial_dimensions: Sequence[int],
    trials: int,
    probability: float,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return Wilson–Hilferty's error, the binomial identity and Bahadur's bounds."""
    levels, r0 = np.linspace(0, 1, 101)[:-1], np.linspace(0, 4, 41)
    normal_errors = [
        (n, level, float(wilson_hilferty(n, x)) - level)
        for n in chi_square_degrees
        for level, x in zip(levels, stats.chi2.ppf(levels, n), strict=True)
    ]
    identity = [
        (
            n,
            binomial_m,
            2 * t,
            PearsonVII(binomial_m).radius_cdf(n, t),
            binomial_radius_cdf(n, binomial_m, t),
        )
        for n in binomial_dimensions
        for t in r0 / 2
    ]
    tails = [
        (
            k,
            k > trials * probability,
            stats.binom.sf(k - 1, trials, probability),
            *bahadur_bounds(trials, probability, k),
        )
        for k in range(1, trials + 1)
    ]
    return (
        pd.DataFrame(normal_errors, columns=["N", "probability", "error"]),
        pd.DataFrame(identity, columns=["N", "m", "r0", "exact", "binomial"]),
        pd.DataFrame(tails, columns=["k", "above_mean", "exact", "lower", "upper"]),
    )
