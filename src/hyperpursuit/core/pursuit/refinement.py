"""Numerical refinement of the weights that the search picked."""

from itertools import pairwise

import numpy as np
from scipy import optimize

from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.kernels.pursuit import (
    TIE,
    best_candidate,
    candidate_moments,
    new_state,
    set_row,
)

# The defaults of the authors' program, MultiSpec.
_POWELL_TOLERANCE = 1e-3
_MIN_SWEEP_GAIN = 0.01


def refined(
    statistics: ClassStatistics, bounds: tuple[int, ...], score: float, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """Maximise J over each group's weights in turn by Powell's method, until gains are small."""
    means, covariances = statistics.means, statistics.covariances
    edges, weights = np.array(bounds), weights.copy()
    state = new_state(len(means), len(edges) - 1, len(weights))
    for g in range(len(edges) - 1):
        set_row(state, means, covariances, edges, weights, g)

    def loss(vector: np.ndarray, g: int, start: int) -> float:
        column = vector.reshape(-1, 1)
        moments = candidate_moments(means, covariances, start, column)
        return -best_candidate(state, g, start, column, moments, 0.0)[1]

    before = 0.0
    while score > before * (1 + _MIN_SWEEP_GAIN):
        before = score
        for g, (start, stop) in enumerate(pairwise(bounds)):
            if stop - start == 1:
                continue
            options = {"xtol": _POWELL_TOLERANCE, "ftol": _POWELL_TOLERANCE}
            found = optimize.minimize(
                loss, weights[start:stop], (g, start), "Powell", options=options
            )
            if -found.fun > score * (1 + TIE):
                score, weights[start:stop] = -found.fun, found.x / np.sqrt((found.x**2).sum())
                set_row(state, means, covariances, edges, weights, g)
    return float(score), weights
