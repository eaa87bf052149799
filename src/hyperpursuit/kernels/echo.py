"""ECHO's annexation of cells to fields, one row of cells after another."""

from typing import NamedTuple

import numpy as np

from hyperpursuit.kernels.compiled import inlined, kernel
from hyperpursuit.kernels.constants import NO_DATA, REJECTED

NO_FIELD = -2
_WAITING = -3
_NEIGHBOURS = ((0, -1), (-1, 0), (-1, -1), (-1, 1))


class _Sets(NamedTuple):
    """Sets of pixels, be they cells or fields: their summed class scores L, and the best class."""

    totals: np.ndarray
    classes: np.ndarray


class _Strip(NamedTuple):
    """The field of each cell, under the last row of the strip before."""

    cells: np.ndarray
    parents: np.ndarray
    fields: _Sets


@inlined
def _classify(sets: _Sets, row: int) -> None:
    best = 0
    for c in range(1, sets.totals.shape[1]):
        best = c if sets.totals[row, c] > sets.totals[row, best] else best
    sets.classes[row] = best


@inlined
def _add(fields: _Sets, field: int, sets: _Sets, row: int, sign: float) -> None:
    for c in range(sets.totals.shape[1]):
        fields.totals[field, c] += sign * sets.totals[row, c]
    if sign < 0 or fields.classes[field] != sets.classes[row]:
        _classify(fields, field)


@inlined
def _loss(fields: _Sets, field: int, row: _Sets, x: int) -> float:
    """Return −ln Λ for joining cell x to a field."""
    if fields.classes[field] == row.classes[x]:
        return 0.0
    field_top, cell_top = fields.totals[field, fields.classes[field]], row.totals[x, row.classes[x]]
    loss = np.inf
    for c in range(row.totals.shape[1]):
        loss = min(loss, (field_top - fields.totals[field, c]) + (cell_top - row.totals[x, c]))
    return loss


@inlined
def _root(parents: np.ndarray, field: int) -> int:
    while field >= 0 and parents[field] != field:
        parents[field] = parents[parents[field]]
        field = parents[field]
    return field


@inlined
def _field_at(strip: _Strip, y: int, x: int) -> int:
    return _root(strip.parents, strip.cells[y, x] if 0 <= x < strip.cells.shape[1] else NO_FIELD)


@inlined
def _join_rightwards(strip: _Strip, y: int, row: _Sets, max_loss: float) -> None:
    """Let each homogeneous cell join the first neighbouring field that loses least."""
    for x in range(strip.cells.shape[1]):
        if strip.cells[y, x] == NO_FIELD:
            continue
        chosen, least = _WAITING, max_loss
        for dy, dx in _NEIGHBOURS:
            field = _field_at(strip, y + dy, x + dx)
            if field >= 0:
                loss = _loss(strip.fields, field, row, x)
                if loss < least or loss == 0:
                    chosen, least = field, loss
                if loss == 0:
                    break
        strip.cells[y, x] = chosen
        if chosen >= 0:
            _add(strip.fields, chosen, row, x, 1.0)


@inlined
def _join_leftwards(strip: _Strip, y: int, row: _Sets, max_loss: float, count: int) -> int:
    """Let waiting cells join or start a field, and placed ones move; return the fields' count."""
    fields = strip.fields
    for x in range(strip.cells.shape[1] - 1, -1, -1):
        own, right = strip.cells[y, x], _field_at(strip, y, x + 1)
        if own == NO_FIELD or own == right:  # noqa: SIM109  # Slower with a tuple.
            continue
        loss = _loss(fields, right, row, x) if right >= 0 else np.inf
        admissible = loss < max_loss or loss == 0
        if own >= 0:
            present_loss = row.totals[x, row.classes[x]] - row.totals[x, fields.classes[own]]
            if not (admissible and loss < present_loss):
                continue
            _add(fields, own, row, x, -1.0)
        elif not admissible:
            right, count = count, count + 1
            for c in range(row.totals.shape[1]):
                fields.totals[right, c] = 0
            strip.parents[right], fields.classes[right] = right, row.classes[x]
        strip.cells[y, x] = right
        _add(fields, right, row, x, 1.0)
    return count


