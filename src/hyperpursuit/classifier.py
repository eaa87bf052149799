"""The Gaussian maximum likelihood classifier."""

from collections.abc import Callable
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from hyperpursuit.covariance import COVARIANCE_ESTIMATOR, PRIORS, class_statistics
from hyperpursuit.mahalanobis import squared_distances
from hyperpursuit.matrices import half_log_det
from hyperpursuit.parallel import map_row_blocks, one_blas_thread

REJECTED = -1


class GaussianClassifier(ClassifierMixin, BaseEstimator):
    """Choose the class c with the largest ln Pc − ½·ln|Σc| − ½·Dc(x).

    Dc is the squared Mahalanobis distance. Covariances have the divisor N − 1.

    Parameters
    ----------
    threshold : float in (0, 1) or None, default=None
        Reject the samples that lie in this outermost share of their winning class's normal
        law. The paper's "2% threshold" is 0.02.
    reject_label : label or None, default=None
        What `predict` gives a rejected sample, which therefore scores as an error. None means
        -1 for numeric classes and "rejected" for named ones. It must not be a class.
    priors : array-like of shape (n_classes,) or None, default=None
        In the order of `classes_`. None means equal priors.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class. None means the sample covariance; a class
        for which that is singular is refused.

    Attributes
    ----------
    classes_, priors_ : ndarray of shape (n_classes,)
    bands_ : ndarray of shape (n_bands,)
        The input features in use: those that vary among the training samples.
    means_ : ndarray of shape (n_classes, n_bands)
    covariances_ : ndarray of shape (n_classes, n_bands, n_bands)
    intercepts_ : ndarray of shape (n_classes,)
        ln Pc − ½·ln|Σc|.

    Examples
    --------
    >>> model = GaussianClassifier(threshold=0.02).fit([[0], [1], [8], [9]], [1, 1, 2, 2])
    >>> model.predict([[0.5], [4], [8.5]]).tolist()
    [1, -1, 2]
    """

    _parameter_constraints: ClassVar = {
        "threshold": [Interval(Real, 0, 1, closed="neither"), None],
        "reject_label": [Real, str, None],
        "priors": PRIORS,
        "covariance_estimator": COVARIANCE_ESTIMATOR,
    }

    def __init__(
        self,
        threshold: float | None = None,
        *,
        reject_label: float | str | None = None,
        priors: ArrayLike | None = None,
        covariance_estimator: Any = None,
    ) -> None:
        self.threshold = threshold
        self.reject_label = reject_label
        self.priors = priors
        self.covariance_estimator = covariance_estimator

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate each class's mean and covariance."""
        statistics = class_statistics(self, X, y)
        self._whiteners = statistics.whiteners()
        self.classes_, self.priors_ = statistics.classes, statistics.priors(self.priors)
        self.bands_, self.means_ = statistics.bands, statistics.means
        self.covariances_ = statistics.covariances
        self.intercepts_ = np.log(self.priors_) - half_log_det(self._whiteners)
        self.output_labels()  # Refuses a clashing reject_label now rather than at predict.
        return self

    def mahalanobis(self, X: ArrayLike) -> np.ndarray:
        """Return the squared distances D, of shape (n_samples, n_classes)."""
        return self._from_distances(X, lambda distances: distances)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return each sample's class, or `reject_label` if it lies past the threshold."""
        indices = self._from_distances(X, self.decide)
        return self.output_labels()[indices]

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the log posteriors, on which the threshold has no effect."""
        return self._from_distances(X, lambda d: special.log_softmax(self.log_scores(d), axis=1))

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the posteriors, on which the threshold has no effect."""
        return self._from_distances(X, lambda d: special.softmax(self.log_scores(d), axis=1))

    def log_scores(self, distances: np.ndarray) -> np.ndarray:
        """Turn squared distances into the discriminants that `predict` maximises."""
        return self.intercepts_ - distances / 2

    def decide(self, distances: np.ndarray) -> np.ndarray:
        """Turn squared distances (n_samples, n_classes) into indices of `output_labels()`."""
        winners = self.log_scores(distances).argmax(axis=1)
        if self.threshold is not None:
            nearest = distances[np.arange(len(winners)), winners]
            winners[nearest > self.distance_limit(self.threshold)] = REJECTED
        return winners

    def distance_limit(self, share: float | None, n_samples: int = 1) -> float:
        """Return the summed D that `n_samples` normal samples exceed with probability `share`."""
        return float(special.chdtri(n_samples * len(self.bands_), share or 0))

    def output_labels(self) -> np.ndarray:
        """Return the classes, followed by the reject label if there is a threshold."""
        if self.threshold is None:
            return self.classes_
        named = isinstance(self.classes_[0], str)
        label = self.reject_label
        if label is None:
            label = "rejected" if named else -1
        if isinstance(label, str) != named or label in self.classes_.tolist():
            raise ValueError(
                f"reject_label is {label!r}, but must be a {'string' if named else 'number'} "
                "that is not one of the classes. Pass another."
            )
        return np.append(self.classes_, label)

    def _from_distances(
        self, X: ArrayLike, convert: Callable[[np.ndarray], np.ndarray]
    ) -> np.ndarray:
        check_is_fitted(self)
        pixels = validate_data(self, X, reset=False)

        def work(block: np.ndarray) -> np.ndarray:
            distances = squared_distances(block, self.bands_, self.means_, self._whiteners)
            if not np.isfinite(distances).all():
                raise ValueError("X holds values too large to square. Mask its no-data pixels.")
            return convert(distances)

        return map_row_blocks(work, pixels)
