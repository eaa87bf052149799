"""Fit the paper's chains of feature extraction, on training pixels only."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.covariance import DiagonalShrinkage
from hyperpursuit.decision_boundary import DecisionBoundaryFeatures, count_for_share
from hyperpursuit.discriminant import DiscriminantFeatures
from hyperpursuit.replication.aviris.draws import Draws, Key
from hyperpursuit.replication.aviris.records import REDUCED, Chain, Fit
from hyperpursuit.scenes import Scene

# The paper's DA is the textbook one, without the library's automatic shrinkage.
_EXTRACTORS: dict[str, Any] = {
    "DA": partial(DiscriminantFeatures, shrinkage=0),
    "DB": DecisionBoundaryFeatures,
}


class Extraction(NamedTuple):
    """Which features to extract: `methods` of "DB" and "DA", each reduced and perhaps in full."""

    methods: Sequence[str]
    keep_all: bool
    n_features: int
    eigenvalue_share: float
    shrinkage: float
    completion: str = "random"

    @property
    def covariance_estimator(self) -> DiagonalShrinkage | None:
        return DiagonalShrinkage(self.shrinkage) if self.shrinkage else None

    def feature_cap(self, y: np.ndarray) -> int:
        """Return the most features that keep every class regular for the classifier.

        The classifier is never regularised, so this holds under shrinkage too.
        """
        return min(self.n_features, int(np.unique(y, return_counts=True)[1].min()) - 1)

    def matrices(self, X: np.ndarray, y: np.ndarray, seed: int) -> dict[Chain, np.ndarray]:
        """Return each chain's projection, with features as rows."""
        found, most = {}, min(self.feature_cap(y), X.shape[1])
        for method in self.methods:
            model = _EXTRACTORS[method](
                most if self.keep_all or method == "DB" else None,
                completion=self.completion,
                covariance_estimator=self.covariance_estimator,
                random_state=seed,
            ).fit(X, y)
            if self.keep_all:
                found[method, str(self.n_features)] = model.components_
            share = self.eigenvalue_share
            count = model.rank_ if method == "DA" else count_for_share(model.eigenvalues_, share)
            found[method, REDUCED] = model.components_[: min(count, most)]
        return found


def fit_direct(
    scene: Scene, draws: Draws, seeds: Sequence[int], **extraction: Any
) -> dict[Key, Fit]:
    """Extract features straight from the bands."""
    return {
        key: Fit(Extraction(**extraction).matrices(*scene.samples(split.train), seed=key[1]))
        for key, split in draws.splits.items()
        if key[1] in seeds
    }
