"""The compiled inner loops of projection pursuit.

With the other rows R of the projection fixed, a candidate row a adds one pivot to each
projected covariance: t = aᵀMa − |L⁻¹RMa|², where LLᵀ = RMRᵀ. So each class or pair matrix M is
factored once a visit, not once a candidate.

The index J is a minimum over class pairs, and a pair's distance only grows as features are
added. So the closest pairs are tried first, beaten candidates are dropped, and a pair is left
as soon as a few of the other rows prove it too far apart to matter. All of this is exact.

Nothing here calls BLAS or reorders a sum, so that ties break alike on every processor.
"""

from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numba import njit

from hyperpursuit.mathematics.compiled import kernel
from hyperpursuit.mathematics.matrices import SINGULAR_SHARE

# A gain counts only above this, relative to J. Within it, the first candidate wins.
TIE = 1e-9
# A nearly singular class raises J, so the search is drawn to this limit. The margin keeps its
# result regular for the next stage, also after a rotation.
_SINGULAR = 1e4 * SINGULAR_SHARE


class State(NamedTuple):
    """One projection A of k rows, and the partial factors for the row being visited.

    Matrix m is the mean of the covariances of classes `members[m]`: first each class with
    itself, then every pair.
    """

    members: np.ndarray  # (matrices, 2)
    products: np.ndarray  # (classes, k, bands): AΣ
    projected: np.ndarray  # (classes, k, k): AΣAᵀ
    centres: np.ndarray  # (classes, k): Am
    factors: np.ndarray  # (matrices, k, k): L, with reciprocals on the diagonal
    gaps: np.ndarray  # (matrices, k): L⁻¹Rδ
    log_dets: np.ndarray  # (matrices, k): ln|RMRᵀ| of the first 0, 1, … rows of R
    depths: np.ndarray  # (matrices,): the number of rows factored so far
    floors: np.ndarray  # (matrices,): a pair's distance in those rows
    order: np.ndarray  # (pairs,): the pairs, those that last decided something first


def new_state(n_classes: int, k: int, n_bands: int) -> State:
    """Allocate the state of an all-zero projection."""
    classes = np.arange(n_classes)
    pairs = np.argwhere(classes[:, None] < classes)
    n = n_classes + len(pairs)
    return State(
        np.ascontiguousarray(np.vstack([np.column_stack([classes, classes]), pairs])),
        np.zeros((n_classes, k, n_bands)),
        np.zeros((n_classes, k, k)),
        np.zeros((n_classes, k)),
        np.zeros((n, k, k)),
        np.zeros((n, k)),
        np.zeros((n, k)),
        np.zeros(n, np.int64),
        np.zeros(n),
        np.arange(n_classes, n),
    )


@njit(inline="always")
def _factor_row(matrix: np.ndarray, solution: np.ndarray, r: int, least: float) -> float:
    """Advance an in-place Cholesky factorisation and forward solve; return the pivot, or 0."""
    pivot = matrix[r, r]
    for s in range(r):
        value = matrix[r, s]
        for t in range(s):
            value -= matrix[r, t] * matrix[s, t]
        value *= matrix[s, s]
        matrix[r, s] = value
        pivot -= value * value
        solution[r] -= value * solution[s]
    if not pivot > least * matrix[r, r]:
        return 0.0
    matrix[r, r] = 1 / sqrt(pivot)
    solution[r] *= matrix[r, r]
    return pivot


@kernel
def solve_regular(matrix: np.ndarray, vector: np.ndarray) -> bool:
    """Overwrite `vector` with matrix⁻¹·vector, spoiling `matrix`. False if it is singular."""
    for r in range(len(vector)):
        if _factor_row(matrix, vector, r, SINGULAR_SHARE) == 0:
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
                for e in range(b):
                    product[e] += 2 * weight * row[e]
                product[b] += weight * row[b]
            for b in range(width):
                moments[0, c, n] += vectors[b, n] * means[c, start + b]
                moments[1, c, n] += vectors[b, n] * product[b]
    return moments


