"""Projection pursuit as a scikit-learn transformer."""

from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils._param_validation import StrOptions

from hyperpursuit.covariance import ClassStatistics, SingularCovarianceError, class_statistics
from hyperpursuit.matrices import unit_rows
from hyperpursuit.parallel import one_blas_thread
from hyperpursuit.projection import LinearProjection
from hyperpursuit.pursuit.candidates import CANDIDATE_SETS
from hyperpursuit.pursuit.refinement import refine
from hyperpursuit.pursuit.search import Search


class ProjectionPursuit(LinearProjection):
    """Make one feature from each group of adjacent bands (Jimenez & Landgrebe, section IV).

    The groups and their weights maximise the projection index J, the least Bhattacharyya
    distance between two classes. Only projected covariances need to be regular, so this works
    with far fewer samples than bands.

    Parameters
    ----------
    n_components : int or None, default=None
        At most the smallest class's count less 1, unless there is a `covariance_estimator`.
        None stops at the first split that raises J by less than 2.5%.
    search : {"top-down", "hybrid"}, default="top-down"
        Top-down halves the best group at each step. Hybrid then also merges two neighbours
        if that costs at most 0.5% of J.
    candidates : {"average", "multispec", "full"}, default="multispec"
        A group's possible weights. "multispec" is the set of the authors' program: the
        average, each class pair's best direction for its means, and each single band. "full"
        adds each pair's best direction for its covariances. Richer sets raise J, and overfit.
    refine : bool, default=False
        Whether to optimise the chosen weights freely afterwards.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class's bands. None means the sample covariance.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
        Unit rows, each zero outside its group.
    groups_ : ndarray of shape (n_components_, 2)
        Each group's first band and one past its last, counted from 0.
    projection_index_ : float
        J on the training samples.
    """

    _parameter_constraints: ClassVar = {
        **LinearProjection._parameter_constraints,
        "search": [StrOptions({"top-down", "hybrid"})],
        "candidates": [StrOptions(set(CANDIDATE_SETS))],
        "refine": ["boolean"],
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        search: str = "top-down",
        candidates: str = "multispec",
        refine: bool = False,
        covariance_estimator: Any = None,
    ) -> None:
        self.n_components = n_components
        self.search = search
        self.candidates = candidates
        self.refine = refine
        self.covariance_estimator = covariance_estimator

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Search for the band groups and their weights."""
        statistics = class_statistics(self, X, y)
        limit, n_bands = int(self.n_components or statistics.max_rank), len(statistics.bands)
        if limit > n_bands:
            raise ValueError(f"n_components is {limit}, but only {n_bands} feature(s) of X vary.")
        if limit > statistics.max_rank:
            raise statistics.refusal(int(statistics.counts.argmin()), limit)
        found = Search(statistics, self.candidates).run(
            limit, hybrid=self.search == "hybrid", stop_on_small_gain=self.n_components is None
        )
        k = len(found.edges) - 1
        if found.score == 0 or k < (self.n_components or k):
            _refuse_lowest_rank(statistics, self.n_components or k)
        if self.refine:
            found = refine(statistics, found)
        rows = np.zeros((k, n_bands))
        for row, (start, stop) in zip(rows, pairwise(found.edges), strict=True):
            row[start:stop] = found.weights[start:stop]
        self.classes_, self.projection_index_ = statistics.classes, found.score
        self.components_ = statistics.in_input_bands(unit_rows(rows))
        inner_edges = statistics.bands[list(found.edges[1:-1])].tolist()
        self.groups_ = np.array(list(pairwise([0, *inner_edges, statistics.n_input_bands])))
        return self


def _refuse_lowest_rank(statistics: ClassStatistics, k: int) -> None:
    """Explain why no k features keep every class regular and every pair apart."""
    ranks = np.linalg.matrix_rank(statistics.covariances, hermitian=True)
    if ranks.min() == len(statistics.bands):
        raise SingularCovarianceError(
            f"No {k} feature(s) tell every pair of classes apart. Check that no two classes "
            "hold the same samples, and that no bands are near copies."
        )
    raise statistics.refusal(int(ranks.argmin()), k)
