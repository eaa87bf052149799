"""Minimum noise fraction (MNF) features, and the scale of edges in them, found without labels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg

from hyperpursuit.auto.ellipsoids import FEATURE_COUNTS
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.matrices import unit_rows
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.core.statistics import shrink_to_diagonal
from hyperpursuit.kernels.diffusion import squared_steps
from hyperpursuit.kernels.mahalanobis import Projector

# Neighbours' differences hold signal too where the scene is fine-grained. A band's own noise,
# which the other bands cannot predict, does not, so it counts this many times more.
_SENSOR_WEIGHT = 3
# Keeps bands that were interpolated from others, and so have no noise of their own, regular.
_FLOOR = 1e-7


# From patches, extra spectra and a count, to features as rows and their variances.
Reduction = Callable[[Sequence[np.ndarray], np.ndarray, int], tuple[np.ndarray, np.ndarray]]

# A large scene is known by patches that would fill a square of this side, and by some at labels.
_SAMPLE_SIDE, _LABEL_PATCHES = 192, 16
# Edges are read from the leading features, evened out so that brightness does not rule.
_EDGE_FEATURES, _EVENING = 6, 0.25


class MnfFit(NamedTuple):
    """`edge_weights` give the median pair of neighbours the contrast 1. `patches` are planes."""

    centre: np.ndarray
    components: np.ndarray
    edge_weights: np.ndarray
    patches: list[np.ndarray]


def fit_mnf(scene: Scene, training: Labels, reduction: Reduction) -> MnfFit:
    bands, centre = training.bands, training.spectra.mean(axis=0)
    windows = scene.sample_windows(_SAMPLE_SIDE)
    if len(windows) > 1:
        some = evenly(np.zeros_like(training.rows), _LABEL_PATCHES)
        places = zip(training.rows[some].tolist(), training.columns[some].tolist(), strict=True)
        windows += [Window(i, i + 1, j, j + 1).grown(8, scene.whole) for i, j in places]
    # Wide spectra get fewer pixels, so that the memory stays the same.
    windows = windows[:: max(1, len(bands) // 400)]
    patches = [scene.values(window, bands) for window in windows]
    components, variances = reduction(patches, training.spectra, FEATURE_COUNTS[-1])
    project = Projector(components, centre=centre)
    planes = [project(p.reshape(-1, len(bands))).T.reshape(-1, *p.shape[:2]) for p in patches]
    weights = variances[:_EDGE_FEATURES] ** -_EVENING
    guides = (part[: len(weights)] * weights[:, None, None] for part in planes)
    steps = np.concatenate([squared_steps(guide).ravel() for guide in guides])
    steps = steps[(steps > 0) & (steps < np.inf)]
    return MnfFit(
        centre, components, weights / np.sqrt(np.median(steps) if len(steps) else 1), planes
    )


def mnf_components(
    patches: Sequence[np.ndarray], extra: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return `count` features as rows, in units of the noise, and their variances.

    This is the minimum noise fraction transform of `patches` (rows, columns, bands), NaN where
    there is no data. The `extra` spectra count as signal, so that no rare class is lost.
    """
    spectra = _finite_rows([*patches, extra])
    total = np.atleast_2d(np.cov(spectra.T))
    total += np.diag(np.diag(total)) * (_FLOOR if len(spectra) > 2 * len(total) else 0.01)
    sensor = 1 / np.diag(linalg.inv(total / np.outer(*[np.sqrt(np.diag(total))] * 2)))
    # Every other pair of neighbours is plenty.
    steps = _finite_rows(
        [step for p in patches for step in (np.diff(p[::2], axis=1), np.diff(p[:, ::2], axis=0))]
    )
    local = steps.T @ steps / max(2 * len(steps), 1)
    local = shrink_to_diagonal(local, 0 if len(steps) > 2 * len(total) else 0.5)
    noise = local + np.diag(_SENSOR_WEIGHT * sensor * np.diag(total))
    leading = [max(len(total) - count, 0), len(total) - 1]
    variances, vectors = linalg.eigh(total, noise, subset_by_index=leading)
    rows = vectors.T[::-1]
    return unit_rows(rows) * np.linalg.norm(rows, axis=1, keepdims=True), variances[::-1]


def _finite_rows(parts: Sequence[np.ndarray]) -> np.ndarray:
    rows = np.concatenate([part.reshape(-1, part.shape[-1]) for part in parts])
    known = ~np.isnan(rows[:, 0])
    return rows if known.all() else rows[known]
