"""Predict labels by models that never saw them, at a cost that does not grow with the scene."""

from functools import partial
from math import isqrt
from typing import NamedTuple

import numpy as np

from hyperpursuit.assessment.chips import Chips, lattice, read_chips
from hyperpursuit.assessment.spacing import Ground
from hyperpursuit.core.folds import N_FOLDS, Fold, spatial_folds
from hyperpursuit.core.labels import Labels, evenly, patches_of
from hyperpursuit.core.model import Refit
from hyperpursuit.core.scene import Progress, Scene, silently
from hyperpursuit.errors import SingularCovarianceError
from hyperpursuit.kernels.threads import one_blas_thread, ordered_map

# All the folds together map at most this many pixels, of this many bytes.
_MOST_PIXELS, _MOST_BYTES = 200_000, 2**27
# Labels are scored by the squares of this side that they lie in, and in at most this many.
_CELL, _MOST_CELLS = 8, 400
# A large map is known by chips of this side, which take this part as many pixels as the folds.
_GROUND_SIDE, _GROUND_PART = 14, 1 / 4
_GROUND_SAMPLE = 10_000


class Predictions(NamedTuple):
    """For each label that was scored: its class and block, its decision and top posterior."""

    truth: np.ndarray
    blocks: np.ndarray
    decisions: np.ndarray
    tops: np.ndarray


_NONE = Predictions(*np.empty((4, 0), int))


class Validator:
    """Reads the scene once, and holds as little of it as the folds need, whatever its size.

    `shares` are the classes' shares of the map, `ground` a sample of where they lie, and `mean_top`
    the mean of the top posterior there.
    """

    def __init__(self, scene: Scene, training: Labels, refit: Refit) -> None:
        self._training, self._refit = training, refit
        rows, columns, bands = scene.shape
        budget = min(_MOST_PIXELS, _MOST_BYTES // (bands * scene.dtype.itemsize))
        self._chip_of = np.zeros(len(training), int)
        if rows * columns * N_FOLDS <= budget:
            self._chips = Chips(scene, np.zeros((1, 2), int), max(rows, columns))
            read_chips(scene, training.bands, self._chips)
            ground = self._chips
        else:
            self._chip_of, centres = _cells(training, min(_MOST_CELLS, budget // (2 * _CELL) ** 2))
            self._chips = Chips(scene, centres, max(isqrt(budget // len(centres)), 2 * _CELL))
            spread = lattice(scene, int(budget * _GROUND_PART) // _GROUND_SIDE**2)
            # A few labels too, in case a mask hides nearly all the scene.
            spread = np.vstack([spread, centres[:: len(centres) // 4 + 1]])
            ground = Chips(scene, spread, _GROUND_SIDE)
            read_chips(scene, training.bands, self._chips, ground)
        model = refit(None)
        decisions, tops = ground.mapped(model, training, np.arange(len(ground.corners)))
        decisions = decisions.astype(int)
        self.mean_top = float(tops[decisions >= 0].sum() / max(np.sum(decisions >= 0), 1))
        counts = np.bincount(decisions[decisions >= 0], minlength=model.n_classes) + 1
        self.shares = counts / counts.sum()
        classified = np.argwhere(decisions >= 0)
        some = classified[np.random.default_rng(0).permutation(len(classified))[:_GROUND_SAMPLE]]
        self.ground = Ground(ground.corners[some[:, 0]] + some[:, 1:], decisions[*some.T])

    def predictions(
        self, blocks: np.ndarray, classes: np.ndarray, progress: Progress = silently
    ) -> Predictions:
        """Refit without each fold, and score the labels of these `classes` that it holds out."""
        scored = (self._chip_of >= 0) & classes[self._training.class_index]
        folds = [Fold(kept, held & scored) for kept, held in spatial_folds(self._training, blocks)]
        # A chain's refit holds a few copies of every class's covariance.
        held = 32 * len(classes) * len(self._training.bands) ** 2 + self._training.spectra.nbytes
        results = ordered_map(partial(self._predict, blocks=blocks), folds, _MOST_BYTES // held)
        with one_blas_thread():  # The workers cannot take this limit themselves.
            found = list(progress(results, len(folds), "Validating"))
        return Predictions(*map(np.concatenate, zip(_NONE, *found, strict=True)))

    def _predict(self, fold: Fold, blocks: np.ndarray) -> Predictions:
        if not fold.held.any():
            return _NONE
        try:
            model = self._refit(fold.kept)
        except SingularCovarianceError as error:
            # A chain cannot spare these labels, so their class stays whole and goes unscored.
            needed = self._training.class_index == error.label
            if fold.kept[needed].all():
                return _NONE
            return self._predict(Fold(fold.kept | needed, fold.held & ~needed), blocks)
        training, held = self._training.subset(fold.kept), self._training.subset(fold.held)
        chosen, place = np.unique(self._chip_of[fold.held], return_inverse=True)
        planes = self._chips.mapped(model, training, chosen)
        top, left = self._chips.corners[chosen[place]].T
        decisions, tops = planes[:, place, held.rows - top, held.columns - left]
        return Predictions(held.class_index, blocks[fold.held], decisions.astype(int), tops)


def _cells(training: Labels, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Choose cells of patches evenly by class. Return each label's cell or −1, and the centres."""
    keys = np.column_stack(
        [patches_of(training), training.rows // _CELL, training.columns // _CELL]
    )
    _, firsts, cells = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    chosen = evenly(training.class_index[firsts], max(most // len(training.counts), 2))
    places = np.full(len(firsts), -1)
    places[chosen] = np.arange(len(chosen))
    sums = [np.bincount(cells, axis) for axis in (training.rows, training.columns)]
    return places[cells], (sums / np.bincount(cells)).T[chosen].round().astype(int)
