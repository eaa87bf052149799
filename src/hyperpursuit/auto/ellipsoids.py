"""The classes of `auto`: Student t ellipsoids, regularised as far as validation asks."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from hyperpursuit.core.folds import Fold
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.matrices import half_log_det, inverse_factor
from hyperpursuit.core.scores import ClassScores, student_t

FEATURE_COUNTS = (5, 10, 16, 24, 32)
_OWN_SHARES = (0.3, 0.85)
_RIDGES = (0.02, 0.12, 0.8)
_TEMPERATURES = (1.0, 2.0, 4.0, 8.0)
# A few patches cannot validate regularisation apart from label propagation, so with that these
# are fixed. They also serve where nothing can be held out.
_DEFAULT_COUNTS, _DEFAULT_TEMPERATURE = (12, 20, 32), 3.0
# Label counts hint at how common classes are, and small classes must survive: a compromise.
_COUNT_POWER = 0.5


class Regularisation(NamedTuple):
    """A class's scatter is `own_share` its own, the rest pooled, plus `ridge` times the noise."""

    n_features: int
    own_share: float
    ridge: float


class Hyperparameters(NamedTuple):
    """The best few regularisations, and their mixture's loss on each held-out sample."""

    regularisations: list[Regularisation]
    temperature: float
    log_priors: np.ndarray
    losses: np.ndarray


def fit_mixture(samples: Labels, choice: Hyperparameters, degrees: float) -> list[ClassScores]:
    """Return a model for each regularisation, whose classes have these degrees of freedom."""
    means, scatters = _moments(samples)
    # Scores are divided by the temperature, priors and all.
    priors = special.softmax(choice.temperature * choice.log_priors)
    return [
        ClassScores(
            np.arange(k),
            means[:, :k],
            _whiteners(scatters[:, :k, :k], own_share, ridge) / np.sqrt(degrees),
            priors,
            student_t(k, degrees),
        )
        for k, own_share, ridge in choice.regularisations
    ]


def choose_hyperparameters(
    samples: Labels,
    folds: Sequence[Fold],
    label_counts: np.ndarray,
    degrees: float,
    count: int,
    smoothing_steps: int = 0,
    propagated: np.ndarray | None = None,
) -> Hyperparameters:
    """Pick the best `count`. `propagated` is the log odds (classes, samples) from other labels."""
    width, log_priors = samples.spectra.shape[1], _COUNT_POWER * np.log(label_counts)
    # Smoothing lowers the noise, and so the ridge that it calls for.
    ridges = np.divide(_RIDGES, 1 + smoothing_steps / 4).tolist()
    fixed = propagated is not None or not folds
    counts = np.unique(np.minimum(_DEFAULT_COUNTS[-count:] if fixed else FEATURE_COUNTS, width))
    settings = (
        [(_OWN_SHARES[0], ridges[propagated is None])] if fixed else [*product(_OWN_SHARES, ridges)]
    )
    regularisations = [Regularisation(int(k), *setting) for setting in settings for k in counts]
    if not folds:
        return Hyperparameters(regularisations, _DEFAULT_TEMPERATURE, log_priors, np.empty(0))
    held = np.concatenate([np.flatnonzero(fold.held) for fold in folds])
    truth, scores = (
        samples.class_index[held],
        _held_out_scores(samples, folds, degrees, counts, settings),
    )
    weights = label_counts[truth] ** (_COUNT_POWER - 1)

    def tempered(scores: np.ndarray, temperature: float) -> np.ndarray:
        return special.softmax(scores / temperature + log_priors[:, None], axis=-2)

    if propagated is not None:
        logs = (
            np.log(tempered(scores, _DEFAULT_TEMPERATURE).mean(axis=0) + 1e-300)
            + propagated[:, held]
        )
        # Only the ranking of the classes makes the map, so overconfidence is no fault here.
        options = [_brier(special.softmax(2 * logs / t, axis=0), truth) for t in _TEMPERATURES]
        return Hyperparameters(
            regularisations,
            _DEFAULT_TEMPERATURE,
            log_priors,
            weights * min(options, key=weights.dot),
        )
    table = np.array(
        [[_brier(tempered(s, t), truth) @ weights for s in scores] for t in _TEMPERATURES]
    )
    best = np.argsort(table.min(axis=0).round(9), kind="stable")[:count]
    temperature = _TEMPERATURES[table[:, best].sum(axis=1).round(9).argmin()]
    losses = weights * _brier(tempered(scores[best], temperature).mean(axis=0), truth)
    return Hyperparameters(
        [regularisations[index] for index in best], temperature, log_priors, losses
    )


def _held_out_scores(
    samples: Labels,
    folds: Sequence[Fold],
    degrees: float,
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
            squares = (nested @ (whiteners @ centred) ** 2 / degrees).swapaxes(0, 1)
            log_dets = np.array([half_log_det(whiteners[:, :k, :k]) for k in counts])
            tails = [
                student_t(k, degrees).log_profile(s) for k, s in zip(counts, squares, strict=True)
            ]
            parts.append(np.array(tails) - log_dets[:, :, None])
        found.append(np.concatenate(parts))
    return np.concatenate(found, axis=2)


def _brier(posteriors: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.sum(posteriors**2, axis=0) - 2 * posteriors[truth, np.arange(len(truth))] + 1


def _moments(samples: Labels) -> tuple[np.ndarray, np.ndarray]:
    groups = [
        samples.spectra[samples.class_index == c] for c in range(samples.class_index.max() + 1)
    ]
    means = np.array([group.mean(axis=0) for group in groups])
    centred = [group - mean for group, mean in zip(groups, means, strict=True)]
    return means, np.array([rows.T @ rows / len(rows) for rows in centred])


def _whiteners(scatters: np.ndarray, own_share: float, ridge: float) -> np.ndarray:
    shared = (1 - own_share) * scatters.mean(axis=0) + ridge * np.eye(scatters.shape[1])
    return np.array([inverse_factor(f) for f in np.linalg.cholesky(own_share * scatters + shared)])
