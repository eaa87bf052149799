"""Class means and covariances, and the one policy for singular ones (docs/library.md)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hyperpursuit.core.matrices import regular_whitener
from hyperpursuit.errors import InputError, SingularCovarianceError

# Well above any sensor. One covariance of this size takes 200 MB.
MAX_FEATURES = 5000
# Well above any legend. Projection pursuit and DBFE work on every pair of classes.
MAX_CLASSES = 256

# From each class's samples to each class's covariance.
Regulariser = Callable[[Sequence[np.ndarray]], np.ndarray]


def thinning(count: int) -> int:
    """Return the step that leaves about 1,000 samples, where every pair of them is compared."""
    return max(1, round(count / 1000))


def sample_covariance(samples: np.ndarray) -> np.ndarray:
    """Return the covariance with divisor N − 1."""
    # Shifting by a median keeps a sensor's integers whole. Their products then sum exactly,
    # and every BLAS kernel gives the same bits.
    count = len(samples)
    shifted = samples - np.partition(samples, count // 2, axis=0)[count // 2]
    total = shifted.sum(axis=0)
    return (shifted.T @ shifted - np.outer(total, total) / count) / (count - 1)


def shrink_to_diagonal(covariance: np.ndarray, shrinkage: float) -> np.ndarray:
    """Return (1 − shrinkage)·Σ + shrinkage·diag Σ."""
    shrunk = (1 - shrinkage) * covariance
    np.fill_diagonal(shrunk, np.diag(covariance))
    return shrunk


def shrunk_covariances(groups: Sequence[np.ndarray], shrinkage: float) -> np.ndarray:
    """Return each group's sample covariance, shrunk towards its diagonal."""
    return np.array([shrink_to_diagonal(sample_covariance(group), shrinkage) for group in groups])


@dataclass(frozen=True)
class ClassStatistics:
    """Each class's training samples and moments, in the bands that vary."""

    classes: np.ndarray
    samples: list[np.ndarray]
    means: np.ndarray
    covariances: np.ndarray
    bands: np.ndarray
    n_input_bands: int
    regularised: bool

    @property
    def counts(self) -> np.ndarray:
        return np.array([len(samples) for samples in self.samples])

    @property
    def max_rank(self) -> int:
        """The most features in which every class covariance can be regular."""
        n_bands = len(self.bands)
        return n_bands if self.regularised else min(n_bands, int(self.counts.min()) - 1)

    def priors(self, given: ArrayLike | None) -> np.ndarray:
        """Return `given`, checked and scaled to sum to 1, or else equal priors."""
        weights = np.ones(len(self.classes)) if given is None else np.asarray(given)
        numbers = weights.shape == self.classes.shape and weights.dtype.kind in "iuf"
        if not numbers or not np.all((weights > 0) & (weights < np.inf)):
            raise InputError(f"priors must be {len(self.classes)} positive numbers, one a class.")
        return weights / weights.sum()

    def whiteners(self) -> np.ndarray:
        """Return every class's triangular whitener, or refuse."""
        if self.max_rank < len(self.bands):
            raise self.refusal(int(self.counts.argmin()), len(self.bands))
        whiteners = np.empty_like(self.covariances)
        for index, covariance in enumerate(self.covariances):
            whitener = regular_whitener(covariance)
            if whitener is None:
                raise self.refusal(index, len(self.bands))
            whiteners[index] = whitener
        return whiteners

    def refusal(self, index: int, n_features: int) -> SingularCovarianceError:
        """Explain why class number `index` has no regular covariance in `n_features` features."""
        count, flat = self.counts[index], self.bands[np.diag(self.covariances[index]) == 0]
        remedy = "covariance_estimator=DiagonalShrinkage(0.1)"
        if count <= n_features and not self.regularised:
            cause = f"Keep at most {count - 1} features (ProjectionPursuit can), label more pixels"
        elif flat.size:
            cause = f"Feature {flat[0]} (from 0) is constant in it. Drop that, label other pixels"
            remedy = "covariance_estimator=sklearn.covariance.OAS()"
        else:
            cause = "Its features are collinear or its samples repeat. Keep fewer features"
        error = SingularCovarianceError(
            f"Class {self.classes[index]} has {count} samples, and its covariance in "
            f"{n_features} features is singular. {cause}, or pass {remedy}."
        )
        error.label, error.count, error.n_features = self.classes[index], int(count), n_features
        return error

    def in_input_bands(self, rows: np.ndarray) -> np.ndarray:
        """Widen the last axis to all the input's bands, with zeros for the constant ones."""
        widened = np.zeros((*rows.shape[:-1], self.n_input_bands))
        widened[..., self.bands] = rows
        return widened


def class_statistics(
    pixels: np.ndarray, labels: np.ndarray, regulariser: Regulariser | None = None
) -> ClassStatistics:
    """Estimate the class moments from finite training data."""
    classes, counts = np.unique(labels, return_counts=True)
    if len(classes) < 2:
        raise InputError(f"y holds only one class, {classes[0]}. Label at least two.")
    if len(classes) > MAX_CLASSES or pixels.shape[1] > MAX_FEATURES:
        raise InputError(
            f"Got {len(classes)} classes and {pixels.shape[1]} features; the limits are "
            f"{MAX_CLASSES} and {MAX_FEATURES}. X must have one row a pixel, y one label a pixel."
        )
    if counts.min() < 2:
        raise SingularCovarianceError(
            f"Class {classes[counts.argmin()]} has 1 sample, and a covariance needs at least 2. "
            "Label more of its pixels, or leave the class out."
        )
    bands = np.flatnonzero((pixels != pixels[0]).any(axis=0))
    if bands.size == 0:
        raise InputError("Every training sample is the same. Check that X holds the spectra.")
    varying = pixels.take(bands, axis=1) if len(bands) < pixels.shape[1] else pixels
    samples = [np.asarray(varying[labels == label], float) for label in classes]
    if regulariser is None:
        covariances = np.array([sample_covariance(group) for group in samples])
    else:
        covariances = regulariser(samples)
    means = np.array([group.mean(axis=0) for group in samples])
    return ClassStatistics(
        classes, samples, means, covariances, bands, pixels.shape[1], regulariser is not None
    )
