"""Check an estimator's parameters and data, as scikit-learn expects."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils._param_validation import HasMethods
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hyperpursuit.estimators.covariance import LeaveOneOutCovariance
from hyperpursuit.mathematics.looc import leave_one_out_covariances
from hyperpursuit.mathematics.statistics import ClassStatistics, Regulariser, class_statistics

COVARIANCE_ESTIMATOR = [HasMethods("fit"), None]
PRIORS = ["array-like", None]


def training_statistics(estimator: Any, X: ArrayLike, y: ArrayLike) -> ClassStatistics:
    """Validate the parameters and the training data, and estimate the class moments."""
    estimator._validate_params()
    pixels, labels = validate_data(estimator, X, y)
    if labels.dtype.kind not in "iu":
        check_classification_targets(labels)
    return class_statistics(pixels, labels, regulariser_of(estimator))


def regulariser_of(estimator: Any) -> Regulariser | None:
    """Return the function that applies the estimator's `covariance_estimator`."""
    model = estimator.covariance_estimator
    if model is None:
        return None
    if isinstance(model, LeaveOneOutCovariance):
        return leave_one_out_covariances
    return lambda groups: np.array([clone(model).fit(group).covariance_ for group in groups])


def pixels_to_score(estimator: Any, X: ArrayLike) -> np.ndarray:
    """Validate `X`, but not its values: NaN shows in the results, which are far smaller."""
    check_is_fitted(estimator)
    return validate_data(estimator, X, reset=False, ensure_all_finite=False)
