"""Check an estimator's parameters and data, and raise our own error for what is wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hyperpursuit.core.directions import COMPLETIONS
from hyperpursuit.elliptical import Form
from hyperpursuit.errors import InputError
from hyperpursuit.kernels.threads import one_blas_thread


def _among(*names: str | None) -> tuple[Callable[[Any], bool], str]:
    return lambda v: isinstance(v, str | None) and v in names, f"one of {names}"


def _share(value: Any) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= 1


def _flag(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


# A parameter means the same in every estimator that has it.
_PARAMETERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "candidates": _among("average", "multispec", "full"),
    "completion": _among(*COMPLETIONS, None),
    "covariance_estimator": (lambda v: v is None or hasattr(v, "fit"), "an estimator or None"),
    "form": (lambda v: isinstance(v, Form) or v == "fit", 'a Form or "fit"'),
    "n_components": (lambda v: v is None or (isinstance(v, Integral) and int(v) > 0), "1 or more"),
    "refine": (_flag, "True or False"),
    "reject_label": (lambda v: isinstance(v, Real | str | None), "a number or a string"),
    "search": _among("top-down", "hybrid"),
    "shrinkage": (lambda v: _share(v) or v == "auto", "a share from 0 to 1"),
    "threshold": (lambda v: v is None or (_share(v) and 0 < v < 1), "a share between 0 and 1"),
}


@contextmanager
def fitting(estimator: Any) -> Iterator[None]:
    """Check the parameters. If the fit then fails, leave the estimator as it was."""
    for name, value in estimator.get_params(deep=False).items():
        if name in _PARAMETERS and not _PARAMETERS[name][0](value):
            raise InputError(f"`{name}` is {value!r}, but must be {_PARAMETERS[name][1]}.")
    before = dict(vars(estimator))
    try:
        with one_blas_thread():
            yield
    except BaseException:
        estimator.__dict__ = before
        raise


@contextmanager
def as_input_errors() -> Iterator[None]:
    """Pass on what scikit-learn finds wrong with the input."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error


def _is_plain(array: Any, ndim: int, kinds: str) -> bool:
    """Converting such an array would change nothing, and take as long as 10,000 pixels do."""
    ordinary = type(array) is np.ndarray and array.ndim == ndim
    return ordinary and array.size > 0 and array.dtype.kind in kinds


def training_data(estimator: Any, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    plain = _is_plain(X, 2, "iuf") and _is_plain(y, 1, "iu") and len(X) == len(y)
    plain = plain and bool(np.isfinite(X).all())
    with as_input_errors():
        pixels, labels = validate_data(estimator, X, y, skip_check_array=plain)
        if labels.dtype.kind not in "iu":
            check_classification_targets(labels)
    return pixels, labels


def pixels_to_score(estimator: Any, X: Any) -> np.ndarray:
    """Validate `X`, but not its values: NaN shows in the results, which are far smaller."""
    check_is_fitted(estimator, "classes_")
    plain = _is_plain(X, 2, "iuf")
    with as_input_errors():
        return validate_data(
            estimator, X, reset=False, skip_check_array=plain, ensure_all_finite=False
        )
