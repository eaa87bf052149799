"""Class scores from Mahalanobis distances, for the normal law or any elliptical one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from hyperpursuit.core.matrices import half_log_det
from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.elliptical import Form, Normal, PearsonVII
from hyperpursuit.kernels.mahalanobis import Distances
from hyperpursuit.kernels.pixel_loops import UNSURE, winners

_PIXELS_A_PASS = 16_384


@dataclass(frozen=True)
class ClassScores:
    """Class c scores ln Pc + ln|Wc| + ln f(u), where u² = D = |Wc·(x[bands] − mc)|²."""

    bands: np.ndarray
    means: np.ndarray
    whiteners: np.ndarray
    priors: np.ndarray
    form: Form = field(default_factory=Normal)

    @cached_property
    def distances(self) -> Distances:
        """The function from pixels to D, of shape (pixels, classes)."""
        return Distances(self.bands, self.means, self.whiteners)

    @cached_property
    def intercepts(self) -> np.ndarray:
        return np.log(self.priors) - half_log_det(self.whiteners)

    def log_scores(self, distances: np.ndarray) -> np.ndarray:
        """Turn D into log densities times priors, up to one constant."""
        scores = self.intercepts + self.form.log_profile(distances)
        if not isinstance(self.form, Normal | PearsonVII):
            # Where every density is zero, the nearest class is the only sensible answer.
            outside = np.isneginf(scores).all(axis=1)
            scores[outside, distances[outside].argmin(axis=1)] = 0
        return scores

    def posteriors(self, distances: np.ndarray, temperature: float = 1) -> np.ndarray:
        return special.softmax(self.log_scores(distances) / temperature, axis=1)

    def limit(self, share: float | None) -> float:
        """Return the D that a class's samples exceed with probability `share`."""
        return self.form.outer_radius(len(self.bands), share) ** 2 if share else np.inf

    def decide(self, distances: np.ndarray, threshold: float | None = None) -> np.ndarray:
        """Turn D into decisions. A pixel with a distance that is not finite is NO_DATA."""
        scores = np.ascontiguousarray(self.log_scores(distances).T)
        return winners(scores, np.ascontiguousarray(distances.T), self.limit(threshold))

    def classify(self, pixels: np.ndarray, threshold: float | None = None) -> np.ndarray:
        """Return `decide(distances(pixels))`, in float32 wherever that is sure to agree."""
        if not isinstance(self.form, Normal):
            return self.decide(self.distances(pixels), threshold)
        decisions = self.distances.nearest(pixels, -2 * self.intercepts, self.limit(threshold))
        unsure = np.flatnonzero(decisions == UNSURE)
        for start in range(0, len(unsure), 65_536):
            some = unsure[start : start + 65_536]
            decisions[some] = self.decide(self.distances(pixels[some]), threshold)
        return decisions


def moment_scores(
    statistics: ClassStatistics, priors: ArrayLike | None = None, form: Form | None = None
) -> ClassScores:
    """Give each class the law of this form, by default normal, that has its mean and covariance."""
    form = form or Normal()
    whiteners = statistics.whiteners() * np.sqrt(form.covariance_scale(len(statistics.bands)))
    return ClassScores(
        statistics.bands, statistics.means, whiteners, statistics.priors(priors), form
    )


def student_t(n: int, degrees: float) -> PearsonVII:
    """Return the Student t in n dimensions. Its u² is the usual D over the degrees of freedom."""
    return PearsonVII((degrees + n) / 2)


def mixed_posteriors(
    features: np.ndarray, mixture: Sequence[ClassScores], temperature: float
) -> np.ndarray:
    """Return the mean of the models' tempered posteriors, as float32 planes."""
    pixels = features.reshape(len(features), -1).T
    # The floor keeps logarithms finite, and later products clear of subnormal numbers.
    planes = np.full((len(mixture[0].means), len(pixels)), 1e-12, np.float32)
    for start in range(0, len(pixels), _PIXELS_A_PASS):
        part = slice(start, start + _PIXELS_A_PASS)
        for scores in mixture:
            found = scores.posteriors(scores.distances(pixels[part]), temperature)
            planes[:, part] += found.T / len(mixture)
    return planes.reshape(-1, *features.shape[1:])
