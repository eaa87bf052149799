"""Covariance estimators that work with fewer samples than bands."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import validate_data

from hyperpursuit.core.looc import common_covariance, leave_one_out_mixture
from hyperpursuit.core.statistics import Regulariser, sample_covariance, shrink_to_diagonal
from hyperpursuit.errors import InputError
from hyperpursuit.estimators.validation import as_input_errors, fitting


class DiagonalShrinkage(BaseEstimator):
    """The sample covariance Σ, shrunk to (1 − shrinkage)·Σ + shrinkage·diag Σ.

    Parameters
    ----------
    shrinkage : float in [0, 1], default=0.1

    Attributes
    ----------
    location_ : ndarray of shape (n_features,)
    covariance_ : ndarray of shape (n_features, n_features)

    Examples
    --------
    >>> DiagonalShrinkage(0.5).fit([[0, 0], [2, 2]]).covariance_.tolist()
    [[2.0, 1.0], [1.0, 2.0]]
    """

    def __init__(self, shrinkage: float = 0.1) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Estimate the mean and covariance of the rows of `X`."""
        if isinstance(self.shrinkage, str):
            raise InputError(f"`shrinkage` is {self.shrinkage!r}, but must be a share from 0 to 1.")
        with fitting(self), as_input_errors():
            samples = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.location_ = samples.mean(axis=0)
        self.covariance_ = shrink_to_diagonal(sample_covariance(samples), self.shrinkage)
        return self


class LeaveOneOutCovariance(BaseEstimator):
    """LOOC (Hoffbeck & Landgrebe, 1996): the mixture that best predicts a left-out sample.

    As α goes from 0 to 3, a class's covariance goes from its diagonal through itself and the
    classes' mean covariance to that mean's diagonal. As a `covariance_estimator` it sees all
    the classes at once. Fitted alone, it takes `X` as the only class.

    Attributes
    ----------
    location_ : ndarray of shape (n_features,)
    covariance_ : ndarray of shape (n_features, n_features)
    mixing_ : float
        The chosen α.

    References
    ----------
    Hoffbeck, J. P. and Landgrebe, D. A. (1996). Covariance matrix estimation and classification
    with limited training data. IEEE Trans. Pattern Analysis and Machine Intelligence 18(7).

    Examples
    --------
    >>> model = hp.GaussianClassifier(covariance_estimator=LeaveOneOutCovariance())
    >>> model.fit(X[::7], y[::7]).score(X, y)  # 3 or 4 pixels a class, in 4 bands
    1.0
    """

    # The mean covariance of all the classes, and their number, while it is fitted to one.
    _among: tuple[np.ndarray, int] | None = None

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Estimate the mean and covariance of the rows of `X`."""
        with fitting(self), as_input_errors():
            samples = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.location_, among = samples.mean(axis=0), self._among or (sample_covariance(samples), 1)
        self.covariance_, self.mixing_ = leave_one_out_mixture(samples, *among)
        return self


def regulariser_of(estimator: Any) -> Regulariser | None:
    """Return the function that fits a copy of a covariance estimator to each class."""

    def covariances(groups: Sequence[np.ndarray]) -> np.ndarray:
        copies = [clone(estimator) for _ in groups]
        if isinstance(estimator, LeaveOneOutCovariance):
            among = common_covariance(groups), len(groups)
            for copy in copies:
                copy._among = among
        return np.array([c.fit(g).covariance_ for c, g in zip(copies, groups, strict=True)])

    return None if estimator is None else covariances
