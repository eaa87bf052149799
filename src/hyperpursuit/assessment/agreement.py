"""Agreement of a class map with its reference labels."""

import numpy as np
from numpy.typing import ArrayLike

_PIXELS_A_PASS = 2**20


def confusion_counts(truth: np.ndarray, predicted: np.ndarray, classes: ArrayLike) -> np.ndarray:
    """Count pixels by true class (rows) and predicted class, with a last column for any other."""
    order = np.argsort(classes)
    ranked, size = np.take(classes, order), len(order) + 1

    def places(labels: np.ndarray) -> np.ndarray:
        nearest = np.searchsorted(ranked, labels).clip(max=len(order) - 1)
        return np.where(ranked[nearest] == labels, order[nearest], len(order))

    counts = np.zeros(size * size, np.int64)
    for start in range(0, len(truth), _PIXELS_A_PASS):
        part = slice(start, start + _PIXELS_A_PASS)
        counts += np.bincount(places(truth[part]) * size + places(predicted[part]), None, size**2)
    return counts.reshape(size, size)[:-1]


def overall_accuracy(counts: np.ndarray) -> float:
    """Return the share of all pixels that got their own class."""
    return float(np.trace(counts) / counts.sum())


def kappa(counts: np.ndarray) -> float:
    """Return Cohen's kappa."""
    chance = counts.sum(axis=1) @ counts.sum(axis=0)[: len(counts)] / counts.sum() ** 2
    return float((overall_accuracy(counts) - chance) / (1 - chance))
