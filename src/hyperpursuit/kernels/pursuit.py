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

from hyperpursuit.kernels.compiled import inlined, kernel
from hyperpursuit.kernels.constants import SINGULAR_SHARE
from hyperpursuit.kernels.simd import VECTOR_BYTES, filled, load, store

# A gain counts only above this, relative to J. Within it, the first candidate wins.
TIE = 1e-9
# A nearly singular class raises J, so the search is drawn to this limit. The margin keeps its
# result regular for the next stage, also after a rotation.
_SINGULAR = 1e4 * SINGULAR_SHARE
_LANES = VECTOR_BYTES // 8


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
    floors: np.ndarray  # (matrices, k): a pair's distance in the first 0, 1, … rows of R
    visited: np.ndarray  # (1,): the row that R lacks
    loaded: np.ndarray  # (classes,): whether the class has met this visit's candidates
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
        np.zeros((n, k)),
        np.zeros(1, np.int64),
        np.zeros(n_classes, np.bool_),
        np.arange(n_classes, n),
    )


@inlined
def factor_row(matrix: np.ndarray, solution: np.ndarray, r: int, least: float) -> float:
    """Advance an in-place Cholesky factorisation and forward solve; return the pivot, or 0."""
    row = np.uintp(r)  # Unsigned indices need no test for wrapping.
    pivot, solved = matrix[row, row], solution[row]
    for s in range(row):
        value = matrix[row, s]
        for t in range(s):
            value -= matrix[row, t] * matrix[s, t]
        value *= matrix[s, s]
        matrix[row, s] = value
        pivot -= value * value
        solved -= value * solution[s]
    if not pivot > least * matrix[row, row]:
        return 0.0
    matrix[row, row] = 1 / sqrt(pivot)
    solution[row] = solved * matrix[row, row]
    return pivot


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
            for b in range(np.uintp(edges[h]), np.uintp(edges[h + 1])):
                value += product[b] * weights[b]
            state.projected[c, g, h] = state.projected[c, h, g] = value
    _forget_factors(state, g)


@inlined
def _forget_factors(state: State, first: int) -> None:
    """Forget the factors from row `first` on. Those of the rows before it stay right."""
    for m in range(len(state.depths)):
        state.depths[m] = min(state.depths[m], first)


@inlined
def _factor(state: State, m: int, g: int, ceiling: float) -> bool:
    """Factor matrix m without row g. False if it is singular, or its floor passes `ceiling`."""
    i, j = state.members[m, 0], state.members[m, 1]
    factor, gaps, log_dets = state.factors[m], state.gaps[m], state.log_dets
    for r in range(state.depths[m], len(factor) - 1):
        if state.floors[m, r] > ceiling:
            return False
        row = r + (r >= g)
        first, second = state.projected[i, row], state.projected[j, row]
        for s in range(r + 1):
            column = np.uintp(s + (s >= g))
            factor[r, np.uintp(s)] = (first[column] + second[column]) / 2
        gaps[r] = state.centres[j, row] - state.centres[i, row]
        pivot = factor_row(factor, gaps, r, _SINGULAR)
        if pivot == 0:
            return False
        log_dets[m, r + 1] = log_dets[m, r] + log(pivot)
        own = log_dets[i, r + 1] - log_dets[i, r] + log_dets[j, r + 1] - log_dets[j, r]
        step = log_dets[m, r + 1] - log_dets[m, r]
        state.floors[m, r + 1] = state.floors[m, r] + (gaps[r] ** 2 / 8 + step / 2 - own / 4)
        state.depths[m] = r + 1
    return state.floors[m, len(factor) - 1] <= ceiling


@inlined
def _whiten(factor: np.ndarray, loads: np.ndarray, count: int) -> None:
    """Overwrite the first `count` columns of `loads`, and a few more, with L⁻¹·loads."""
    size, stride = loads.shape
    for r in range(size):
        for p in range(0, count, _LANES):
            value = load(loads, r * stride + p)
            for s in range(r):
                value = value - load(loads, s * stride + p) * factor[np.uintp(r), np.uintp(s)]
            store(loads, r * stride + p, value * factor[r, r])


