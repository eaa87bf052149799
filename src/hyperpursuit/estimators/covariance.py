"""Covariance estimators that work with fewer samples than bands."""

from numbers import Real
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import validate_data

from hyperpursuit.core.looc import leave_one_out_mixtures
from hyperpursuit.core.statistics import sample_covariance, shrink_to_diagonal


class DiagonalShrinkage(BaseEstimator):
    """The sample covariance Σ, shrunk to (1 − shrinkage)·Σ + shrinkage·diag Σ.

    Parameters
    ----------
    shrinkage : float in [0, 1], default=0.1

    Attributes
    ----------
    location_ : ndarray of shape (n_features,)
    covariance_ : ndarray of shape (n_features, n_features)
    """

    _parameter_constraints: ClassVar = {"shrinkage": [Interval(Real, 0, 1, closed="both")]}

    def __init__(self, shrinkage: float = 0.1) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Estimate the mean and covariance of the rows of `X`."""
        self._validate_params()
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
    """

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Estimate the mean and covariance of the rows of `X`."""
        samples = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.location_ = samples.mean(axis=0)
        (self.covariance_,), (self.mixing_,) = leave_one_out_mixtures([samples])
        return self
