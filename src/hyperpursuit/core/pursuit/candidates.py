"""The weight vectors that a group of bands may choose from."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import linalg

from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.kernels.pursuit import candidate_moments, fisher_vectors

CANDIDATE_SETS = ("average", "multispec", "full")
_RIDGE = 1e-3


class Candidates(NamedTuple):
    """Unit vectors as columns, and the moments of those and then of any single bands."""

    vectors: np.ndarray
    moments: np.ndarray


def closest_pairs(statistics: ClassStatistics, most: int) -> np.ndarray:
    """Return the `most` pairs of classes whose means lie closest in the pooled covariance."""
    pairs = np.array([*combinations(range(len(statistics.means)), 2)])
    if len(pairs) <= most:
        return pairs
    pooled = statistics.covariances.mean(axis=0)
    # Bands that are constant within every class, or collinear, must not make it singular.
    ridge = _RIDGE * (np.diag(pooled) + _RIDGE * statistics.means.var(axis=0))
    factor = np.linalg.cholesky(pooled + np.diag(ridge))
    centres = linalg.solve_triangular(factor, statistics.means.T, lower=True).T
    gaps = [np.linalg.norm(centres[i] - centres[j]) for i, j in pairs]
    return pairs[np.sort(np.argsort(gaps, kind="stable")[:most])]


def group_candidates(
    statistics: ClassStatistics, start: int, stop: int, kind: str, pairs: np.ndarray
) -> Candidates:
    """Return the candidates of the set `kind` that `pairs` give for bands start … stop − 1."""
    means = statistics.means[:, start:stop].copy()
    blocks = statistics.covariances[:, start:stop, start:stop].copy()
    # A maximiser that does not exist stays a copy of the average, which can never win a tie.
    vectors = np.ones((1 + CANDIDATE_SETS.index(kind) * len(pairs), stop - start))
    if kind != "average" and stop - start > 1:
        regular = (statistics.counts > stop - start) | statistics.regularised
        fisher_vectors(means, blocks, pairs, regular, vectors[1:])
        for place, (i, j) in enumerate(pairs if kind == "full" else (), start=1 + len(pairs)):
            if regular[i] and regular[j]:
                ratios, axes = linalg.eigh(blocks[i], blocks[j], check_finite=False)
                vectors[place] = axes[:, -1 if ratios[0] * ratios[-1] > 1 else 0]
    columns = np.ascontiguousarray((vectors / np.sqrt((vectors**2).sum(axis=1, keepdims=True))).T)
    moments = candidate_moments(statistics.means, statistics.covariances, start, columns)
    if kind != "average":
        moments = np.concatenate([moments, [means, np.einsum("cii->ci", blocks)]], axis=2)
    return Candidates(columns, moments)
