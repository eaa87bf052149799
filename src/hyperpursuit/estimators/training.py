"""Check an estimator's parameters and data, as scikit-learn expects."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils._param_validation import HasMethods
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hyperpursuit.core.looc import leave_one_out_covariances
from hyperpursuit.core.statistics import ClassStatistics, Regulariser, class_statistics
from hyperpursuit.estimators.covariance import LeaveOneOutCovariance

COVARIANCE_ESTIMATOR = [HasMethods("fit"), None]
PRIORS = ["array-like", None]


def training_statistics(estimator: Any, X: Any, y: Any) -> ClassStatistics:
    """Validate the parameters and the training data, and estimate the class moments."""
    estimator._validate_params()
    if _is_plain(estimator, X) and _is_plain_target(y, len(X)) and np.isfinite(X).all():
        estimator.n_features_in_ = X.shape[1]
        return class_statistics(X, y, regulariser_of(estimator))
    pixels, labels = validate_data(estimator, X, y)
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


def pixels_to_score(estimator: Any, X: Any) -> np.ndarray:
    """Validate `X`, but not its values: NaN shows in the results, which are far smaller."""
    if (
        _is_plain(estimator, X)
        and hasattr(estimator, "classes_")
        and X.shape[1] == estimator.n_features_in_
    ):
        return X
    check_is_fitted(estimator)
    return validate_data(estimator, X, reset=False, ensure_all_finite=False)


def _is_plain(estimator: Any, X: Any) -> bool:
    """Say whether `X` needs none of scikit-learn's checks, which outlast a small call's work."""
    return (
        type(X) is np.ndarray
        and X.ndim == 2
        and X.dtype.kind in "iuf"
        and X.size > 0
        and not hasattr(estimator, "feature_names_in_")
    )


def _is_plain_target(y: Any, count: int) -> bool:
    return type(y) is np.ndarray and y.shape == (count,) and y.dtype.kind in "iu"
