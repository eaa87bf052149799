"""Decision boundary feature extraction (DBFE; Lee & Landgrebe, 1993)."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from scipy.spatial.distance import cdist

from hyperpursuit.core.directions import Directions
from hyperpursuit.core.matrices import half_log_det, inverse_factor, positive_eigenpairs
from hyperpursuit.core.statistics import ClassStatistics, thinning

# The defaults of the authors' program, MultiSpec.
_OUTLIER_SHARE = 0.05
_MIN_TARGETS = 5
_ACCURACY_KEPT = 0.95


def boundary_directions(statistics: ClassStatistics, priors: ArrayLike | None = None) -> Directions:
    """Return the eigenvectors of the mean of nnᵀ, over the normals n of every boundary."""
    weights, boundaries = statistics.priors(priors), _Boundaries(statistics)
    scatter = np.zeros_like(statistics.covariances[0])
    for i, j in combinations(range(len(weights)), 2):
        scatter += weights[i] * weights[j] * boundaries.scatter(i, j, truncate=len(weights) > 2)
    return Directions(statistics, weights, *positive_eigenpairs(scatter), np.eye(len(scatter)))


class _Side(NamedTuple):
    """The usable samples of one class, seen against another class."""

    points: np.ndarray
    # h: negative where the first class of the pair wins. Then its gradient.
    margins: np.ndarray
    gradients: np.ndarray
    targets: np.ndarray
    # How many of all the class's samples lie on its own side.
    n_correct: int


class _Boundaries:
    """The quadratic boundary h(x) = 0 between any two classes."""

    def __init__(self, statistics: ClassStatistics) -> None:
        self._statistics = statistics
        whiteners = statistics.whiteners()
        self._half_log_dets = half_log_det(whiteners)
        self._precisions = [w.T @ w for w in whiteners]
        self._limit = special.chdtri(len(statistics.bands), _OUTLIER_SHARE)
        self._own = [self._distances(index, index) for index in range(len(whiteners))]

    def scatter(self, i: int, j: int, truncate: bool) -> np.ndarray:
        """Return the mean of nnᵀ over the points found on the boundary of classes i and j."""
        first, second = self._side(i, j, sign=1), self._side(j, i, sign=-1)
        if not (len(first.points) and len(second.points)):
            return np.zeros_like(self._precisions[0])
        normals = np.vstack([_crossing_normals(first, second), _crossing_normals(second, first)])
        scatter = normals.T @ normals / len(normals)
        if not truncate:
            return scatter
        needed = _ACCURACY_KEPT * (first.n_correct + second.n_correct)
        # A few eigenvectors nearly always do, and cost a fraction of them all.
        for most in (4, 24, len(scatter)):
            values, vectors = positive_eigenpairs(scatter, most)
            count = self._fewest(i, j, vectors, needed)
            if count or len(values) < most:
                break
        return vectors[:, :count] * values[:count] @ vectors[:, :count].T

    def _distances(self, of: int, to: int) -> tuple[np.ndarray, np.ndarray]:
        """Return D and the gradient of D/2, for the samples of one class, to a class."""
        centred = self._statistics.samples[of] - self._statistics.means[to]
        gradients = centred @ self._precisions[to]
        return np.einsum("nd,nd->n", centred, gradients), gradients

    def _side(self, own: int, other: int, sign: int) -> _Side:
        near, near_gradients = self._own[own]
        far, far_gradients = self._distances(own, other)
        margins = (near - far) / 2 + self._half_log_dets[own] - self._half_log_dets[other]
        thinned = np.arange(len(near)) % thinning(len(near)) == 0
        kept = np.flatnonzero(thinned & (margins < 0) & (near < self._limit))
        targets = np.flatnonzero(far[kept] < self._limit)
        if len(targets) < _MIN_TARGETS:
            targets = np.sort(np.argsort(far[kept], kind="stable")[:_MIN_TARGETS])
        minuend, subtrahend = (near_gradients, far_gradients)[::sign]
        gradients = np.subtract(minuend, subtrahend, out=far_gradients)[kept]
        points = self._statistics.samples[own][kept]
        return _Side(points, sign * margins[kept], gradients, targets, int(np.sum(margins < 0)))

    def _fewest(self, i: int, j: int, basis: np.ndarray, needed: float) -> int | None:
        """Return the fewest leading columns in whose span `needed` samples are classed right."""
        statistics, costs = self._statistics, []
        points = np.vstack([statistics.samples[index] @ basis for index in (i, j)])
        for index in (i, j):
            # A Cholesky factor's leading block is the leading block's factor: running sums give
            # the discriminant in every nested span at once.
            factor = np.linalg.cholesky(basis.T @ statistics.covariances[index] @ basis)
            whitened = (points - statistics.means[index] @ basis) @ inverse_factor(factor).T
            costs.append(np.cumsum(whitened**2 / 2 + np.log(np.diag(factor)), axis=1))
        signs = np.repeat([1, -1], statistics.counts[[i, j]])
        enough = np.sum(signs[:, None] * (costs[0] - costs[1]) < 0, axis=0) >= needed
        return int(enough.argmax()) + 1 if enough.any() else None


def _crossing_normals(start: _Side, end: _Side) -> np.ndarray:
    """Join each point to the nearest target across the boundary; return the normals there."""
    nearest = end.targets[
        cdist(start.points, end.points[end.targets], "sqeuclidean").argmin(axis=1)
    ]
    # Along the segment h = a·u² + b·u + c, scaled so that c < 0 < a + b + c. Exactly one root
    # lies between 0 and 1, and these two forms of it are free of cancellation.
    flip = -np.sign(start.margins)
    c = flip * start.margins
    b = flip * np.einsum("nd,nd->n", start.gradients, end.points[nearest] - start.points)
    a = flip * end.margins[nearest] - b - c
    root = np.sqrt(np.maximum(b**2 - 4 * a * c, 0))
    u = np.where(b >= 0, -2 * c, root - b) / np.where(b >= 0, b + root, 2 * a)
    normals = end.gradients[nearest]
    normals -= start.gradients
    normals *= u[:, None]
    normals += start.gradients
    normals /= np.sqrt(np.einsum("nd,nd->n", normals, normals))[:, None]
    return normals