@kernel
def set_row(
    state: State,
    means: np.ndarray,
    covariances: np.ndarray,
    edges: np.ndarray,
    weights: np.ndarray,
    g: int,
) -> None:
    """Bring the state up to date with group g's part of `weights`, which has one a band."""
    for c in range(len(means)):
        product = state.products[c, g]
        product[:] = 0
        state.centres[c, g] = 0
        for b in range(edges[g], edges[g + 1]):
            weight, row = weights[b], covariances[c, b]
            if weight != 0:
                state.centres[c, g] += weight * means[c, b]
                for e in range(len(product)):
                    product[e] += weight * row[e]
        for h in range(len(edges) - 1):
            value = 0.0
            for b in range(edges[h], edges[h + 1]):
                value += product[b] * weights[b]
            state.projected[c, g, h] = state.projected[c, h, g] = value
    forget_factors(state)


@kernel
def forget_factors(state: State) -> None:
    """Prepare to visit another group."""
    state.depths[:] = 0
    state.floors[:] = 0


@njit(inline="always")
def _factor(state: State, m: int, g: int, ceiling: float) -> bool:
    """Factor matrix m without row g. False if it is singular, or its floor passes `ceiling`."""
    i, j = state.members[m, 0], state.members[m, 1]
    factor, gaps, log_dets = state.factors[m], state.gaps[m], state.log_dets
    for r in range(state.depths[m], len(factor) - 1):
        if state.floors[m] > ceiling:
            return False
        row = r + (r >= g)
        for s in range(r + 1):
            column = s + (s >= g)
            factor[r, s] = (state.projected[i, row, column] + state.projected[j, row, column]) / 2
        gaps[r] = state.centres[j, row] - state.centres[i, row]
        pivot = _factor_row(factor, gaps, r, _SINGULAR)
        if pivot == 0:
            return False
        log_dets[m, r + 1] = log_dets[m, r] + log(pivot)
        own = log_dets[i, r + 1] - log_dets[i, r] + log_dets[j, r + 1] - log_dets[j, r]
        step = log_dets[m, r + 1] - log_dets[m, r]
        state.floors[m] += gaps[r] ** 2 / 8 + step / 2 - own / 4
        state.depths[m] = r + 1
    return state.floors[m] <= ceiling


@njit(inline="always")
def _whiten(factor: np.ndarray, loads: np.ndarray, count: int) -> None:
    """Overwrite the first `count` columns of `loads` with L⁻¹·loads."""
    for r in range(len(loads)):
        for s in range(r):
            value = factor[r, s]
            for p in range(count):
                loads[r, p] -= value * loads[s, p]
        value = factor[r, r]
        for p in range(count):
            loads[r, p] *= value


@kernel
def _load(
    products: np.ndarray,
    g: int,
    start: int,
    vectors: np.ndarray,
    alive: np.ndarray,
    loads: np.ndarray,
) -> None:
    """Set `loads` (k − 1, candidates) to RΣa for one class. Past `vectors` come single bands."""
    width, n_vectors = vectors.shape
    for r in range(len(loads)):
        product, load = products[r + (r >= g), start:], loads[r]
        if 4 * len(alive) > n_vectors > 4:  # Cheaper to do them all in step.
            load[:n_vectors] = 0
            for b in range(width):
                value = product[b]
                for n in range(n_vectors):
                    load[n] += value * vectors[b, n]
        else:
            for n in alive:
                if n < n_vectors:
                    value = 0.0
                    for b in range(width):
                        value += product[b] * vectors[b, n]
                    load[n] = value
        for n in alive:
            if n >= n_vectors:
                load[n] = product[n - n_vectors]


@kernel
def _others_stay_regular(
    state: State, g: int, loads: np.ndarray, pivots: np.ndarray, n: int
) -> bool:
    """Test that candidate n makes no other row redundant, from the diagonal of the new inverse."""
    size = loads.shape[1]
    work = np.empty((size, size + 1))
    for c in range(len(loads)):
        for r in range(size):
            for s in range(size):
                work[r, s] = r == s
            work[r, size] = loads[c, r, n]
        _whiten(state.factors[c], work, size + 1)
        for h in range(size):
            inverse = coefficient = 0.0
            for r in range(h, size):
                inverse += work[r, h] ** 2
                coefficient += work[r, h] * work[r, size]
            variance = state.projected[c, h + (h >= g), h + (h >= g)]
            if (inverse + coefficient**2 / pivots[c, n]) * variance * _SINGULAR >= 1:
                return False
    return True


