"""ECHO's annexation of cells to fields, one row of cells after another."""

import numpy as np
from numba import njit

NO_FIELD = -2
_WAITING = -3


class Fields:
    """The fields found so far: which cells each holds, and its summed class scores L."""

    def __init__(self, shape: tuple[int, int], n_classes: int, max_loss: float) -> None:
        self._max_loss = float(max_loss)
        self._cells = np.full(shape, NO_FIELD, np.int64)
        self._rejected = np.zeros(shape, np.bool_)
        # Room for a field a cell. The system backs only the pages that fields come to use.
        self._totals = np.empty((self._cells.size, n_classes))
        self._parents = np.empty(self._cells.size, np.int64)
        self._count = 0

    def grow(self, top: int, scores: np.ndarray, fits: np.ndarray, outlying: np.ndarray) -> None:
        """Take in rows of cells from `top` on. The arrays are (rows, columns, classes)."""
        self._count = _grow(
            self._cells, self._rejected, self._totals, self._parents, self._count,
            top, scores, fits, outlying, self._max_loss,
        )  # fmt: skip

    def classes(self, rejected: int) -> np.ndarray:
        """Return each cell's final class index, `rejected` or NO_FIELD."""
        roots = self._parents[: self._count]
        while not np.array_equal(roots, roots[roots]):
            roots = roots[roots]
        classes = np.full(self._cells.shape, NO_FIELD, np.int16)
        placed = self._cells >= 0
        classes[placed] = self._totals[: self._count].argmax(axis=1)[roots][self._cells[placed]]
        classes[self._rejected] = rejected
        return classes


@njit(inline="always")
def _best(scores: np.ndarray, row: int) -> int:
    best = 0
    for c in range(1, scores.shape[1]):
        if scores[row, c] > scores[row, best]:
            best = c
    return best


@njit(inline="always")
def _loss(totals: np.ndarray, field: int, scores: np.ndarray, x: int) -> float:
    """Return −ln Λ for joining cell x to a field; exactly 0 if their classes agree."""
    field_top, cell_top = totals[field, _best(totals, field)], scores[x, _best(scores, x)]
    loss = np.inf
    for c in range(scores.shape[1]):
        loss = min(loss, (field_top - totals[field, c]) + (cell_top - scores[x, c]))
    return loss


@njit(inline="always")
def _add(totals: np.ndarray, field: int, scores: np.ndarray, row: int, sign: float) -> None:
    for c in range(scores.shape[1]):
        totals[field, c] += sign * scores[row, c]


@njit(inline="always")
def _field_at(cells: np.ndarray, parents: np.ndarray, y: int, x: int) -> int:
    field = cells[y, x] if y >= 0 and 0 <= x < cells.shape[1] else NO_FIELD
    while field >= 0 and parents[field] != field:
        parents[field] = parents[parents[field]]
        field = parents[field]
    return field


@njit(cache=True, nogil=True)
def _grow(
    cells: np.ndarray,
    rejected: np.ndarray,
    totals: np.ndarray,
    parents: np.ndarray,
    count: int,
    top: int,
    strip: np.ndarray,
    fits: np.ndarray,
    outlying: np.ndarray,
    max_loss: float,
) -> int:
    neighbours = ((0, -1), (-1, 0), (-1, -1), (-1, 1))
    columns = cells.shape[1]
    for y in range(top, top + len(strip)):
        scores = strip[y - top]
        # Left to right: join the first neighbouring field that loses least.
        for x in range(columns):
            if not fits[y - top, x, _best(scores, x)]:
                continue
            chosen, least = _WAITING, max_loss
            for dy, dx in neighbours:
                field = _field_at(cells, parents, y + dy, x + dx)
                if field >= 0 and least >= 0:
                    loss = _loss(totals, field, scores, x)
                    if loss == 0:
                        chosen, least = field, -1.0
                    elif loss < least:
                        chosen, least = field, loss
            cells[y, x] = chosen
            if chosen >= 0:
                _add(totals, chosen, scores, x, 1.0)
        # Right to left: waiting cells join or start a field, and placed ones may move.
        for x in range(columns - 1, -1, -1):
            own, right = cells[y, x], _field_at(cells, parents, y, x + 1)
            if own in (NO_FIELD, right):
                continue
            loss = _loss(totals, right, scores, x) if right >= 0 else np.inf
            admissible = loss < max_loss or loss == 0
            if own >= 0:
                present_loss = scores[x, _best(scores, x)] - scores[x, _best(totals, own)]
                if not (admissible and loss < present_loss):
                    continue
                _add(totals, own, scores, x, -1.0)
            elif not admissible:
                right, count = count, count + 1
                parents[right], totals[right] = right, 0
            cells[y, x] = right
            _add(totals, right, scores, x, 1.0)
        # Merge touching fields of one class, then apply the threshold to this row's cells.
        for x in range(columns if y > 0 else 0):
            for dy, dx in neighbours:
                own, other = (
                    _field_at(cells, parents, y, x),
                    _field_at(cells, parents, y + dy, x + dx),
                )
                if (
                    min(own, other) >= 0
                    and own != other
                    and _best(totals, own) == _best(totals, other)
                ):
                    parents[own] = other
                    _add(totals, other, totals, own, 1.0)
        for x in range(columns):
            own = _field_at(cells, parents, y, x)
            rejected[y, x] = own >= 0 and outlying[y - top, x, _best(totals, own)]
    return count