@inlined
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
    in_step = n_vectors >= _LANES and 8 * len(alive) > n_vectors  # Cheaper to do them all.
    for r in range(len(loads)):
        product = products[r + (r >= g), start:]
        for chunk in range(0, n_vectors if in_step else 0, _LANES):
            first, total = min(chunk, n_vectors - _LANES), filled(vectors, 0)
            for b in range(width):
                total = total + load(vectors, b * n_vectors + first) * product[np.uintp(b)]
            store(loads, r * loads.shape[1] + first, total)
        for n in alive:
            if n >= n_vectors:
                loads[r, np.uintp(n)] = product[np.uintp(n - n_vectors)]
            elif not in_step:
                value = 0.0
                for b in range(np.uintp(width)):
                    value += product[b] * vectors[b, np.uintp(n)]
                loads[r, n] = value


@kernel
def _others_stay_regular(
    state: State, g: int, loads: np.ndarray, pivots: np.ndarray, n: int
) -> bool:
    """Test that candidate n makes no other row redundant, from the diagonal of the new inverse."""
    size = loads.shape[1]
    work, sums = np.empty((size, size + 1 + _LANES)), np.empty((2, size + _LANES))
    for c in range(len(loads)):
        work[:] = 0
        for r in range(size):
            work[r, r], work[r, size] = 1, loads[c, r, n]
        _whiten(state.factors[c], work, size + 1)
        for first in range(0, size, _LANES):
            inverse = coefficient = filled(work, 0)
            for r in range(first, size):
                column = load(work, r * work.shape[1] + first)
                inverse, coefficient = (
                    inverse + column * column,
                    coefficient + column * work[r, size],
                )
            store(sums, first, inverse)
            store(sums, sums.shape[1] + first, coefficient)
        for h in range(size):
            variance = state.projected[c, h + (h >= g), h + (h >= g)]
            if (sums[0, h] + sums[1, h] ** 2 / pivots[c, n]) * variance * _SINGULAR >= 1:
                return False
    return True


class _Field(NamedTuple):
    """The candidates of one visit, and what is known of each so far."""

    moments: np.ndarray  # (2, classes, candidates): aᵀm and aᵀΣa
    alive: np.ndarray  # Those still in the running come first.
    scores: np.ndarray  # The least distance over the pairs tried
    loads: np.ndarray  # (classes, k − 1, candidates): RΣa
    pivots: np.ndarray  # (classes, candidates)
    work: np.ndarray  # (k − 1, candidates and a vector more)
    rests: np.ndarray  # (2, as wide as `work`): the pivot and the gap that a candidate adds


@inlined
def _add_pivots(state: State, m: int, field: _Field, count: int) -> None:
    """Set `rests` for the first `count` living candidates, in matrix m."""
    a, b = np.uintp(state.members[m, 0]), np.uintp(state.members[m, 1])
    work, rests, stride = field.work, field.rests, field.work.shape[1]
    for p in range(np.uintp(count)):
        n = np.uintp(field.alive[p])
        rests[0, p] = (field.moments[1, a, n] + field.moments[1, b, n]) / 2
        rests[1, p] = field.moments[0, b, n] - field.moments[0, a, n]
        for r in range(np.uintp(len(work))):
            work[r, p] = (field.loads[a, r, n] + field.loads[b, r, n]) / 2
    _whiten(state.factors[m], work, count)
    for first in range(0, count, _LANES):
        pivot, gap = load(rests, first), load(rests, stride + first)
        for r in range(len(work)):
            value = load(work, r * stride + first)
            pivot, gap = pivot - value * value, gap - value * state.gaps[m, r]
        store(rests, first, pivot)
        store(rests, stride + first, gap)


@inlined
def _sift(state: State, m: int, field: _Field, count: int, to_beat: float) -> tuple[int, float]:
    """Drop the candidates that matrix m rules out; return how many are left, and their best."""
    _add_pivots(state, m, field, count)
    i, j, pivots = state.members[m, 0], state.members[m, 1], field.pivots
    survivors, ceiling = 0, 0.0
    for p in range(count):
        n, pivot, gap = field.alive[p], field.rests[0, p], field.rests[1, p]
        if not pivot > _SINGULAR * ((field.moments[1, i, n] + field.moments[1, j, n]) / 2):
            continue
        if i == j:
            pivots[i, n] = pivot
        else:
            step = gap**2 / pivot / 8 + log(pivot / pivots[i, n] * pivot / pivots[j, n]) / 4
            field.scores[n] = min(field.scores[n], state.floors[m, -1] + step)
        if field.scores[n] > to_beat:
            field.alive[survivors] = n
            survivors, ceiling = survivors + 1, max(ceiling, field.scores[n])
    return survivors, ceiling


