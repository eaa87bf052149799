"""What the supervised linear feature extractors share."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data

from hyperpursuit.covariance import COVARIANCE_ESTIMATOR, PRIORS, ClassStatistics
from hyperpursuit.matrices import unit_rows
from hyperpursuit.parallel import map_row_blocks


class LinearProjection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer y = Ax, whose `fit` sets A as `components_`."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_components": [Interval(Integral, 1, None, closed="left"), None],
        "covariance_estimator": COVARIANCE_ESTIMATOR,
    }
    components_: np.ndarray

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the features, of shape (n_samples, n_components_)."""
        check_is_fitted(self)
        pixels = validate_data(self, X, reset=False)
        # In blocks, so that a scene of integers is never copied whole to floats.
        return map_row_blocks(lambda block: np.asarray(block, float) @ self.components_.T, pixels)

    @property
    def n_components_(self) -> int:
        return len(self.components_)

    _n_features_out = n_components_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class EigenProjection(LinearProjection):
    """Features that are a matrix's leading eigenvectors, and so run out at its rank."""

    _parameter_constraints: ClassVar = {
        **LinearProjection._parameter_constraints,
        "completion": [StrOptions({"random", "largest_variance", "smallest_variance"}), None],
        "priors": PRIORS,
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        completion: str | None = None,
        priors: ArrayLike | None = None,
        covariance_estimator: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.completion = completion
        self.priors = priors
        self.covariance_estimator = covariance_estimator
        self.random_state = random_state

    def _keep(
        self, statistics: ClassStatistics, count: int, vectors: np.ndarray, whitener: np.ndarray
    ) -> None:
        """Set `components_` from orthonormal `vectors` in the space of `whitener`'s columns."""
        self.classes_ = statistics.classes
        space, self.rank_ = vectors.shape
        if count > space:
            raise ValueError(
                f"n_components is {count}, but the training samples vary in only {space} "
                "directions within their classes. Ask for fewer, or label more pixels."
            )
        if count > self.rank_:
            if self.completion is None:
                raise ValueError(
                    f"{type(self).__name__} finds {self.rank_} informative feature(s) for these "
                    f"{len(self.classes_)} classes, not {count}. Ask for fewer, or pass "
                    "completion='random' to add arbitrary directions."
                )
            extra = self._complete(statistics, count - self.rank_, vectors, whitener)
            vectors = np.hstack([vectors, extra])
        self.components_ = statistics.in_input_bands(unit_rows((whitener @ vectors[:, :count]).T))

    def _complete(
        self, statistics: ClassStatistics, count: int, vectors: np.ndarray, whitener: np.ndarray
    ) -> np.ndarray:
        rest = linalg.qr(vectors)[0][:, self.rank_ :]
        if self.completion == "random":
            # Drawn in band space and carried over by the polar factor, so that the directions
            # do not depend on which basis of the whitened space the eigensolver returned.
            draws = check_random_state(self.random_state).standard_normal((count, len(whitener)))
            whitened = (draws @ linalg.polar(whitener)[0]).T
            return rest @ linalg.qr(rest.T @ whitened, mode="economic")[0]
        directions = whitener @ rest
        within = np.tensordot(statistics.priors(self.priors), statistics.covariances, 1)
        axes = linalg.eigh(directions.T @ within @ directions, directions.T @ directions)[1]
        order = -1 if self.completion == "largest_variance" else 1
        return rest @ axes[:, ::order][:, :count]
