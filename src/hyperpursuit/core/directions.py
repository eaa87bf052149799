"""Features that are a matrix's leading eigenvectors, and so run out at its rank."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from hyperpursuit.core.matrices import unit_rows
from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.errors import InputError

COMPLETIONS = ("random", "largest_variance", "smallest_variance")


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

    def count_for_share(self, share: float = 0.99) -> int:
        """Return the fewest leading eigenvalues that hold `share` of their sum."""
        return int(np.sum(np.cumsum(self.eigenvalues)[:-1] < share * self.eigenvalues.sum())) + 1

    def components(
        self, count: int, completion: str | None = None, rng: np.random.RandomState | None = None
    ) -> np.ndarray:
        """Return `count` features as unit rows. `completion` chooses those past the rank."""
        vectors = self.vectors
        if count > len(vectors):
            raise InputError(
                f"n_components is {count}, but the training samples vary in only {len(vectors)} "
                "directions within their classes. Ask for fewer, or label more pixels."
            )
        if count > self.rank:
            if completion is None:
                raise InputError(
                    f"The method finds {self.rank} informative feature(s) for these "
                    f"{len(self.priors)} classes, not {count}. Ask for fewer, or pass "
                    "completion='random' to add arbitrary directions."
                )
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
