"""Discriminant analysis feature extraction (DA)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hyperpursuit.covariance import class_statistics
from hyperpursuit.matrices import positive_eigenpairs, range_whitener
from hyperpursuit.parallel import one_blas_thread
from hyperpursuit.projection import EigenProjection


class DiscriminantFeatures(EigenProjection):
    """Project on the leading eigenvectors of S_w⁻¹S_b, scaled to unit length.

    If the pooled scatter S_w is singular, it is inverted on its range. With about as many
    samples as bands that overfits badly: pass a `covariance_estimator`, or run
    `ProjectionPursuit` first.

    Parameters
    ----------
    n_components : int or None, default=None
        None means the rank of S_b, which is at most n_classes − 1.
    completion : {"random", "largest_variance", "smallest_variance"} or None, default=None
        How to choose directions past the rank, in which the class means are all equal: at
        random, or by their variance within classes. None refuses to go past the rank.
    priors : array-like of shape (n_classes,) or None, default=None
        None means equal priors.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class. None means the sample covariance.
    random_state : int, RandomState or None, default=0
        Seeds the random completion.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
    eigenvalues_ : ndarray of shape (rank_,)
        Between-class over within-class variance of each informative feature.
    """

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the directions that best separate the class means."""
        statistics = class_statistics(self, X, y)
        priors = statistics.priors(self.priors)
        whitener = range_whitener(np.tensordot(priors, statistics.covariances, 1))
        if whitener.size == 0:
            raise statistics.refusal(0, len(statistics.bands))
        spread = (
            np.sqrt(priors)[:, None] * (statistics.means - priors @ statistics.means) @ whitener
        )
        # The small Gram matrix has S_b's eigenvalues at a fraction of the cost.
        values, mixtures = positive_eigenpairs(spread @ spread.T)
        self.eigenvalues_ = values[: len(priors) - 1]
        vectors = (spread.T @ mixtures / np.sqrt(values))[:, : len(self.eigenvalues_)]
        self._keep(statistics, self.n_components or max(vectors.shape[1], 1), vectors, whitener)
        return self
