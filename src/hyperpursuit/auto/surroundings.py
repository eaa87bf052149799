"""Read, once, all that the fit needs of the scene around the labels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from hyperpursuit.auto.ensemble import FEATURE_STEPS
from hyperpursuit.auto.features import Features
from hyperpursuit.auto.spatial import Edges, affinity
from hyperpursuit.core.folds import Fold
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.mapping import thread_limit
from hyperpursuit.core.scene import Progress, Scene, Window, grouped
from hyperpursuit.kernels.diffusion import smooth
from hyperpursuit.kernels.threads import ordered_map

# Labels are read in groups of this side, with this margin. One takes about this much memory.
_GROUP_SIDE, _MARGIN, _GROUP_BYTES = 256, 16, 2**25
# Scattered labels are validated in smaller crops, up to this many and this area in all.
_CROP_SIDE, _MOST_CROPS, _MOST_CROP_PIXELS = 32, 160, 250_000
# A pixel with this affinity to a class's labels becomes a pseudo-label: if the model uses
# neighbours, and if it has nothing else of them.
_PSEUDO_LABEL_ABOVE, _MOST_PSEUDO_LABELS = {True: 0.87, False: 0.75}, 600


class Crop(NamedTuple):
    """Planes of linear features around some of the labels that a fold holds out."""

    fold: int
    window: Window
    held: np.ndarray
    features: np.ndarray


class Surroundings(NamedTuple):
    """`pixels` and `fields` have polar features for spectra.

    `fields` holds the labels and then pseudo-labels, with smoothed features if neighbours are
    used. `sources` is the label that each of those came from.
    """

    pixels: Labels
    fields: Labels
    sources: np.ndarray
    crops: list[Crop]

    def subsets(self, kept: np.ndarray) -> tuple[Labels, Labels]:
        """Return the `pixels` and `fields` of some labels. A pseudo-label goes with its source."""
        return self.pixels.subset(kept), self.fields.subset(kept[self.sources])

    def widened(self, fold: Fold) -> Fold:
        """Return the fold as masks of `fields`. No pseudo-label is scored."""
        return Fold(
            fold.kept[self.sources], np.pad(fold.held, (0, len(self.fields) - len(self.pixels)))
        )


def look_around(
    scene: Scene,
    training: Labels,
    features: Features,
    folds: Sequence[Fold],
    spatial: bool,
    progress: Progress,
) -> Surroundings:
    spectra = np.empty((len(training), len(features.components)), np.float32)
    smoothed, wanted = spectra.copy(), _plan_crops(scene, training, folds) if spatial else []
    groups = list(grouped(training.rows, training.columns, _GROUP_SIDE, _GROUP_SIDE))

    def look(group: tuple[Window, np.ndarray]) -> tuple[list[Crop], np.ndarray, np.ndarray]:
        """Fill in a group's spectra; return its crops, and pseudo-labels' sources and spectra."""
        window, own = group[0].grown(_MARGIN, scene.whole), group[1]
        planes = features.read(scene, window)
        crops = [
            Crop(fold, part, held, planes[:, *part.slices(window)].copy())
            for fold, part, held in wanted
            if held[0] in own
        ]
        at = training.rows[own] - window.top, training.columns[own] - window.left
        spectra[own] = planes[:, *at].T
        edges = Edges(planes, features.edge_weights)
        planes[:, np.isnan(planes[0])] = 0
        smooth(planes, edges.contrasts, FEATURE_STEPS * spatial)
        smoothed[own] = planes[:, *at].T
        above, most = _PSEUDO_LABEL_ABOVE[spatial], 1 + _MOST_PSEUDO_LABELS // len(groups)
        rows, columns, nearest = _pseudo_labels(training, own, window, edges.costs, above, most)
        return crops, nearest, planes[:, rows, columns].T

    found = ordered_map(look, groups, thread_limit(scene, _GROUP_BYTES))
    crops, sources, pseudo_spectra = zip(*progress(found, len(groups), "Fitting"), strict=True)
    pixels = replace(training, spectra=features.polar(spectra).astype(float))
    all_sources = np.concatenate([np.arange(len(training)), *sources])
    polar = features.polar(np.vstack([smoothed, *pseudo_spectra])).astype(float)
    fields = replace(pixels.subset(all_sources), spectra=polar)
    return Surroundings(pixels, fields, all_sources, [*chain(*crops)])


def _plan_crops(
    scene: Scene, training: Labels, folds: Sequence[Fold]
) -> list[tuple[int, Window, np.ndarray]]:
    if not folds:
        return []

    def plan(side: int) -> list[tuple[int, Window, np.ndarray]]:
        return [
            (place, window.grown(_MARGIN, scene.whole), held[members])
            for place, held in enumerate(np.flatnonzero(fold.held) for fold in folds)
            for window, members in grouped(training.rows[held], training.columns[held], side, side)
        ]

    def area(crops: list[tuple[int, Window, np.ndarray]]) -> int:
        return sum(window.shape[0] * window.shape[1] for _, window, _ in crops)

    large, small = plan(_GROUP_SIDE), plan(_CROP_SIDE)
    if area(large) <= min(area(small), _MOST_CROP_PIXELS):
        return large
    count = min(len(small), _MOST_CROPS, len(small) * _MOST_CROP_PIXELS // area(small))
    return [small[index] for index in evenly(np.zeros(len(small)), count)]


def _pseudo_labels(
    training: Labels, own: np.ndarray, window: Window, costs: np.ndarray, above: float, most: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return where pixels lie in the fields of the labels `own`, and each one's nearest label.

    A class gets at most `most` of them.
    """
    from scipy.spatial import KDTree  # Slow to import.

    inside, best = training.within(window), np.full(window.shape, above, np.float32)
    classes = np.full(window.shape, -1, np.int16)
    for index in np.unique(inside.class_index):
        near = affinity(inside, index, costs)
        classes[near > best] = index
        np.maximum(best, near, out=best)
    classes[inside.rows, inside.columns] = -1
    found = np.argwhere(np.isin(classes, training.class_index[own]))
    found = found[evenly(classes[*found.T], most)]
    # With the classes as far apart as this, the nearest label is one of the pixel's own class.
    apart = sum(window.shape)
    places = training.rows[own] - window.top, training.columns[own] - window.left
    tree = KDTree(np.column_stack([*places, apart * training.class_index[own].astype(int)]))
    nearest = tree.query(np.column_stack([found, apart * classes[*found.T].astype(int)]))[1]
    return found[:, 0], found[:, 1], own[nearest]
