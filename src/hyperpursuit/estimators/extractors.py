"""The feature extractors that solve an eigenproblem: DA, DBFE and NWFE."""

from numbers import Real
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike
from sklearn.utils._param_validation import Interval, StrOptions

from hyperpursuit.core.decision_boundary import boundary_directions
from hyperpursuit.core.discriminant import discriminant_directions, needed_shrinkage
from hyperpursuit.core.nwfe import weighted_count, weighted_directions
from hyperpursuit.estimators.projection import EigenProjection
from hyperpursuit.estimators.training import regulariser_of, training_statistics
from hyperpursuit.kernels.threads import one_blas_thread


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
        statistics, automatic = training_statistics(self, X, y), self.shrinkage == "auto"
        self.shrinkage_ = needed_shrinkage(statistics) if automatic else float(self.shrinkage)
        found = discriminant_directions(statistics, self.shrinkage_, self.priors)
        return self._keep(found, max(found.rank, 1))


class DecisionBoundaryFeatures(EigenProjection):
    """Project on the directions normal to the Gaussian decision boundaries.

    Samples of each pair of classes are joined across the boundary, and the unit normals n at
    the crossings are collected. The features are the eigenvectors of the mean of nnᵀ. Unlike
    DA, this sees differences in covariance, and can give more than n_classes − 1 features.

    Parameters
    ----------
    n_components : int or None, default=None
        None means the fewest that hold 99% of the eigenvalues' sum.
    completion : {"random", "largest_variance", "smallest_variance"} or None, default=None
        How to choose directions past the rank: at random, or by their variance within
        classes. None refuses to go past the rank.
    priors : array-like of shape (n_classes,) or None, default=None
        Weights of the classes' boundaries. None means equal priors.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class. None means the sample covariance; a class
        for which that is singular is refused.
    random_state : int, RandomState or None, default=0
        Seeds the random completion.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
    eigenvalues_ : ndarray of shape (rank_,)
    """

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the directions in which moving a sample can change its class."""
        found = boundary_directions(training_statistics(self, X, y), self.priors)
        return self._keep(found, found.count_for_share())


class NonparametricWeightedFeatures(EigenProjection):
    """NWFE (Kuo & Landgrebe, 2004): discriminant directions from local means.

    The scatters are those of each sample about its local mean in each class, weighted towards
    the samples that lie close to it. No class covariance is inverted, and the number of
    features is not bound by the number of classes.

    Parameters
    ----------
    n_components : int or None, default=None
        None means the fewest that hold 99% of the eigenvalues' sum, but at most half as many
        as the smallest class has samples, so that a classifier can follow.
    completion, priors, random_state
        As for `DecisionBoundaryFeatures`.
    covariance_estimator : estimator or None, default=None
        Estimates each class's within scatter from its weighted local residuals. None shrinks
        the pooled one halfway to its diagonal, as published.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
    eigenvalues_ : ndarray of shape (rank_,)
    """

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the directions that separate neighbouring samples of different classes."""
        statistics = training_statistics(self, X, y)
        found = weighted_directions(statistics, self.priors, regulariser_of(self))
        return self._keep(found, weighted_count(found))
