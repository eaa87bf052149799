"""Classes as Student t ellipsoids, regularised as far as validation asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from hyperpursuit.core.folds import Fold
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.matrices import half_log_det, inverse_factor
from hyperpursuit.core.scores import ClassScores, student_t

_DEGREES = 10.0
_FEATURE_COUNTS = (6, 12, 18, 24, 36)
_OWN_SHARES = (0.3, 0.85)
_RIDGES = (0.02, 0.12, 0.8)
_TEMPERATURES = (1.0, 2.0, 4.0, 8.0)
# With few labels the best regularisation is uncertain, and the mean of the best few is safer.
_MIXED = 3
# A score is the log of a posterior plus this, so that no one expert can rule a class out.
_DOUBT = 0.02


class Regularisation(NamedTuple):
    """A class's scatter is `own_share` its own, the rest pooled, plus `ridge` times the noise."""

    n_features: int
    own_share: float
    ridge: float


class Hyperparameters(NamedTuple):
    """The regularisations whose posteriors are averaged, and what divides their scores."""

    regularisations: Sequence[Regularisation]
    temperature: float


@dataclass(frozen=True)
class Ellipsoids:
    """The log of the mean of a few models' posteriors, scaled to run from about −1 to 0."""

    mixture: Sequence[ClassScores]
    temperature: float

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Take polar features (pixels, features); return scores (classes, pixels)."""
        total = np.full((len(self.mixture[0].means), len(features)), _DOUBT, np.float32)
        for scores in self.mixture:
            # In place and in float32, which is several times as fast as `scores.posteriors`.
            part = scores.distances.in_float32(features).T
            part += 1
            np.log(part, out=part)
            part *= np.float32(-(_DEGREES + len(scores.bands)) / 2 / self.temperature)
            part += (scores.intercepts / self.temperature).astype(np.float32)[:, None]
            total += posteriors_of(part) / np.float32(len(self.mixture))
        return np.log(total) / np.float32(-np.log(_DOUBT))


def posteriors_of(scores: np.ndarray) -> np.ndarray:
    """In place, take the softmax down the first axis. No result is a slow subnormal number."""
    scores -= scores.max(axis=0)
    np.exp(np.clip(scores, -30, 0, out=scores), out=scores)  # Faster than np.maximum.
    scores /= sum(scores)  # Unlike NumPy's sum, this adds in one order whatever the shape.
    return scores


def fixed_hyperparameters(ridge: float) -> Hyperparameters:
    return Hyperparameters([Regularisation(k, _OWN_SHARES[0], ridge) for k in (12, 24, 36)], 3.0)


def fit_ellipsoids(samples: Labels, choice: Hyperparameters) -> Ellipsoids:
    means, scatters = _moments(samples)
    width = means.shape[1]
    usable = dict.fromkeys((min(k, width), own, ridge) for k, own, ridge in choice.regularisations)
    mixture = [
        ClassScores(
            np.arange(k),
            means[:, :k],
            _whiteners(scatters[:, :k, :k], own_share, ridge) / np.sqrt(_DEGREES),
            np.full(len(means), 1 / len(means)),
            student_t(k, _DEGREES),
        )
        for k, own_share, ridge in usable
    ]
    return Ellipsoids(mixture, choice.temperature)


def choose_hyperparameters(samples: Labels, folds: Sequence[Fold]) -> Hyperparameters:
    """Pick the regularisations whose held-out Brier scores are best."""
    if not folds:
        return fixed_hyperparameters(_RIDGES[1])
    counts = np.unique(np.minimum(_FEATURE_COUNTS, samples.spectra.shape[1]))
    settings = [*product(_OWN_SHARES, _RIDGES)]
    options = [Regularisation(int(k), *setting) for setting in settings for k in counts]
    truth = np.concatenate([samples.class_index[fold.held] for fold in folds])
    scores = held_out_scores(samples, folds, counts, settings)
    weights = 1 / samples.counts[truth]
    losses = np.array(
        [
            [
                _brier(special.softmax(each / temperature, axis=0), truth) @ weights
                for each in scores
            ]
            for temperature in _TEMPERATURES
        ]
    )
    best = np.argsort(losses.min(axis=0).round(4), kind="stable")[:_MIXED]
    temperature = _TEMPERATURES[losses[:, best].sum(axis=1).round(4).argmin()]
    return Hyperparameters([options[index] for index in best], temperature)


def held_out_scores(
    samples: Labels,
    folds: Sequence[Fold],
    counts: np.ndarray,
    settings: Sequence[tuple[float, float]],
) -> np.ndarray:
    """Return the log scores (regularisations, classes, samples) of the folds in turn."""
    nested = (np.arange(samples.spectra.shape[1]) < counts[:, None]).astype(float)
    found = []
    for fold in folds:
        means, scatters = _moments(samples.subset(fold.kept))
        centred, parts = samples.spectra[fold.held].T - means[:, :, None], []
        for own_share, ridge in settings:
            # A triangular whitener's leading block whitens the leading features, so partial
            # sums give the scores at every number of features at once.
            whiteners = _whiteners(scatters, own_share, ridge)
            squares = (nested @ (whiteners @ centred) ** 2 / _DEGREES).swapaxes(0, 1)
            log_dets = np.array([half_log_det(whiteners[:, :k, :k]) for k in counts])
            tails = [
                student_t(k, _DEGREES).log_profile(s) for k, s in zip(counts, squares, strict=True)
            ]
            parts.append(np.array(tails) - log_dets[:, :, None])
        found.append(np.concatenate(parts))
    return np.concatenate(found, axis=2)


def _brier(posteriors: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.sum(posteriors**2, axis=0) - 2 * posteriors[truth, np.arange(len(truth))] + 1


def _moments(samples: Labels) -> tuple[np.ndarray, np.ndarray]:
    groups = [samples.spectra[samples.class_index == c] for c in range(len(samples.counts))]
    means = np.array([group.mean(axis=0) for group in groups])
    centred = [group - mean for group, mean in zip(groups, means, strict=True)]
    return means, np.array([rows.T @ rows / len(rows) for rows in centred])


def _whiteners(scatters: np.ndarray, own_share: float, ridge: float) -> np.ndarray:
    shared = (1 - own_share) * scatters.mean(axis=0) + ridge * np.eye(scatters.shape[1])
    return np.array([inverse_factor(f) for f in np.linalg.cholesky(own_share * scatters + shared)])
