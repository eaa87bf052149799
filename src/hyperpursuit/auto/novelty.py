"""How unlike every class a pixel is, and whether it is so unlike as to be left unclassified."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from hyperpursuit.auto.ellipsoids import Hyperparameters, Regularisation, fit_ellipsoids
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.scores import ClassScores

# Radii and distances are smoothed by this many steps, so that noise rejects no lone pixel.
NOVELTY_STEPS = 12
# Each pair is for a pixel's own features, and then for the smoothed ones.
_ELLIPSOIDS = Regularisation(12, 0.3, 0.12), Regularisation(24, 0.3, 0.01)
# Real classes have heavier tails than any law that a few labels can fit. So a limit lies this far,
# in log squared radius, beyond this quantile of the held-out labels;
_BEYOND_LABELS, _LABEL_QUANTILE = (1.2, 1.6), 0.9
# further if those lay beside the labels that were kept, and so flatter the classes;
_ONE_PLACE = 0.7
# and at least this far beyond the pixels of the scene that fit best.
_BEYOND_SCENE, _SCENE_QUANTILE = (2.8, 3.3), 0.1
# The weights of the log distances to the nearest anchor of two kernels, and of affinity to a label.
_DISTANCE_WEIGHTS, _AFFINITY_WEIGHT, _OFFSET = (1.0, 0.45), 1.0, 3.0


class Novelty(NamedTuple):
    """A pixel is rejected if, by either model, its log squared radius passes that model's limit.

    The radius is the Mahalanobis distance to the nearest class.
    """

    models: Sequence[ClassScores]
    limits: np.ndarray

    def log_radii(self, which: int, polar: np.ndarray) -> np.ndarray:
        scores = self.models[which]
        nearest = scores.distances.in_float32(polar).min(axis=1) / len(scores.bands)
        return np.log(np.minimum(nearest, 1e30) + 0.01, dtype=np.float32)

    def excess(self, log_radii: np.ndarray) -> np.ndarray:
        """Take both models' planes; return by how much a limit is passed."""
        return np.max(log_radii - self.limits.astype(np.float32)[:, None, None], axis=0)


def fit_novelty(pixels: Labels, fields: Labels) -> Novelty:
    """Return the two models, with no limits yet."""
    models = [
        fit_ellipsoids(samples, Hyperparameters([regularisation], 1)).mixture[0]
        for samples, regularisation in zip((pixels, fields), _ELLIPSOIDS, strict=True)
    ]
    return Novelty(models, np.full(2, np.inf))


def rejection_limits(held_out: np.ndarray, in_scene: np.ndarray, one_place: bool) -> np.ndarray:
    """Take the log radii (2, pixels) of held-out labels, and of a sample of the scene."""
    limits = np.quantile(in_scene, _SCENE_QUANTILE, axis=1) + _BEYOND_SCENE
    if not held_out.size:
        return limits + 2 * _ONE_PLACE
    by_labels = np.quantile(held_out, _LABEL_QUANTILE, axis=1) + _BEYOND_LABELS
    return np.maximum(limits, by_labels) + _ONE_PLACE * one_place


def novelty_score(excess: np.ndarray, log_distances: np.ndarray, near: np.ndarray) -> np.ndarray:
    """Return a plane that is over 1 just where a pixel is rejected, and else ranks it from 0 to 1.

    Within the limits, the distance to the nearest label ranks better than the radius does.
    """
    odds = sum(
        weight * plane for weight, plane in zip(_DISTANCE_WEIGHTS, log_distances, strict=True)
    )
    ranked = special.expit(odds - _AFFINITY_WEIGHT * near + _OFFSET)
    return np.where(excess > 0, 1.001 + excess, ranked).astype(np.float32)
