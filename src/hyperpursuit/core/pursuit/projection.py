"""Run the search, and turn its result into a projection of the bands."""

from itertools import pairwise

import numpy as np

from hyperpursuit.core.matrices import unit_rows
from hyperpursuit.core.pursuit.result import Pursuit
from hyperpursuit.core.pursuit.search import Search
from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.errors import InputError, SingularCovarianceError


def pursue(
    statistics: ClassStatistics,
    count: int | None,
    search: str = "top-down",
    candidates: str = "multispec",
    refine: bool = False,
) -> Pursuit:
    """Find `count` groups and their weights. None stops at the first small gain."""
    limit, n_bands = int(count or statistics.max_rank), len(statistics.bands)
    if limit > n_bands:
        raise InputError(f"n_components is {limit}, but only {n_bands} feature(s) of X vary.")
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

        found = refined(statistics, found)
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
