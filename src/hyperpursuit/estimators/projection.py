"""What the supervised linear feature extractors share."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions

from hyperpursuit.core.directions import COMPLETIONS, Directions
from hyperpursuit.estimators.training import COVARIANCE_ESTIMATOR, PRIORS, pixels_to_score
from hyperpursuit.kernels.mahalanobis import Projector, require_finite


class LinearProjection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer y = Ax, whose `fit` sets A as `components_`."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_components": [Interval(Integral, 1, None, closed="left"), None],
        "covariance_estimator": COVARIANCE_ESTIMATOR,
    }
    components_: np.ndarray

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the features, of shape (n_samples, n_components_)."""
        pixels = pixels_to_score(self, X)
        features = Projector(self.components_)(pixels)
        if pixels.dtype.kind == "f":
            require_finite(features[:, 0])  # NaN in any band reaches every feature.
        return features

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
        "completion": [StrOptions(set(COMPLETIONS)), None],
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

    def _keep(self, found: Directions, natural_count: int) -> Self:
        self.classes_, self.eigenvalues_ = found.statistics.classes, found.eigenvalues
        self.rank_, rng = found.rank, check_random_state(self.random_state)
        self.components_ = found.components(
            self.n_components or natural_count, self.completion, rng
        )
        return self
