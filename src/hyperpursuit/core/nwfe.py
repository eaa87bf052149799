"""Nonparametric weighted feature extraction (NWFE; Kuo & Landgrebe, 2004)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from hyperpursuit.core.directions import Directions
from hyperpursuit.core.matrices import positive_eigenpairs, range_whitener
from hyperpursuit.core.statistics import (
    ClassStatistics,
    Regulariser,
    shrink_to_diagonal,
    thinning,
)


def weighted_directions(
    statistics: ClassStatistics,
    priors: ArrayLike | None = None,
    regulariser: Regulariser | None = None,
) -> Directions:
    """Return the eigenvectors of S_w⁻¹S_b, for scatters about weighted local means."""
    weights = statistics.priors(priors)
    groups = [samples[:: thinning(len(samples))] for samples in statistics.samples]
    between = np.zeros_like(statistics.covariances[0])
    for i, own in enumerate(groups):
        for other in groups[:i] + groups[i + 1 :]:
            residuals = _weighted_residuals(own, other)
            between += weights[i] * residuals.T @ residuals
    own_residuals = [_weighted_residuals(own, own) for own in groups]
    if regulariser is None:
        scatters = np.array([shrink_to_diagonal(rows.T @ rows, 0.5) for rows in own_residuals])
    else:
        scatters = regulariser([np.sqrt(len(rows)) * rows for rows in own_residuals])
    whitener = range_whitener(np.tensordot(weights, scatters, 1))
    if whitener.size == 0:
        raise statistics.refusal(0, len(statistics.bands))
    eigenpairs = positive_eigenpairs(whitener.T @ between @ whitener)
    return Directions(statistics, weights, *eigenpairs, whitener)


def _weighted_residuals(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return √λ·(x − μ(x)) for each point, where μ(x) is its local mean among `others`."""
    distances = cdist(points, others)
    if points is others:
        np.fill_diagonal(distances, np.inf)
    residuals = points - _inverse_weights(distances) @ others
    return np.sqrt(_inverse_weights(np.linalg.norm(residuals, axis=1)))[:, None] * residuals


def _inverse_weights(distances: np.ndarray) -> np.ndarray:
    """Return weights that sum to 1. A repeated sample would take them all, so it gets none."""
    largest = distances.max(axis=-1, keepdims=True, where=distances < np.inf, initial=0)
    weights = 1 / np.where(distances > 1e-12 * largest, distances, np.inf)
    weights += weights.sum(axis=-1, keepdims=True) == 0
    return weights / weights.sum(axis=-1, keepdims=True)
