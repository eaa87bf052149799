"""Discriminant analysis feature extraction (DA)."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.utils._param_validation import Interval, StrOptions

from hyperpursuit.covariance import ClassStatistics, class_statistics, shrink_to_diagonal
from hyperpursuit.matrices import positive_eigenpairs, range_whitener
from hyperpursuit.parallel import one_blas_thread
from hyperpursuit.projection import EigenProjection

# With ν degrees of freedom in d features, the inverse of a sample scatter is too large by
# ν/(ν − d − 1) on average: twofold at this many a feature, and without limit at 1.
_ENOUGH_PER_FEATURE = 2


class DiscriminantFeatures(EigenProjection):
    """Project on the leading eigenvectors of S_w⁻¹S_b, scaled to unit length.

    Parameters
    ----------
    n_components : int or None, default=None
        None means the rank of S_b, which is at most n_classes − 1.
    shrinkage : "auto" or float in [0, 1], default="auto"
        Of the pooled scatter S_w towards its diagonal. "auto" is Ledoit and Wolf's estimate if
        there are under 2 samples a feature and no `covariance_estimator`, and otherwise 0.
        Pass 0 for the textbook method, which is little better than guessing with about as
        many samples as features. An S_w that is still singular is inverted on its range.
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
    shrinkage_ : float
        The shrinkage that was used.
    """

    _parameter_constraints: ClassVar = {
        **EigenProjection._parameter_constraints,
        "shrinkage": [StrOptions({"auto"}), Interval(Real, 0, 1, closed="both")],
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        shrinkage: str | float = "auto",
        completion: str | None = None,
        priors: ArrayLike | None = None,
        covariance_estimator: Any = None,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            n_components,
            completion=completion,
            priors=priors,
            covariance_estimator=covariance_estimator,
            random_state=random_state,
        )
        self.shrinkage = shrinkage

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the directions that best separate the class means."""
        statistics = class_statistics(self, X, y)
        priors = statistics.priors(self.priors)
        automatic = self.shrinkage == "auto"
        self.shrinkage_ = _needed_shrinkage(statistics) if automatic else float(self.shrinkage)
        within = np.tensordot(priors, statistics.covariances, 1)
        whitener = range_whitener(shrink_to_diagonal(within, self.shrinkage_))
        if whitener.size == 0:
            raise statistics.refusal(0, len(statistics.bands))
        offsets = statistics.means - priors @ statistics.means
        spread = np.sqrt(priors)[:, None] * offsets @ whitener
        # The small Gram matrix has S_b's eigenvalues at a fraction of the cost.
        values, mixtures = positive_eigenpairs(spread @ spread.T)
        self.eigenvalues_ = values[: len(priors) - 1]
        vectors = (spread.T @ mixtures / np.sqrt(values))[:, : len(self.eigenvalues_)]
        self._keep(statistics, self.n_components or max(vectors.shape[1], 1), vectors, whitener)
        return self


def _needed_shrinkage(statistics: ClassStatistics) -> float:
    freedom = np.sum(statistics.counts - 1)
    if statistics.regularised or freedom >= _ENOUGH_PER_FEATURE * len(statistics.bands):
        return 0.0
    residuals = np.vstack([samples - samples.mean(axis=0) for samples in statistics.samples])
    scales = residuals.std(axis=0)
    return float(ledoit_wolf_shrinkage(residuals / np.where(scales > 0, scales, 1)))
