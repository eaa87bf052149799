"""Cases 1 and 2: the true ratio of the Bhattacharyya terms against its bounds."""

from collections.abc import Sequence
from math import isqrt

import numpy as np
import pandas as pd

from hyperpursuit.bhattacharyya import (
    covariance_dominance_bound,
    diagonal_bhattacharyya,
    mean_dominance_bound,
)


def cases(
    dimensions: Sequence[int],
    large_gap: float,
    small_gap: float,
    variance_ratios: Sequence[float],
    variance_slack: float,
) -> pd.DataFrame:
    """Return both cases and the counter-example to Case 1, with k = √d."""
    rows = []
    for d in dimensions:
        first, varied = np.arange(d) < isqrt(d), np.resize(np.array(variance_ratios, float), d)
        near_one = 1 + variance_slack * np.resize([1, -1], d)
        rows += [
            ("Case 1", d, *case1(np.where(first, large_gap, small_gap), varied)),
            ("Counter-example", d, *counter_example(d)),
            ("Case 2", d, *case2(np.full(d, float(large_gap)), np.where(first, varied, near_one))),
        ]
    return pd.DataFrame(rows, columns=["case", "dimension", "ratio", "printed_bound", "bound"])


def case1(gaps: np.ndarray, ratios: np.ndarray) -> tuple[float, float, float]:
    """Return mean term / covariance term, its bound as printed, and its corrected bound."""
    terms = diagonal_bhattacharyya(gaps, ratios)
    bound = covariance_dominance_bound(gaps, ratios, isqrt(len(gaps)))
    return terms.mean_term / terms.covariance_term, bound * float(np.mean(ratios != 1)), bound


def case2(gaps: np.ndarray, ratios: np.ndarray) -> tuple[float, float, float]:
    """Return covariance term / mean term, and its bound in both places: it is right as printed."""
    terms = diagonal_bhattacharyya(gaps, ratios)
    bound = mean_dominance_bound(gaps, ratios, isqrt(len(gaps)))
    return terms.covariance_term / terms.mean_term, bound, bound


def counter_example(d: int) -> tuple[float, float, float]:
    """Case 1 where just one variance differs, which is all that the paper asks for."""
    return case1(1.0 * (np.arange(d) < isqrt(d)), np.where(np.arange(d) == 0, 4.0, 1.0))
