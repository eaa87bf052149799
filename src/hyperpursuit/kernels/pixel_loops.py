"""The inner loops over pixels: projections, squared distances and the nearest class.

Pixels are transposed into tiles, one pixel a lane of a vector. Six rows of a matrix are applied
at a time, so that their sums stay in registers. Each lane is worked out alone and in one order,
so a pixel's result does not depend on its block, its thread or the array's layout.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from hyperpursuit.kernels.compiled import inlined, kernel
from hyperpursuit.kernels.constants import NO_DATA, REJECTED
from hyperpursuit.kernels.simd import (
    VECTOR_BYTES,
    aligned_zeros,
    element,
    filled,
    if_less,
    lanes_of,
    load,
    load_column,
    multiply_add,
    prefetch,
    square_root,
    store,
)

BLOCK = 6
# The kernels need at least this many pixels: a last, partial tile overlaps the one before it.
MIN_PIXELS = VECTOR_BYTES // 4
UNSURE = -3
_TILES = 512 // VECTOR_BYTES
_LINE_BYTES = 64


class Panels(NamedTuple):
    """Maps z = W·x̃ + o of x̃ = (x[bands] − centre)·scales, with the rows of W in blocks."""

    bands: np.ndarray
    centre: np.ndarray
    scales: np.ndarray
    weights: np.ndarray  # (maps, blocks, columns, BLOCK), padded with zeros in front
    offsets: np.ndarray  # (maps, blocks, BLOCK)


@inlined
def _pack(pixels: np.ndarray, first: int, panels: Panels, tiles: np.ndarray, t: int) -> None:
    bands, lanes = panels.bands, lanes_of(tiles)
    at = ((t + 1) * tiles.shape[1] - len(bands)) * lanes
    for j in range(len(bands)):
        values = load_column(pixels, first, bands[np.uintp(j)], tiles)
        store(tiles, at + j * lanes, (values - panels.centre[j]) * panels.scales[j])


@inlined
def _fetch(pixels: np.ndarray, rows: range, bands: np.ndarray) -> None:
    """Ask for pixels ahead of their turn, so that memory is read while the sums are worked."""
    for row in rows:
        for j in range(0, len(bands), _LINE_BYTES // pixels.itemsize):
            prefetch(pixels, row, bands[np.uintp(j)])


@inlined
def _add_column(z: Any, w: np.ndarray, at: int, x: Any, first: int) -> Any:
    """Add a column of a block times x to the block's sums, from row `first` on."""
    return (
        multiply_add(x, element(w, at * BLOCK), z[0]) if first <= 0 else z[0],
        multiply_add(x, element(w, at * BLOCK + 1), z[1]) if first <= 1 else z[1],
        multiply_add(x, element(w, at * BLOCK + 2), z[2]) if first <= 2 else z[2],
        multiply_add(x, element(w, at * BLOCK + 3), z[3]) if first <= 3 else z[3],
        multiply_add(x, element(w, at * BLOCK + 4), z[4]) if first <= 4 else z[4],
        multiply_add(x, element(w, at * BLOCK + 5), z[5]),
    )


@inlined
def _block_sums(panels: Panels, block: int, tiles: np.ndarray, t: int, stop: int) -> Any:
    """Return the six values of a block, counted over all maps, from the columns before `stop`."""
    o, at, width, lanes = panels.offsets, block * BLOCK, tiles.shape[1], lanes_of(tiles)
    z = (
        filled(tiles, element(o, at)), filled(tiles, element(o, at + 1)),
        filled(tiles, element(o, at + 2)), filled(tiles, element(o, at + 3)),
        filled(tiles, element(o, at + 4)), filled(tiles, element(o, at + 5)),
    )  # fmt: skip
    for j in range(width - len(panels.bands), stop):
        x = load(tiles, (t * width + j) * lanes)
        z = _add_column(z, panels.weights, block * width + j, x, 0)
    return z