@kernel
def best_candidate(
    state: State, g: int, start: int, vectors: np.ndarray, moments: np.ndarray, to_beat: float
) -> tuple[int, float]:
    """Return the best candidate for row g and its index J, or −1 and 0 if none passes `to_beat`.

    The candidates are the columns of `vectors`, then as many single bands as `moments` holds.
    """
    n_classes, k = state.centres.shape
    count = moments.shape[2]
    alive, scores = np.arange(count), np.full(count, np.inf)
    loads, work = np.empty((n_classes, k - 1, count)), np.empty((k - 1, count))
    pivots, ready = np.empty((n_classes, count)), np.zeros(n_classes, np.bool_)
    ceiling = np.inf
    for place in range(len(state.order)):
        pair = state.order[place]
        i, j = state.members[pair, 0], state.members[pair, 1]
        for m in (i, j, pair):
            if m != pair and ready[m]:
                continue
            if not _factor(state, m, g, ceiling if m == pair else np.inf):
                if m != pair:
                    return -1, 0.0
                break
            if m != pair:
                _load(state.products[m], g, start, vectors, alive[:count], loads[m])
                ready[m] = True
            a, b = state.members[m, 0], state.members[m, 1]
            for r in range(k - 1):
                for p in range(count):
                    work[r, p] = (loads[a, r, alive[p]] + loads[b, r, alive[p]]) / 2
            _whiten(state.factors[m], work, count)
            survivors, ceiling = 0, 0.0
            for p in range(count):
                n = alive[p]
                variance = (moments[1, a, n] + moments[1, b, n]) / 2
                pivot, gap = variance, moments[0, b, n] - moments[0, a, n]
                for r in range(k - 1):
                    pivot -= work[r, p] ** 2
                    gap -= work[r, p] * state.gaps[m, r]
                if not pivot > _SINGULAR * variance:
                    continue
                if m == pair:
                    step = gap**2 / pivot / 8 + log(pivot / pivots[i, n] * pivot / pivots[j, n]) / 4
                    scores[n] = min(scores[n], state.floors[m] + step)
                else:
                    pivots[m, n] = pivot
                if scores[n] > to_beat:
                    alive[survivors] = n
                    survivors, ceiling = survivors + 1, max(ceiling, scores[n])
            if m == pair and 2 * survivors < count:
                for earlier in range(place, 0, -1):
                    state.order[earlier] = state.order[earlier - 1]
                state.order[0] = pair
            count = survivors
            if count == 0:
                return -1, 0.0
    while True:
        top = -np.inf
        for n in alive[:count]:
            top = max(top, scores[n])
        if top == -np.inf:
            return -1, 0.0
        for n in alive[:count]:
            if scores[n] >= top - TIE * abs(top):
                if _others_stay_regular(state, g, loads, pivots, n):
                    return n, scores[n]
                scores[n] = -np.inf
                break


@kernel
def ascend(
    state: State,
    means: np.ndarray,
    covariances: np.ndarray,
    edges: np.ndarray,
    vectors: np.ndarray,
    moments: np.ndarray,
    moment_edges: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Give each group in turn its best candidate until none changes; return J and the weights.

    `vectors` stacks the groups' candidates, the average first, and `moments` joins theirs.
    """
    k = len(edges) - 1
    weights = vectors[:, 0].copy()
    for g in range(k):
        set_row(state, means, covariances, edges, weights, g)
    average = vectors[: edges[1], :1].copy()
    # Numba would compile a second copy of each callee for a literal 0.
    g, settled = len(edges) - 1 - k, 0
    index = best_candidate(state, g, edges[0], average, moments[:, :, :1].copy(), -1.0)[1]
    while settled < k:
        start, stop = edges[g], edges[g + 1]
        settled += 1
        if stop - start > 1:
            forget_factors(state)
            own = moments[:, :, moment_edges[g] : moment_edges[g + 1]].copy()
            to_beat = max(index, 0.0) * (1 + TIE)
            best, score = best_candidate(state, g, start, vectors[start:stop], own, to_beat)
            if best >= 0:
                single = best - vectors.shape[1]
                for b in range(start, stop):
                    weights[b] = vectors[b, best] if single < 0 else 1.0 * (b - start == single)
                set_row(state, means, covariances, edges, weights, g)
                index, settled = score, 1
        g = (g + 1) % k
    return index, weights
