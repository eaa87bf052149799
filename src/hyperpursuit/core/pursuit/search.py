"""The search over ways to cut the bands into groups, one for each feature."""

from collections.abc import Iterable
from itertools import pairwise
from math import comb
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.matrices import unit_rows
from hyperpursuit.core.pursuit.candidates import Candidates, closest_pairs, group_candidates
from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.errors import InputError, SingularCovarianceError
from hyperpursuit.kernels.pursuit import TIE, ascend, new_state

# Group g holds bands edges[g] … edges[g + 1] − 1.
Edges = tuple[int, ...]

# The defaults of the authors' program, MultiSpec, as shares of the index.
_MIN_SPLIT_GAIN = 0.025
_MAX_MERGE_LOSS = 0.005
# The authors' search takes more than the cube of the classes in time. Past this many, only the
# closest pairs give candidates, and a split or merger is judged with the other weights held.
FULL_SEARCH_CLASSES = 16
MOST_CLASSES = 128


class Grouping(NamedTuple):
    """Band groups, the weight of each band in its group's feature, and the index J they reach."""

    edges: Edges
    score: float
    weights: np.ndarray


class Pursuit(NamedTuple):
    """The features as unit rows, each group's first band and one past its last, and J."""

    components: np.ndarray
    groups: np.ndarray
    projection_index: float


def pursue(
    statistics: ClassStatistics,
    count: int | None,
    search: str = "top-down",
    candidates: str = "multispec",
    refine: bool = False,
) -> Pursuit:
    """Find `count` groups and their weights. None stops at the first small gain."""
    if len(statistics.classes) > MOST_CLASSES:
        raise InputError(
            f"Projection pursuit compares every pair of classes, and takes at most {MOST_CLASSES} "
            f"classes, not {len(statistics.classes)}. Merge some, or use discriminant analysis."
        )
    limit, n_bands = int(count or statistics.max_rank), len(statistics.bands)
    if limit > n_bands:
        raise InputError(
            f"Only {n_bands} band(s) vary, too few for {limit} features. Ask for fewer."
        )
    if limit > statistics.max_rank:
        raise statistics.refusal(int(statistics.counts.argmin()), limit)
    found = Search(statistics, candidates).run(
        limit, hybrid=search == "hybrid", stop_on_small_gain=count is None
    )
    k = len(found.edges) - 1
    if found.score == 0 or k < (count or k):
        _refuse_lowest_rank(statistics, count or k)
    if refine:
        from hyperpursuit.core.pursuit.refinement import refined  # Slow to import.

        found = Grouping(found.edges, *refined(statistics, *found))
    rows = np.zeros((k, n_bands))
    for row, (start, stop) in zip(rows, pairwise(found.edges), strict=True):
        row[start:stop] = found.weights[start:stop]
    inner_edges = statistics.bands[list(found.edges[1:-1])].tolist()
    groups = np.array(list(pairwise([0, *inner_edges, statistics.n_input_bands])))
    return Pursuit(statistics.in_input_bands(unit_rows(rows)), groups, found.score)


def _refuse_lowest_rank(statistics: ClassStatistics, k: int) -> None:
    """Explain why no k features keep every class regular and every pair apart."""
    ranks = np.linalg.matrix_rank(statistics.covariances, hermitian=True)
    if ranks.min() == len(statistics.bands):
        raise SingularCovarianceError(
            f"No {k} feature(s) tell every pair of classes apart. Check that no two classes "
            "hold the same samples, and that no bands are near copies."
        )
    raise statistics.refusal(int(ranks.argmin()), k)


def even_edges(n_bands: int, k: int) -> Edges:
    """Cut into k near-equal groups, the larger ones last."""
    size, larger = divmod(n_bands, k)
    return tuple(g * size + max(0, g - (k - larger)) for g in range(k + 1))


