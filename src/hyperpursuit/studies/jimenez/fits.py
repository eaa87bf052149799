"""Fit the paper's chains of feature extraction, on training pixels only."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.core.decision_boundary import boundary_directions
from hyperpursuit.core.discriminant import discriminant_directions
from hyperpursuit.core.pursuit.projection import pursue
from hyperpursuit.core.statistics import ClassStatistics, class_statistics, shrunk_covariances
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.jimenez.draws import REDUCED, Chain, Draws, Fit, Key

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


def fit(
    scene: LabelledCube,
    draws: Draws,
    seeds: Sequence[int],
    pursuit: Mapping[str, Any] | None = None,
    **settings: Any,
) -> dict[Key, Fit]:
    """Extract features from each draw's bands or, given `pursuit`, from projection pursuit's."""
    extraction, fits = Extraction(**settings), {}
    for (name, seed), split in draws.splits.items():
        if seed not in seeds:
            continue
        X, y = scene.samples(split.train)
        if pursuit is None:
            fits[name, seed] = Fit(extraction.matrices(X, y, seed))
            continue
        count = min(extraction.feature_cap(y), X.shape[1])
        found = pursue(extraction.statistics(X, y), count, **pursuit)
        matrices = {
            (f"PP{method}", kept): matrix @ found.components
            for (method, kept), matrix in extraction.matrices(
                X @ found.components.T, y, seed
            ).items()
        }
        fits[name, seed] = Fit(matrices, found)
    return fits
