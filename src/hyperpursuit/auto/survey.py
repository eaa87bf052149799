"""What `auto` learns from the scene's unlabelled spectra: its features, and what an edge is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hyperpursuit.auto.ellipsoids import FEATURE_COUNTS
from hyperpursuit.core.labels import Training, evenly
from hyperpursuit.core.scene import Image, Window
from hyperpursuit.kernels.diffusion import squared_steps
from hyperpursuit.kernels.mahalanobis import Projector

# From patches, extra spectra and a count, to features as rows and their variances.
Reduction = Callable[[Sequence[np.ndarray], np.ndarray, int], tuple[np.ndarray, np.ndarray]]

# A large scene is known by patches that would fill a square of this side, and by some at labels.
_SAMPLE_SIDE, _LABEL_PATCHES = 192, 16
# Edges are read from the leading features, evened out so that brightness does not rule.
_EDGE_FEATURES, _EVENING = 6, 0.25


class Survey(NamedTuple):
    """`edge_weights` give the median pair of neighbours the contrast 1. `patches` are planes."""

    centre: np.ndarray
    components: np.ndarray
    edge_weights: np.ndarray
    patches: list[np.ndarray]


def survey_scene(image: Image, training: Training, reduction: Reduction) -> Survey:
    bands, centre = training.bands, training.spectra.mean(axis=0)
    windows = image.sample_windows(_SAMPLE_SIDE)
    if len(windows) > 1:
        some = evenly(np.zeros_like(training.rows), _LABEL_PATCHES)
        places = zip(training.rows[some].tolist(), training.columns[some].tolist(), strict=True)
        windows += [Window(i, i + 1, j, j + 1).grown(8, image.whole) for i, j in places]
    # Wide spectra get fewer pixels, so that the memory stays the same.
    windows = windows[:: max(1, len(bands) // 400)]
    patches = [image.values(window, bands) for window in windows]
    components, variances = reduction(patches, training.spectra, FEATURE_COUNTS[-1])
    project = Projector(components, centre=centre)
    planes = [project(p.reshape(-1, len(bands))).T.reshape(-1, *p.shape[:2]) for p in patches]
    weights = variances[:_EDGE_FEATURES] ** -_EVENING
    guides = (part[: len(weights)] * weights[:, None, None] for part in planes)
    steps = np.concatenate([squared_steps(guide).ravel() for guide in guides])
    steps = steps[(steps > 0) & (steps < np.inf)]
    return Survey(
        centre, components, weights / np.sqrt(np.median(steps) if len(steps) else 1), planes
    )
