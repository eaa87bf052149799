"""Discriminant analysis feature extraction (DA)."""

import numpy as np
from numpy.typing import ArrayLike

from hyperpursuit.core.directions import Directions
from hyperpursuit.core.matrices import positive_eigenpairs, range_whitener
from hyperpursuit.core.statistics import ClassStatistics, shrink_to_diagonal

# With ν degrees of freedom in d features, the inverse of a sample scatter is too large by
# ν/(ν − d − 1) on average: twofold at this many a feature, and without limit at 1.
_ENOUGH_PER_FEATURE = 2


def discriminant_directions(
    statistics: ClassStatistics, shrinkage: float, priors: ArrayLike | None = None
) -> Directions:
    """Return the eigenvectors of S_w⁻¹S_b, with S_w shrunk towards its diagonal."""
    weights = statistics.priors(priors)
    within = np.tensordot(weights, statistics.covariances, 1)
    whitener = range_whitener(shrink_to_diagonal(within, shrinkage))
    if whitener.size == 0:
        raise statistics.refusal(0, len(statistics.bands))
    offsets = statistics.means - weights @ statistics.means
    spread = np.sqrt(weights)[:, None] * offsets @ whitener
    # The small Gram matrix has S_b's eigenvalues at a fraction of the cost.
    values, mixtures = positive_eigenpairs(spread @ spread.T)
    vectors, most = spread.T @ mixtures / np.sqrt(values), len(weights) - 1
    return Directions(statistics, weights, values[:most], vectors[:, :most], whitener)


def needed_shrinkage(statistics: ClassStatistics) -> float:
    """Return Ledoit and Wolf's estimate if samples are few and unregularised, and else 0."""
    freedom = np.sum(statistics.counts - 1)
    if statistics.regularised or freedom >= _ENOUGH_PER_FEATURE * len(statistics.bands):
        return 0.0
    residuals = np.vstack([samples - samples.mean(axis=0) for samples in statistics.samples])
    scales = residuals.std(axis=0)
    standard = residuals / np.where(scales > 0, scales, 1)
    # As sklearn.covariance.ledoit_wolf_shrinkage, whose import would double a command's time.
    count, scatter = len(standard), standard.T @ standard / len(standard)
    spread = np.sum(scatter**2) - np.trace(scatter) ** 2 / len(scatter)
    noise = (np.mean(np.sum(standard**2, axis=1) ** 2) - np.sum(scatter**2)) / count
    return float(np.clip(noise / spread, 0, 1)) if spread > 0 else 0.0
