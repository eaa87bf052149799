"""Fit the paper's chains of feature extraction, on training pixels only."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.core.decision_boundary import boundary_directions
from hyperpursuit.core.discriminant import discriminant_directions
from hyperpursuit.core.statistics import (
    ClassStatistics,
    class_statistics,
    shrunk_covariances,
)
from hyperpursuit.replication.aviris.draws import Draws, Key
from hyperpursuit.replication.aviris.records import REDUCED, Chain, Fit
from hyperpursuit.splits import Scene

# The paper's DA is the textbook one, without the library's automatic shrinkage.
_EXTRACTORS: dict[str, Any] = {
    "DA": partial(discriminant_directions, shrinkage=0),
    "DB": boundary_directions,
}


class Extraction(NamedTuple):
    """Which features to extract: `methods` of "DB" and "DA", each reduced and perhaps in full."""

    methods: Sequence[str]
    keep_all: bool
    n_features: int
    eigenvalue_share: float
    shrinkage: float
    completion: str = "random"
    # For DBFE, where a class has too few pixels for it. At 0 such a class is refused.
    rescue_shrinkage: float = 0

    def statistics(self, X: np.ndarray, y: np.ndarray) -> ClassStatistics:
        regulariser = partial(shrunk_covariances, shrinkage=self.shrinkage)
        return class_statistics(X, y, regulariser if self.shrinkage else None)

    def feature_cap(self, y: np.ndarray) -> int:
        """Return the most features that keep every class regular for the classifier.

        The classifier is never regularised, so this holds under shrinkage too.
        """
        return min(self.n_features, int(np.unique(y, return_counts=True)[1].min()) - 1)

    def matrices(self, X: np.ndarray, y: np.ndarray, seed: int) -> dict[Chain, np.ndarray]:
        """Return each chain's projection, with features as rows."""
        matrices, statistics = {}, self.statistics(X, y)
        most = min(self.feature_cap(y), len(statistics.bands))
        for method in self.methods:
            own = statistics
            if method == "DB" and statistics.max_rank < len(statistics.bands):
                own = self._replace(shrinkage=self.rescue_shrinkage).statistics(X, y)
            found = _EXTRACTORS[method](own)
            if self.keep_all:
                matrices[method, str(self.n_features)] = found.components(
                    most, self.completion, np.random.RandomState(seed)
                )
            count = found.rank if method == "DA" else found.count_for_share(self.eigenvalue_share)
            matrices[method, REDUCED] = found.components(min(count, most))
        return matrices


def fit_direct(
    scene: Scene, draws: Draws, seeds: Sequence[int], **extraction: Any
) -> dict[Key, Fit]:
    """Extract features straight from the bands."""
    return {
        key: Fit(Extraction(**extraction).matrices(*scene.samples(split.train), seed=key[1]))
        for key, split in draws.splits.items()
        if key[1] in seeds
    }
