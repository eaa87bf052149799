"""Class scores from Mahalanobis distances, for the normal law or any elliptical one."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from hyperpursuit.core.matrices import half_log_det
from hyperpursuit.core.statistics import ClassStatistics, class_statistics
from hyperpursuit.elliptical import Form, Normal, PearsonVII
from hyperpursuit.kernels.compiled import kernel
from hyperpursuit.kernels.mahalanobis import Distances
from hyperpursuit.kernels.pixel_loops import UNSURE

# A decision is a class's index, or one of these.
REJECTED, NO_DATA = -1, -2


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
        return _winners(scores, np.ascontiguousarray(distances.T), self.limit(threshold))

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


def gaussian_labels(X: np.ndarray, y: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """Fit normal classes to the training data, and return the likeliest label of each pixel."""
    statistics = class_statistics(X, y)
    return statistics.classes[moment_scores(statistics).classify(pixels)]


@kernel
def _winners(scores: np.ndarray, distances: np.ndarray, limit: float) -> np.ndarray:
    decisions = np.empty(scores.shape[1], np.int16)
    for p in range(len(decisions)):
        best, top, total = 0, scores[0, p], distances[0, p]
        for c in range(1, len(scores)):
            best, top = (c, scores[c, p]) if scores[c, p] > top else (best, top)
            total += distances[c, p]
        if not total < np.inf:
            decisions[p] = NO_DATA
        else:
            decisions[p] = REJECTED if distances[best, p] > limit else best
    return decisions