@inlined
def _eliminate(
    state: State, g: int, start: int, vectors: np.ndarray, field: _Field, to_beat: float
) -> int:
    """Score the candidates on every pair that can matter; return how many pass `to_beat`."""
    count, ceiling = len(field.alive), np.inf
    for place in range(len(state.order)):
        pair = state.order[place]
        for c in state.members[pair]:
            if not state.loaded[c]:
                if not _factor(state, c, g, np.inf):
                    return 0
                _load(state.products[c], g, start, vectors, field.alive[:count], field.loads[c])
                state.loaded[c] = True
                count, ceiling = _sift(state, c, field, count, to_beat)
        if count and _factor(state, pair, g, ceiling):
            before = count
            count, ceiling = _sift(state, pair, field, count, to_beat)
            if 2 * count < before:
                for earlier in range(place, 0, -1):
                    state.order[earlier] = state.order[earlier - 1]
                state.order[0] = pair
        if count == 0:
            break
    return count


@kernel
def best_candidate(
    state: State, g: int, start: int, vectors: np.ndarray, moments: np.ndarray, to_beat: float
) -> tuple[int, float]:
    """Return the best candidate for row g and its index J, or −1 and 0 if none passes `to_beat`.

    The candidates are the columns of `vectors`, then as many single bands as `moments` holds.
    """
    (n_classes, k), count = state.centres.shape, moments.shape[2]
    alive, scores = np.arange(count), np.full(count, np.inf)
    loads, pivots = np.empty((n_classes, k - 1, count)), np.empty((n_classes, count))
    work, rests = np.zeros((k - 1, count + _LANES)), np.zeros((2, count + _LANES))
    _forget_factors(state, min(g, state.visited[0]) if g != state.visited[0] else k)
    state.loaded[:], state.visited[0] = False, g
    field = _Field(moments, alive, scores, loads, pivots, work, rests)
    count = _eliminate(state, g, start, vectors, field, to_beat)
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
    weights: np.ndarray,
    free: np.ndarray,
    vectors: np.ndarray,
    moments: np.ndarray,
    moment_edges: np.ndarray,
) -> float:
    """Give each `free` group in turn its best candidate in `weights` until none changes; return J.

    `vectors` stacks the groups' candidates, and `moments` joins theirs.
    """
    for g in range(len(edges) - 1):
        set_row(state, means, covariances, edges, weights, g)
    g = free[0]
    present = weights[edges[g] : edges[g + 1]].reshape(-1, 1)
    own = candidate_moments(means, covariances, edges[g], present)
    index, turn, settled = best_candidate(state, g, edges[g], present, own, -1.0)[1], 0, 0
    while settled < len(free):
        g = free[turn % len(free)]
        start, stop = edges[g], edges[g + 1]
        turn, settled = turn + 1, settled + 1
        if stop - start > 1:
            own = moments[:, :, moment_edges[g] : moment_edges[g + 1]].copy()
            to_beat = max(index, 0.0) * (1 + TIE)
            best, score = best_candidate(state, g, start, vectors[start:stop], own, to_beat)
            if best >= 0:
                single = best - vectors.shape[1]
                for b in range(start, stop):
                    weights[b] = vectors[b, best] if single < 0 else 1.0 * (b - start == single)
                set_row(state, means, covariances, edges, weights, g)
                index, settled = score, 1
    return index


@kernel
def fisher_vectors(
    means: np.ndarray, blocks: np.ndarray, pairs: np.ndarray, regular: np.ndarray, out: np.ndarray
) -> None:
    """Set each pair's row of `out` to (Σi + Σj)⁻¹(mj − mi), if both classes are `regular`.

    A class whose block proves singular loses that mark.
    """
    width = means.shape[1]
    matrix, gap = np.empty((width, width)), np.empty(width)
    for c in range(len(regular)):
        regular[c] = regular[c] and _solve_pair(means, blocks, c, c, matrix, gap)
    for place in range(len(pairs)):
        i, j = pairs[place, 0], pairs[place, 1]
        if (
            regular[i]
            and regular[j]
            and _solve_pair(means, blocks, i, j, matrix, gap)
            and gap.any()
        ):
            for b in range(width):
                out[place, b] = gap[b]


@kernel
def _solve_pair(
    means: np.ndarray, blocks: np.ndarray, i: int, j: int, matrix: np.ndarray, vector: np.ndarray
) -> bool:
    """Set `vector` to (Σi + Σj)⁻¹(mj − mi), with `matrix` to work in. False if it is singular."""
    for r in range(len(vector)):
        vector[r] = means[j, r] - means[i, r]
        for s in range(r + 1):
            matrix[r, s] = blocks[i, r, s] + blocks[j, r, s]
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