@inlined
def _squared_length(panels: Panels, c: int, tiles: np.ndarray, t: int) -> Any:
    """Return |z|² for a lower triangular map."""
    total, w, width, lanes = filled(tiles, 0), panels.weights, tiles.shape[1], lanes_of(tiles)
    for b in range(w.shape[1]):
        block, j = c * w.shape[1] + b, b * BLOCK
        z = _block_sums(panels, block, tiles, t, j + 1)
        column, at = block * width + j, (t * width + j) * lanes
        z = _add_column(z, w, column + 1, load(tiles, at + lanes), 1)
        z = _add_column(z, w, column + 2, load(tiles, at + 2 * lanes), 2)
        z = _add_column(z, w, column + 3, load(tiles, at + 3 * lanes), 3)
        z = _add_column(z, w, column + 4, load(tiles, at + 4 * lanes), 4)
        z = _add_column(z, w, column + 5, load(tiles, at + 5 * lanes), 5)
        total = multiply_add(z[0], z[0], multiply_add(z[1], z[1], total))
        total = multiply_add(z[2], z[2], multiply_add(z[3], z[3], total))
        total = multiply_add(z[4], z[4], multiply_add(z[5], z[5], total))
    return total


@njit(inline="always")
def _new_tiles(panels: Panels) -> np.ndarray:
    width, lanes = panels.weights.shape[2], VECTOR_BYTES // panels.weights.itemsize
    return aligned_zeros(_TILES * width * lanes, panels.weights.dtype).reshape(_TILES, width, lanes)


@kernel
def project(pixels: np.ndarray, start: int, stop: int, panels: Panels, out: np.ndarray) -> None:
    """Set out[:, start:stop] to the last len(out) values of one map."""
    tiles = _new_tiles(panels)
    width, lanes, n_blocks = tiles.shape[1], lanes_of(tiles), panels.weights.shape[1]
    for p in range(start, stop, lanes):
        first = min(p, stop - lanes)
        _pack(pixels, first, panels, tiles, 0)
        for b in range(n_blocks):
            row = len(out) - (n_blocks - b) * BLOCK
            for z in _block_sums(panels, b, tiles, 0, width):
                if row >= 0:
                    store(out, row * out.shape[1] + first, z)
                row += 1


