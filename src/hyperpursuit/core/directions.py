"""Features that are a matrix's leading eigenvectors; and the simplest, those of DA (LDA)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from hyperpursuit.core.matrices import positive_eigenpairs, range_whitener, unit_rows
from hyperpursuit.core.statistics import ClassStatistics, shrink_to_diagonal
from hyperpursuit.errors import InputError

COMPLETIONS = ("random", "largest_variance", "smallest_variance")
# With ν degrees of freedom in d features, the inverse of a sample scatter is too large by
# ν/(ν − d − 1) on average: twofold at this many a feature, and without limit at 1.
_ENOUGH_PER_FEATURE = 2


class Directions(NamedTuple):
    """What an extractor found: orthonormal `vectors` in the space of `whitener`'s columns."""

    statistics: ClassStatistics
    priors: np.ndarray
    eigenvalues: np.ndarray
    vectors: np.ndarray
    whitener: np.ndarray

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    def count_for_share(self, share: float) -> int:
        """Return the fewest leading eigenvalues that hold `share` of their sum."""
        return int(np.sum(np.cumsum(self.eigenvalues)[:-1] < share * self.eigenvalues.sum())) + 1

    def components(
        self, count: int, completion: str | None = None, rng: np.random.RandomState | None = None
    ) -> np.ndarray:
        """Return `count` features as unit rows. `completion` chooses those past the rank."""
        vectors = self.vectors
        most = self.rank if completion is None else len(vectors)
        if count > most:
            raise InputError(
                f"The method finds {most} feature(s) for these {len(self.priors)} classes, not "
                f"{count}. Ask for fewer."
            )
        if completion and count > self.rank:
            vectors = np.hstack([vectors, self._complete(count - self.rank, completion, rng)])
        return self.statistics.in_input_bands(unit_rows((self.whitener @ vectors[:, :count]).T))

    def _complete(
        self, count: int, completion: str, rng: np.random.RandomState | None
    ) -> np.ndarray:
        rest = linalg.qr(self.vectors)[0][:, self.rank :]
        if completion == "random":
            assert rng is not None
            # Drawn in band space and carried over by the polar factor, so that the directions
            # do not depend on which basis of the whitened space the eigensolver returned.
            draws = rng.standard_normal((count, len(self.whitener)))
            whitened = (draws @ linalg.polar(self.whitener)[0]).T
            return rest @ linalg.qr(rest.T @ whitened, mode="economic")[0]
        directions = self.whitener @ rest
        within = np.tensordot(self.priors, self.statistics.covariances, 1)
        axes = linalg.eigh(directions.T @ within @ directions, directions.T @ directions)[1]
        order = -1 if completion == "largest_variance" else 1
        return rest @ axes[:, ::order][:, :count]


def discriminant_directions(
    statistics: ClassStatistics, shrinkage: float, priors: ArrayLike | None = None
) -> Directions:
    """Return the eigenvectors of S_w⁻¹S_b, with S_w shrunk towards its diagonal."""
    weights = statistics.priors(priors)
    within = np.tensordot(weights, statistics.covariances, 1)
    whitener = range_whitener(shrink_to_diagonal(within, shrinkage))
    if whitener.size == 0:
        raise statistics.refusal(0, len(statistics.bands))
    offsets = statistics.means - weights @ statistics.means
    spread = np.sqrt(weights)[:, None] * offsets @ whitener
    # The small Gram matrix has S_b's eigenvalues at a fraction of the cost.
    values, mixtures = positive_eigenpairs(spread @ spread.T)
    vectors, most = spread.T @ mixtures / np.sqrt(values), len(weights) - 1
    return Directions(statistics, weights, values[:most], vectors[:, :most], whitener)


def needed_shrinkage(statistics: ClassStatistics) -> float:
    """Return Ledoit and Wolf's estimate if samples are few and unregularised, and else 0."""
    freedom = np.sum(statistics.counts - 1)
    if statistics.regularised or freedom >= _ENOUGH_PER_FEATURE * len(statistics.bands):
        return 0.0
    residuals = np.vstack([samples - samples.mean(axis=0) for samples in statistics.samples])
    scales = residuals.std(axis=0)
    standard = residuals / np.where(scales > 0, scales, 1)
    # As sklearn.covariance.ledoit_wolf_shrinkage, whose import would double a command's time.
    count, scatter = len(standard), standard.T @ standard / len(standard)
    spread = np.sum(scatter**2) - np.trace(scatter) ** 2 / len(scatter)
    noise = (np.mean(np.sum(standard**2, axis=1) ** 2) - np.sum(scatter**2)) / count
    return float(np.clip(noise / spread, 0, 1)) if spread > 0 else 0.0