class Search:
    """Scores groupings of one training set, and remembers what it has worked out."""

    def __init__(self, statistics: ClassStatistics, candidates: str) -> None:
        self._statistics, self._kind = statistics, candidates
        self._candidates: dict[tuple[int, int], Candidates] = {}
        self.groupings: dict[Edges, Grouping] = {}
        self._pairs = closest_pairs(statistics, comb(FULL_SEARCH_CLASSES, 2))
        self._state = new_state(len(statistics.means), 1, len(statistics.bands))

    def run(self, limit: int, hybrid: bool, stop_on_small_gain: bool) -> Grouping:
        """Halve one group at a time up to `limit` groups; `hybrid` tries a merger after each."""
        n_bands, max_rank = len(self._statistics.bands), self._statistics.max_rank
        current = self.score(even_edges(n_bands, min(limit, -(-n_bands // max_rank))))
        visited = set()
        while len(current.edges) <= limit:
            previous, current = current, self._best(current, _halvings(current.edges))
            if current.score == 0 < previous.score:
                return previous
            # A grouping met before is not merged again, so that the search cannot cycle.
            if hybrid and len(current.edges) <= limit and current.edges not in visited:
                visited.add(current.edges)
                merged = self._best(current, _mergers(current.edges))
                if merged.score >= current.score * (1 - _MAX_MERGE_LOSS):
                    current = merged
                    continue
            if stop_on_small_gain and current.score < previous.score * (1 + _MIN_SPLIT_GAIN):
                break
        return current

    def score(self, edges: Edges) -> Grouping:
        """Choose each group's weights, starting from plain averages."""
        if edges not in self.groupings:
            averages = [self._group(*group).vectors[:, 0] for group in pairwise(edges)]
            self.groupings[edges] = self._ascend(edges, np.concatenate(averages))
        return self.groupings[edges]

    def _best(self, parent: Grouping, options: Iterable[Edges]) -> Grouping:
        # A singular parent has no weights worth keeping.
        afresh = len(self._statistics.means) <= FULL_SEARCH_CLASSES or parent.score == 0
        groupings = [self.score(e) if afresh else self._adjusted(parent, e) for e in options]
        top = max(grouping.score for grouping in groupings)
        best = next(grouping for grouping in groupings if grouping.score >= top - TIE * abs(top))
        # Weights that are handed down from step to step would overfit.
        whole = self.score(best.edges)
        return whole if whole.score else best

    def _adjusted(self, parent: Grouping, edges: Edges) -> Grouping:
        """Start from the parent's weights, and choose only those of the groups that it lacks."""
        weights, kept = parent.weights.copy(), set(pairwise(parent.edges))
        for start, stop in pairwise(edges):
            if not weights[start:stop].any():
                weights[start:stop] = 1
        new = [g for g, group in enumerate(pairwise(edges)) if group not in kept]
        return self._ascend(edges, weights, new)

    def _ascend(self, edges: Edges, weights: np.ndarray, free: list[int] | None = None) -> Grouping:
        means, covariances = self._statistics.means, self._statistics.covariances
        groups, weights = [self._group(*group) for group in pairwise(edges)], weights.copy()
        if self._state.centres.shape[1] != len(groups):
            order, self._state = self._state.order, new_state(len(means), len(groups), edges[-1])
            self._state.order[:] = order
        score = ascend(
            self._state,
            means,
            covariances,
            np.array(edges),
            weights,
            np.array(free or range(len(groups))),
            np.concatenate([group.vectors for group in groups]),
            np.concatenate([group.moments for group in groups], axis=2),
            np.cumsum([0] + [group.moments.shape[2] for group in groups]),
        )
        return Grouping(edges, score, weights)

    def _group(self, start: int, stop: int) -> Candidates:
        if (start, stop) not in self._candidates:
            found = group_candidates(self._statistics, start, stop, self._kind, self._pairs)
            self._candidates[start, stop] = found
        return self._candidates[start, stop]


def _halvings(edges: Edges) -> Iterable[Edges]:
    for g, (start, stop) in enumerate(pairwise(edges), start=1):
        if stop - start > 1:
            # An odd group's spare band is tried on both sides.
            for cut in sorted({(start + stop) // 2, (start + stop + 1) // 2}):
                yield (*edges[:g], cut, *edges[g:])


def _mergers(edges: Edges) -> Iterable[Edges]:
    return (edges[:g] + edges[g + 1 :] for g in range(1, len(edges) - 1))
