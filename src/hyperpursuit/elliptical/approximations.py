"""The shortcuts that Haralick offers for evaluating his bound from printed tables."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from hyperpursuit.errors import InputError


def wilson_hilferty(degrees: float, x: ArrayLike) -> np.ndarray:
    """Approximate Pr(χ² ≤ x). It is no bound, and has no relative accuracy in far tails."""
    variance = 2 / (9 * degrees)
    return special.ndtr((np.cbrt(np.asarray(x) / degrees) - 1 + variance) / np.sqrt(variance))


def binomial_radius_cdf(n: int, m: int, r: ArrayLike) -> np.ndarray:
    """Return the paper's binomial tail. For even `n` it equals Pearson VII's Pr(R ≤ r)."""
    square = np.square(r)
    return stats.binom.sf(np.ceil(n / 2) - 1, m - 1, square / (1 + square))


def bahadur_formula(trials: int, p: float, k: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return Bahadur's two expressions, which enclose Pr(X ≥ k) if trials·p < k ≤ trials."""
    k = np.asarray(k)
    upper = stats.binom.pmf(k, trials, p) * (1 - p) * (k + 1) / (k + 1 - (trials + 1) * p)
    return upper / (1 + trials * p * (1 - p) / (k - trials * p) ** 2), upper


def bahadur_bounds(trials: int, p: float, k: int) -> tuple[float, float]:
    """Bound Pr(X ≥ k) for X ~ Binomial(trials, p), through the complement if k ≤ trials·p."""
    if not (0 < p < 1 and 1 <= k <= trials):
        raise InputError("Bahadur's bounds need 0 < p < 1 and 1 ≤ k ≤ trials.")
    if k > trials * p:
        lower, upper = bahadur_formula(trials, p, k)
        return float(lower), float(upper)
    lower, upper = bahadur_formula(trials, 1 - p, trials - k + 1)
    return float(1 - upper), float(1 - lower)
