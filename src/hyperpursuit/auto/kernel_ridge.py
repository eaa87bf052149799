"""Kernel ridge regression on the classes, which needs no class to be one ellipsoid."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from hyperpursuit.auto.features import Features
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.matrices import inverse_factor
from hyperpursuit.kernels.mahalanobis import KernelSums, Projector

# Every pixel of a map is compared with every anchor. Further labels only steer their weights.
_MOST_ANCHORS, _ANCHORS_A_CLASS, _MOST_SAMPLES = 192, 30, 2000
# The kernel falls to 1/e at this many times the median distance between anchors.
_WIDTH = 2.0
# Of each metric: the power of its variance that divides a principal direction of the shapes; the
# spread of the log brightness, beside 1 for the shape; and the number of directions.
_ANGLE, _EVENED = (0.0, 0.1, 11), (0.25, 0.3, 29)
# A within-class covariance gets this share of its mean variance on its diagonal.
_SHRINKAGE = 0.5


@dataclass(frozen=True)
class KernelRidge:
    """Class c scores Σ `weights`[a, c]·e^−|`metric`·x − `anchors`[a]|, from about 0 to 1."""

    metric: np.ndarray
    anchors: np.ndarray
    weights: np.ndarray

    @cached_property
    def _steps(self) -> tuple[Projector, KernelSums]:
        return Projector(self.metric, dtype=np.float32), KernelSums(self.anchors, self.weights)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Take polar features (pixels, features); return scores (classes, pixels)."""
        return self._sums(features)[:-1]

    def log_distances(self, features: np.ndarray) -> np.ndarray:
        """Return the log of each pixel's distance to the nearest anchor."""
        return np.log(np.maximum(self._sums(features)[-1], 1e-5)) / 2

    def _sums(self, features: np.ndarray) -> np.ndarray:
        project, sums = self._steps
        return sums(project.in_float32(features)).T


def scene_metrics(features: Features) -> tuple[np.ndarray, np.ndarray]:
    """Return two metrics of polar features, as rows, in which the scene's shapes have spread 1.

    The first measures the spectral angle. In the second, a direction's variance is the square
    root of that in the first, so that faint differences count for more.
    """
    polar, lone = features.polar, features.polar.n_lone
    sample = polar(features.sample).astype(float)
    angle = polar.rebuild[:, lone:-1]
    variances, axes = linalg.eigh(np.atleast_2d(np.cov(angle @ sample[:, lone + 1 :].T)))
    variances = np.maximum(variances, 1e-9 * variances.max() + 1e-12)
    spreads = np.maximum(sample[:, : lone + 1].std(axis=0), 1)

    def metric(power: float, brightness: float, count: int) -> np.ndarray:
        scales = variances**-power / np.sqrt(np.sum(variances ** (1 - 2 * power)))
        plain = np.append(np.ones(lone), brightness) / spreads
        return linalg.block_diag(np.diag(plain), (scales[:, None] * axes.T @ angle)[-count:])

    return metric(*_ANGLE), metric(*_EVENED)


def whitened(metric: np.ndarray, samples: Labels) -> np.ndarray:
    """Return the metric, shrunk along the directions in which each class varies."""
    points, index, counts = samples.spectra @ metric.T, samples.class_index, samples.counts
    means = np.array([points[index == c].mean(axis=0) for c in range(len(counts))])
    centred = (points - means[index]) / np.sqrt(counts[index] * len(counts))[:, None]
    within = centred.T @ centred
    within += np.eye(len(within)) * (_SHRINKAGE * np.trace(within) / len(within) + 1e-9)
    return inverse_factor(np.linalg.cholesky(within)) @ metric


def fit_kernel_ridge(samples: Labels, metric: np.ndarray, ridge: float) -> KernelRidge:
    """Fit every class's indicator, with equal weight for each class."""
    n_classes = len(samples.counts)
    budget = min(_MOST_ANCHORS, _ANCHORS_A_CLASS * n_classes)
    most = max(budget // n_classes, 4)
    samples = samples.subset(evenly(samples.class_index, max(_MOST_SAMPLES // n_classes, most)))
    points, index = samples.spectra @ metric.T, samples.class_index
    chosen = evenly(index, most if len(index) > budget else len(index))
    centred = points - points.mean(axis=0)
    squares = np.sum(centred**2, axis=1)
    distances = np.sqrt(abs(squares[:, None] + squares[chosen] - 2 * centred @ centred[chosen].T))
    distances[chosen, np.arange(len(chosen))] = 0
    width = _WIDTH * max(np.median(distances[chosen]), distances.mean() / 4, 1e-12)
    kernel = np.maximum(1 - distances / width / 32, 0.5) ** 32
    weighted = kernel.T * (len(index) / n_classes / samples.counts[index])
    system = weighted @ kernel + ridge * kernel[chosen] + 1e-5 * np.eye(len(chosen))
    targets = np.eye(n_classes)[index] - 1 / n_classes
    return KernelRidge(
        metric / width, points[chosen] / width, np.linalg.solve(system, weighted @ targets)
    )
