"""Agreement of a class map with its reference labels, and of a sample with a law."""

import numpy as np
from numpy.typing import ArrayLike


def confusion_counts(truth: np.ndarray, predicted: np.ndarray, classes: ArrayLike) -> np.ndarray:
    """Count pixels by true class (rows) and predicted class, with a last column for any other."""
    is_true = truth[:, None] == np.asarray(classes)
    is_predicted = predicted[:, None] == np.asarray(classes)
    columns = np.column_stack([is_predicted, ~is_predicted.any(axis=1)])
    return is_true.T.astype(np.int64) @ columns


def overall_accuracy(counts: np.ndarray) -> float:
    """Return the share of all pixels that got their own class."""
    return float(np.trace(counts) / counts.sum())


def kappa(counts: np.ndarray) -> float:
    """Return Cohen's kappa."""
    chance = counts.sum(axis=1) @ counts.sum(axis=0)[: len(counts)] / counts.sum() ** 2
    return float((overall_accuracy(counts) - chance) / (1 - chance))


def ks_distance(probabilities: np.ndarray) -> float:
    """Return the Kolmogorov–Smirnov distance, given the law's CDF at each of the samples."""
    middles = (np.arange(len(probabilities)) + 0.5) / len(probabilities)
    return float(abs(np.sort(probabilities) - middles).max() + 0.5 / len(probabilities))
