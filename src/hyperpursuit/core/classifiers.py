"""The classifiers of a chain: each fits a distribution to every class."""

from dataclasses import replace

import numpy as np
from scipy import special

from hyperpursuit.core.matrices import regular_whitener
from hyperpursuit.core.presets import Chain
from hyperpursuit.core.scores import ClassScores, moment_scores, student_t
from hyperpursuit.core.statistics import ClassStatistics, Regulariser

# From Cauchy's tails to ones that cannot be told from normal.
_DEGREES = (1.0, 1000.0)
_FOLDS = 5
_MAX_ROUNDS = 100
_SETTLED = 1e-4


def _by_moments(statistics: ClassStatistics, chain: Chain) -> ClassScores:
    """Give each class its sample's mean and covariance. With the normal form, this is QDA."""
    return moment_scores(statistics, chain.priors, chain.form)


def _student_t(statistics: ClassStatistics, chain: Chain) -> ClassScores:
    """Fit Student t classes, which share their degrees of freedom, by maximum likelihood.

    Without a regulariser, EM fits the centres and scatters too. With one, its matrices stand,
    and only their scale and the shape are fitted: to held-out distances, since a few samples
    lie far closer to their own ellipsoid than fresh ones do.
    """
    scores, n = moment_scores(statistics, chain.priors), len(statistics.bands)
    if (regulariser := chain.regulariser) is not None:
        degrees, scale = _fit_radii(_held_out_distances(statistics, scores, regulariser), n)
    else:
        previous = np.full(len(scores.means), np.inf)
        for _ in range(_MAX_ROUNDS):
            own = _own_distances(statistics.samples, scores)
            degrees, scale = _fit_radii(np.concatenate(own), n)
            weights = [1 / (1 + squares / scale) for squares in own]
            updated = _reweighted(statistics, scores, weights)
            if updated is None or np.all(abs(scores.intercepts - previous) < _SETTLED):
                break
            previous, scores = scores.intercepts, updated
    return replace(scores, whiteners=scores.whiteners / np.sqrt(scale), form=student_t(n, degrees))


CLASSIFIERS = {"moments": _by_moments, "student-t": _student_t}


def _own_distances(groups: list[np.ndarray], scores: ClassScores) -> list[np.ndarray]:
    classes = zip(groups, scores.means, scores.whiteners, strict=True)
    return [np.sum(((group - mean) @ whitener.T) ** 2, axis=1) for group, mean, whitener in classes]


def _reweighted(
    statistics: ClassStatistics, scores: ClassScores, weights: list[np.ndarray]
) -> ClassScores | None:
    """Take one EM step; None if a class collapses on repeated samples."""
    means, whiteners = [], []
    for group, weight in zip(statistics.samples, weights, strict=True):
        means.append(np.average(group, axis=0, weights=weight))
        scatter = np.atleast_2d(np.cov(group.T, aweights=weight, bias=True))
        if (whitener := regular_whitener(scatter)) is None:
            return None
        whiteners.append(whitener)
    return replace(scores, means=np.array(means), whiteners=np.array(whiteners))


def _held_out_distances(
    statistics: ClassStatistics, scores: ClassScores, regulariser: Regulariser
) -> np.ndarray:
    found = []
    for fold in range(_FOLDS):
        # A class of two has no sample to spare.
        held = [(np.arange(count) % _FOLDS == fold) & (count > 2) for count in statistics.counts]
        kept = [group[~out] for group, out in zip(statistics.samples, held, strict=True)]
        parts = zip(statistics.samples, held, kept, regulariser(kept), strict=True)
        for group, out, rest, covariance in parts:
            if out.any() and (whitener := regular_whitener(covariance)) is not None:
                found.append(np.sum(((group[out] - rest.mean(axis=0)) @ whitener.T) ** 2, axis=1))
    return np.concatenate(found or _own_distances(statistics.samples, scores))


def _fit_radii(squares: np.ndarray, n: int) -> tuple[float, float]:
    """Return the degrees of freedom ν and the scale s under which u² = squares/s is likeliest."""

    from scipy import optimize  # Slow to import.

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        degrees, scale = np.exp(logs[0]), np.exp(logs.sum())
        m, ratios = (degrees + n) / 2, squares / scale
        tail = np.log1p(ratios).mean()
        by_scale = n / 2 - m * np.mean(ratios / (1 + ratios))
        by_degrees = degrees / 2 * (tail + special.digamma(degrees / 2) - special.digamma(m))
        value = m * tail + special.betaln(n / 2, degrees / 2) + n / 2 * np.log(scale)
        return value, np.array([by_degrees + by_scale, by_scale])

    typical = np.log(squares.mean() / n)
    bounds = [np.log(_DEGREES), (typical - 30, typical + 5)]
    logs = optimize.minimize(loss, [np.log(10), typical], jac=True, bounds=bounds, tol=1e-12).x
    return float(np.exp(logs[0])), float(np.exp(logs.sum()))
