"""Projection pursuit as a scikit-learn transformer."""

from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike
from sklearn.utils._param_validation import StrOptions

from hyperpursuit.core.pursuit.candidates import CANDIDATE_SETS
from hyperpursuit.core.pursuit.projection import pursue
from hyperpursuit.estimators.projection import LinearProjection
from hyperpursuit.estimators.training import training_statistics
from hyperpursuit.kernels.threads import one_blas_thread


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
        statistics = training_statistics(self, X, y)
        self.components_, self.groups_, self.projection_index_ = pursue(
            statistics, self.n_components, self.search, self.candidates, self.refine
        )
        self.classes_ = statistics.classes
        return self
