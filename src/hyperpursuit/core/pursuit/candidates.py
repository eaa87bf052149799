"""The weight vectors that a group of bands may choose from."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import linalg

from hyperpursuit.core.matrices import SINGULAR_SHARE
from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.kernels.compiled import kernel
from hyperpursuit.kernels.pursuit import factor_row

CANDIDATE_SETS = ("average", "multispec", "full")


class Candidates(NamedTuple):
    """Unit vectors as columns, and the moments of those and then of any single bands."""

    vectors: np.ndarray
    moments: np.ndarray


def group_candidates(statistics: ClassStatistics, start: int, stop: int, kind: str) -> Candidates:
    """Return the candidates of the set `kind` for bands start … stop − 1."""
    means = statistics.means[:, start:stop]
    blocks = statistics.covariances[:, start:stop, start:stop]
    pairs = list(combinations(range(len(means)), 2))
    # A maximiser that does not exist stays a copy of the average, which can never win a tie.
    vectors = np.ones((1 + CANDIDATE_SETS.index(kind) * len(pairs), stop - start))
    if kind != "average" and stop - start > 1:
        regular = [
            (statistics.regularised or count > len(block))
            and _solve_regular(block.copy(), np.zeros(len(block)))
            for block, count in zip(blocks, statistics.counts, strict=True)
        ]
        for place, (i, j) in enumerate(pairs, start=1):
            if not (regular[i] and regular[j]):
                continue
            gap = means[j] - means[i]
            if gap.any() and _solve_regular(blocks[i] + blocks[j], gap):
                vectors[place] = gap
            if kind == "full":
                ratios, axes = linalg.eigh(blocks[i], blocks[j], check_finite=False)
                vectors[place + len(pairs)] = axes[:, -1 if ratios[0] * ratios[-1] > 1 else 0]
    columns = np.ascontiguousarray((vectors / np.sqrt((vectors**2).sum(axis=1, keepdims=True))).T)
    moments = candidate_moments(statistics.means, statistics.covariances, start, columns)
    if kind != "average":
        moments = np.concatenate([moments, [means, np.einsum("cii->ci", blocks)]], axis=2)
    return Candidates(columns, moments)


@kernel
def _solve_regular(matrix: np.ndarray, vector: np.ndarray) -> bool:
    """Overwrite `vector` with matrix⁻¹·vector, spoiling `matrix`. False if it is singular."""
    for r in range(len(vector)):
        if factor_row(matrix, vector, r, SINGULAR_SHARE) == 0:
            return False
    for r in range(len(vector) - 1, -1, -1):
        vector[r] *= matrix[r, r]
        for s in range(r):
            vector[s] -= matrix[r, s] * vector[r]
    return True


@kernel
def candidate_moments(
    means: np.ndarray, covariances: np.ndarray, start: int, vectors: np.ndarray
) -> np.ndarray:
    """Return aᵀm and aᵀΣa, shaped (2, classes, candidates), for columns a on bands from `start`."""
    width, count = vectors.shape
    moments = np.zeros((2, len(means), count))
    product = np.empty(width)
    for c in range(len(means)):
        for n in range(count):
            product[:] = 0
            for b in range(width):
                weight, row = vectors[b, n], covariances[c, start + b, start:]
                # Σ is symmetric: each entry left of the diagonal counts twice.
                for e in range(np.uintp(b)):
                    product[e] += 2 * weight * row[e]
                product[b] += weight * row[b]
            for b in range(width):
                moments[0, c, n] += vectors[b, n] * means[c, start + b]
                moments[1, c, n] += vectors[b, n] * product[b]
    return moments
