"""The classes of `auto`: Student t ellipsoids, regularised as far as validation asks."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from hyperpursuit.elliptical import PearsonVII
from hyperpursuit.mathematics.matrices import half_log_det, inverse_factor
from hyperpursuit.mathematics.scores import ClassScores
from hyperpursuit.methods.folds import Fold
from hyperpursuit.methods.neighbourhood import Neighbourhood

FEATURE_COUNTS = (5, 10, 16, 24, 32)
_OWN_SHARES = (0.3, 0.85)
_RIDGES = (0.02, 0.12, 0.8)
_TEMPERATURES = (1.0, 2.0, 4.0, 8.0)
# The labels' pull is set against scores at this temperature.
_PULL_TEMPERATURE = 3.0


class Shape(NamedTuple):
    """A class's scatter is `own_share` its own, the rest pooled, plus `ridge` times the noise."""

    n_features: int
    own_share: float
    ridge: float


class Choice(NamedTuple):
    """The best shapes, and the loss of their mixture on each held-out sample, fold by fold."""

    shapes: list[Shape]
    temperature: float
    losses: np.ndarray


class Samples(NamedTuple):
    """Features (samples, features), and classes as 0, 1, …"""

    features: np.ndarray
    members: np.ndarray

    def subset(self, kept: np.ndarray) -> "Samples":
        return Samples(self.features[kept], self.members[kept])


def fit_mixture(samples: Samples, shapes: Sequence[Shape], degrees: float) -> list[ClassScores]:
    """Return a model for each shape, whose classes have these degrees of freedom."""
    means, scatters = _moments(samples)
    priors = np.full(len(means), 1 / len(means))
    return [
        ClassScores(
            np.arange(k),
            means[:, :k],
            _whiteners(scatters[:, :k, :k], own_share, ridge) / np.sqrt(degrees),
            priors,
            PearsonVII((degrees + k) / 2),
        )
        for k, own_share, ridge in shapes
    ]


def choose_shapes(
    samples: Samples,
    folds: Sequence[Fold],
    degrees: float,
    count: int,
    step: Neighbourhood | None = None,
    nearness: np.ndarray | None = None,
) -> Choice:
    """Validate every shape. `samples` were smoothed by `step`, which may also use `nearness`."""
    # Smoothing lowers the noise, and so the ridge that it calls for.
    ridges = np.divide(_RIDGES, 1 + (step.feature_steps if step else 0) / 2).tolist()
    if not folds:
        width = min(samples.features.shape[1], FEATURE_COUNTS[2])
        shapes = [Shape(width, _OWN_SHARES[0], ridge) for ridge in ridges]
        return Choice(shapes, _PULL_TEMPERATURE, np.empty(0))
    held = np.concatenate([np.flatnonzero(fold.held) for fold in folds])
    truth = samples.members[held]
    shapes, scores = _held_out_scores(samples, folds, degrees, ridges)
    losses = np.array(
        [[_losses(_tempered(s, t), truth).sum() for s in scores] for t in _TEMPERATURES]
    )
    best = np.argsort(losses.min(axis=0).round(9), kind="stable")[:count]
    temperature = _TEMPERATURES[losses[:, best].sum(axis=1).round(9).argmin()]
    if step and step.label_pull and nearness is not None:
        mixed = _tempered(scores[best], _PULL_TEMPERATURE).mean(axis=0)
        logs = np.log(mixed + 1e-300) + step.label_pull * nearness[:, held]
        # Only the ranking of the classes makes the map, so overconfidence is no fault here.
        own = min((_losses(_tempered(logs, t / 2), truth) for t in _TEMPERATURES), key=np.sum)
        temperature = _PULL_TEMPERATURE
    else:
        own = _losses(_tempered(scores[best], temperature).mean(axis=0), truth)
    return Choice([shapes[index] for index in best], temperature, own)


def _held_out_scores(
    samples: Samples, folds: Sequence[Fold], degrees: float, ridges: Sequence[float]
) -> tuple[list[Shape], np.ndarray]:
    """Return every shape, and its log scores (shapes, classes, samples) on the folds in turn."""
    width = samples.features.shape[1]
    counts = np.unique(np.minimum(FEATURE_COUNTS, width))
    nested = (np.arange(width) < counts[:, None]).astype(float)
    found = []
    for fold in folds:
        means, scatters = _moments(samples.subset(fold.kept))
        centred, parts = samples.features[fold.held].T - means[:, :, None], []
        for own_share, ridge in product(_OWN_SHARES, ridges):
            # A triangular whitener's leading block whitens the leading features, so partial
            # sums give the scores at every number of features at once.
            whiteners = _whiteners(scatters, own_share, ridge)
            tails = np.log1p(nested @ (whiteners @ centred) ** 2 / degrees)
            log_dets = np.array([half_log_det(whiteners[:, :k, :k]) for k in counts])
            exponents = (degrees + counts[:, None, None]) / 2
            parts.append(-log_dets[:, :, None] - exponents * tails.swapaxes(0, 1))
        found.append(np.concatenate(parts))
    shapes = [Shape(int(k), *rest) for *rest, k in product(_OWN_SHARES, ridges, counts)]
    return shapes, np.concatenate(found, axis=2)


def _tempered(scores: np.ndarray, temperature: float) -> np.ndarray:
    """Turn log scores (…, classes, samples) into posteriors."""
    return special.softmax(scores / temperature, axis=-2)


def _losses(posteriors: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Return each sample's Brier loss, weighted so that every class counts alike."""
    right = posteriors[..., truth, np.arange(len(truth))]
    losses = np.einsum("...cn,...cn->...n", posteriors, posteriors) - 2 * right + 1
    return losses / np.bincount(truth)[truth] / len(np.unique(truth))


def _moments(samples: Samples) -> tuple[np.ndarray, np.ndarray]:
    groups = [samples.features[samples.members == c] for c in range(samples.members.max() + 1)]
    means = np.array([group.mean(axis=0) for group in groups])
    centred = [group - mean for group, mean in zip(groups, means, strict=True)]
    return means, np.array([rows.T @ rows / len(rows) for rows in centred])


def _whiteners(scatters: np.ndarray, own_share: float, ridge: float) -> np.ndarray:
    shared = (1 - own_share) * scatters.mean(axis=0) + ridge * np.eye(scatters.shape[1])
    return np.array([inverse_factor(f) for f in np.linalg.cholesky(own_share * scatters + shared)])