@kernel
def distances(pixels: np.ndarray, start: int, stop: int, panels: Panels, out: np.ndarray) -> None:
    """Set out[c, start:stop] to |z|² of each triangular map c."""
    tiles = _new_tiles(panels)
    lanes = lanes_of(tiles)
    for p in range(start, stop, _TILES * lanes):
        count = min(_TILES, -((p - stop) // lanes))
        for t in range(count):
            _pack(pixels, min(p + t * lanes, stop - lanes), panels, tiles, t)
        for c in range(len(out)):
            for t in range(count):
                first = min(p + t * lanes, stop - lanes)
                store(out, c * out.shape[1] + first, _squared_length(panels, c, tiles, t))


@inlined
def _exponential(squares: Any) -> Any:
    """Return (1 − r/32)³² of r = √squares: nearly e^−r, and positive definite in 63 dimensions."""
    value = multiply_add(square_root(if_less(squares, 0, 0, squares)), -1 / 32, 1)
    value = if_less(value, 0.5, 0, value)  # The powers would be slow subnormal numbers.
    for _ in range(5):
        value = value * value
    return value


@kernel
def kernel_sums(
    pixels: np.ndarray, start: int, stop: int, panels: Panels, weights: np.ndarray, out: np.ndarray
) -> None:
    """Set out[c, start:stop] to Σ weights·e^−|x̃ − a|, where each row of the map is |a|² − 2a·x̃.

    `weights` is (blocks, classes, BLOCK). The last row of `out` gets the least |x̃ − a|².
    """
    tiles = _new_tiles(panels)
    width, lanes = tiles.shape[1], lanes_of(tiles)
    sums = np.empty((len(out), lanes), tiles.dtype)
    for p in range(start, stop, lanes):
        first, size = min(p, stop - lanes), filled(tiles, 0)
        _pack(pixels, first, panels, tiles, 0)
        for j in range(width):
            size = multiply_add(load(tiles, j * lanes), load(tiles, j * lanes), size)
        for c in range(len(out)):
            store(sums, c * lanes, filled(tiles, 0))
        least = filled(tiles, np.inf)
        for b in range(len(weights)):
            z = _block_sums(panels, b, tiles, 0, width)
            for each in z:
                least = if_less(each, least, each, least)
            k0, k1 = _exponential(z[0] + size), _exponential(z[1] + size)
            k2, k3 = _exponential(z[2] + size), _exponential(z[3] + size)
            k4, k5 = _exponential(z[4] + size), _exponential(z[5] + size)
            for c in range(len(out) - 1):
                at, total = (np.uintp(b), np.uintp(c)), load(sums, c * lanes)
                total = multiply_add(k0, weights[(*at, 0)], total)
                total = multiply_add(k1, weights[(*at, 1)], total)
                total = multiply_add(k2, weights[(*at, 2)], total)
                total = multiply_add(k3, weights[(*at, 3)], total)
                total = multiply_add(k4, weights[(*at, 4)], total)
                store(sums, c * lanes, multiply_add(k5, weights[(*at, 5)], total))
        store(sums, (len(out) - 1) * lanes, least + size)
        for c in range(len(out)):
            store(out, c * out.shape[1] + first, load(sums, c * lanes))


@kernel
def nearest(
    pixels: np.ndarray,
    start: int,
    stop: int,
    panels: Panels,
    terms: np.ndarray,
    limit: float,
    out: np.ndarray,
) -> None:
    """Set `out` to the c with the least |z|² + terms[c, 0], or to −1 if that |z|² passes `limit`.

    Rounding moves |z| by at most terms[c, 1]·|x̃| + terms[c, 2] + terms[c, 3]·|z|. A pixel whose
    answer that could change is UNSURE, and so is one that holds NaN or overflows.
    """
    tiles = _new_tiles(panels)
    width, lanes = tiles.shape[1], lanes_of(tiles)
    long_rows = pixels.strides[0] >= _LINE_BYTES and pixels.strides[1] == pixels.itemsize
    found, answers = (
        np.empty((_TILES, len(terms), lanes), tiles.dtype),
        np.empty(lanes, tiles.dtype),
    )
    for p in range(start, stop, _TILES * lanes):
        count = min(_TILES, -((p - stop) // lanes))
        for t in range(count):
            _pack(pixels, min(p + t * lanes, stop - lanes), panels, tiles, t)
        for c in range(len(terms)):
            for t in range(count):
                if long_rows:
                    ahead = p + (_TILES + t) * lanes
                    _fetch(pixels, range(ahead + c, ahead + lanes, len(terms)), panels.bands)
                store(found, (t * len(terms) + c) * lanes, _squared_length(panels, c, tiles, t))
        for t in range(count):
            size = filled(tiles, 0)
            for j in range(width):
                x = load(tiles, (t * width + j) * lanes)
                size = multiply_add(x, x, size)
            store(answers, 0, _sure_winner(found, t, square_root(size), terms, limit))
            first = min(p + t * lanes, stop - lanes)
            for lane in range(lanes):
                out[np.uintp(first + lane)] = answers[lane]


@inlined
def _sure_winner(found: np.ndarray, t: int, size: Any, terms: np.ndarray, limit: float) -> Any:
    # The winner is sure if its highest possible cost is below every other's lowest.
    lowest = runner_up = filled(found, np.inf)
    winner = distance = doubt = cost = spoilt = filled(found, 0)
    for c in range(len(terms)):
        square = load(found, (t * len(terms) + c) * lanes_of(found))
        length = square_root(square)
        error = multiply_add(length, terms[c, 3], multiply_add(size, terms[c, 1], terms[c, 2]))
        error = error * multiply_add(length, 2, error) + terms[c, 4]
        own, spoilt = square + terms[c, 0], spoilt + error
        low = own - error
        runner_up = if_less(low, lowest, lowest, if_less(low, runner_up, low, runner_up))
        winner, cost = if_less(low, lowest, c, winner), if_less(low, lowest, own, cost)
        distance, doubt = if_less(low, lowest, square, distance), if_less(low, lowest, error, doubt)
        lowest = if_less(low, lowest, low, lowest)
    answer = if_less(distance + doubt, limit, winner, if_less(limit, distance - doubt, -1, UNSURE))
    return if_less(spoilt, np.inf, if_less(cost + doubt, runner_up, answer, UNSURE), UNSURE)


@kernel
def winners(scores: np.ndarray, distances: np.ndarray, limit: float) -> np.ndarray:
    """Return each pixel's decision, from planes (classes, pixels) of scores and of D."""
    decisions = np.empty(scores.shape[1], np.int16)
    for p in range(len(decisions)):
        best, top, total = 0, scores[0, p], distances[0, p]
        for c in range(1, len(scores)):
            best, top = (c, scores[c, p]) if scores[c, p] > top else (best, top)
            total += distances[c, p]
        if not total < np.inf:
            decisions[p] = NO_DATA
        else:
            decisions[p] = REJECTED if distances[best, p] > limit else best
    return decisions