@inlined
def _merge_alike(strip: _Strip, y: int) -> None:
    fields = strip.fields
    for x in range(strip.cells.shape[1]):
        own = _field_at(strip, y, x)
        for dy, dx in _NEIGHBOURS:
            other = _field_at(strip, y + dy, x + dx) if own >= 0 else NO_FIELD
            if other >= 0 and own != other and fields.classes[own] == fields.classes[other]:
                _add(fields, other, fields, own, 1.0)
                strip.parents[own] = own = other


@inlined
def _sum_cells(planes: np.ndarray, top: int, width: int, sums: np.ndarray) -> None:
    for c in range(len(planes)):
        for x in range(len(sums)):
            total = 0.0
            for i in range(top, top + width):
                for j in range(x * width, (x + 1) * width):
                    total += planes[c, np.uintp(i), np.uintp(j)]
            sums[x, c] = total


@inlined
def _pixel_decision(
    planes: np.ndarray, i: int, j: int, intercepts: np.ndarray, limit: float
) -> int:
    best, top, total = 0, -np.inf, 0.0
    for c in range(len(planes)):
        score, total = intercepts[c] - planes[c, i, j] / 2, total + planes[c, i, j]
        best, top = (c, score) if score > top else (best, top)
    if not total < np.inf:
        return NO_DATA
    return REJECTED if planes[best, i, j] > limit else best


@kernel
def grow_fields(
    planes: np.ndarray,
    intercepts: np.ndarray,
    width: int,
    limits: tuple[float, float, float, float],
    last_row: np.ndarray,
    open_totals: np.ndarray,
    is_first: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Grow the fields through the distances `planes` (classes, rows, columns).

    Return the pixels' codes, the codes of the fields that were open, and the totals of those
    open now. Open field k has the code n_classes + k. `last_row` is brought up to date.
    """
    max_loss, homogeneous_below, cell_limit, pixel_limit = limits
    (n_classes, rows, columns), across = planes.shape, len(last_row)
    down, count = rows // width, len(open_totals)
    room = count + down * across
    fields = _Sets(np.empty((room, n_classes)), np.empty(room, np.int32))
    strip = _Strip(np.empty((down + 1, across), np.int32), np.empty(room, np.int32), fields)
    for x in range(across):
        strip.cells[0, x] = last_row[x]
    for field in range(count):
        strip.parents[field] = field
        for c in range(n_classes):
            fields.totals[field, c] = open_totals[field, c]
        _classify(fields, field)
    row = _Sets(np.empty((across, n_classes)), np.empty(across, np.int32))
    sums, rejected = np.empty((across, n_classes)), np.empty((down, across), np.bool_)
    for y in range(1, down + 1):
        _sum_cells(planes, (y - 1) * width, width, sums)
        for x in range(across):
            for c in range(n_classes):
                row.totals[x, c] = width**2 * intercepts[c] - sums[x, c] / 2
            _classify(row, x)
            # NaN fails this test, so a cell with a no-data pixel joins no field.
            strip.cells[y, x] = (
                _WAITING if sums[x, row.classes[x]] < homogeneous_below else NO_FIELD
            )
        _join_rightwards(strip, y, row, max_loss)
        count = _join_leftwards(strip, y, row, max_loss, count)
        if y > 1 or not is_first:
            _merge_alike(strip, y)
        for x in range(across):
            own = _field_at(strip, y, x)
            rejected[y - 1, x] = own >= 0 and sums[x, fields.classes[own]] > cell_limit
    # From here on, `fields.classes` holds codes.
    still_open, n_open = np.empty((across, n_classes)), 0
    for x in range(across):
        own = _field_at(strip, down, x)
        if own >= 0 and fields.classes[own] < n_classes:
            for c in range(n_classes):
                still_open[n_open, c] = fields.totals[own, c]
            fields.classes[own], n_open = n_classes + n_open, n_open + 1
        last_row[x] = fields.classes[own] - n_classes if own >= 0 else NO_FIELD
    fates = np.empty(len(open_totals), np.int32)
    for field in range(len(fates)):
        fates[field] = fields.classes[_root(strip.parents, field)]
    codes = np.empty((rows, columns), np.int32)
    for i in range(rows):
        y = i // width
        for x in range(-(-columns // width)):
            own = _field_at(strip, y + 1, x) if y < down else NO_FIELD
            for j in range(x * width, min(columns, (x + 1) * width)):
                if own < 0:
                    codes[i, j] = _pixel_decision(planes, i, j, intercepts, pixel_limit)
                else:
                    codes[i, j] = REJECTED if rejected[y, x] else fields.classes[own]
    return codes, fates, still_open[:n_open]
