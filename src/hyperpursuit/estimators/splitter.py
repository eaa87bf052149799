"""The spatial folds, as a scikit-learn splitter."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from hyperpursuit.core.folds import BUFFER, N_FOLDS, Fold, spatial_blocks, spatial_folds
from hyperpursuit.core.labels import labels_at
from hyperpursuit.errors import InputError


class SpatialKFold(BaseCrossValidator):
    """Hold out whole patches of labelled pixels, with a buffer around them.

    Pass each sample's row and column as `groups`, of shape (n_samples, 2). Touching pixels of a
    class form a patch, and scattered pixels go by squares of 8. A class is not held out where
    that would leave it under 2 samples, so there can be fewer folds than `n_splits`.

    Parameters
    ----------
    n_splits : int, default=5
    buffer : int, default=2
        A fold trains on no pixel within this many rows and columns of one that it holds out.

    References
    ----------
    Roberts, D. R. et al. (2017). Cross-validation strategies for data with temporal, spatial,
    hierarchical, or phylogenetic structure. Ecography 40(8).

    Examples
    --------
    >>> from sklearn.model_selection import cross_val_score
    >>> places = np.argwhere(labels)
    >>> scores = cross_val_score(hp.GaussianClassifier(), X, y, groups=places, cv=SpatialKFold(3))
    >>> scores.tolist()
    [1.0, 1.0, 1.0]
    """

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(self, n_splits: int = N_FOLDS, *, buffer: int = BUFFER) -> None:
        self.n_splits = n_splits
        self.buffer = buffer

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the indices of each fold's training samples, and of its test samples."""
        for fold in self._folds(y, groups):
            yield np.flatnonzero(fold.kept), np.flatnonzero(fold.held)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return how many folds these samples give, or `n_splits` if there are none."""
        return self.n_splits if groups is None else len(self._folds(y, groups))

    def _folds(self, y: Any, groups: Any) -> list[Fold]:
        whole = isinstance(self.n_splits, Integral) and isinstance(self.buffer, Integral)
        if not whole or self.n_splits < 2 or self.buffer < 0:
            raise InputError("Give whole numbers: `n_splits` from 2 up, and `buffer` from 0 up.")
        places = np.asarray(groups)
        shaped = y is not None and places.shape == (len(y), 2) and places.dtype.kind in "iu"
        if not shaped or places.min() < 0 or len(np.unique(places, axis=0)) < len(places):
            raise InputError(
                "Give the classes as `y`, and each sample's own row and column as `groups`: "
                "whole numbers from 0, of shape (n_samples, 2)."
            )
        shape = tuple(places.max(axis=0).astype(int) + 1)
        numbers = np.unique(y, return_inverse=True)[1] + 1
        labels = labels_at(shape, np.ravel_multi_index(tuple(places.T), shape), numbers)
        folds = spatial_folds(labels, spatial_blocks(labels), self.buffer, self.n_splits)
        if not folds:
            raise InputError("No class is labelled in two separate places. Label more places.")
        return folds
