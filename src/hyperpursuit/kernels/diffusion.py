"""Smooth an image, and measure distances across it, without crossing its edges.

Both work on float32 planes (rows, columns) and have a bounded reach, so a window with that
margin gives exactly the result of the whole image.
"""

import numpy as np

from hyperpursuit.kernels.compiled import inlined, kernel
from hyperpursuit.kernels.simd import VECTOR_BYTES, aligned_zeros, load, multiply_add, store

# What a pixel keeps at each step of smoothing, beside at most 1 for each of four neighbours.
_OWN_WEIGHT = np.float32(0.25)
# A path may turn back this many times, less one.
_SWEEPS = 3
# So many planes are smoothed together, and share each load of the weights.
_TOGETHER = 4
_LANES, _RUN = VECTOR_BYTES // 4, 32


def squared_steps(guide: np.ndarray) -> np.ndarray:
    """Return (2, rows, columns): the squared difference to the left neighbour, and to the upper.

    `guide` is (features, rows, columns). Steps off the image, or to a NaN pixel, are infinite.
    """
    steps = np.full((2, *guide.shape[1:]), np.inf)
    steps[0, :, 1:] = np.sum(np.diff(guide, axis=2) ** 2, axis=0)
    steps[1, 1:] = np.sum(np.diff(guide, axis=1) ** 2, axis=0)
    steps[np.isnan(steps)] = np.inf
    return steps


def smooth(planes: np.ndarray, contrasts: np.ndarray, steps: int) -> None:
    """In place, average each pixel with its neighbours `steps` times, by weights e^−contrast."""
    if not steps:
        return
    rows, columns = planes.shape[1:]
    # Spare places, of weight 0, part each row from the next and round it up to whole vectors.
    stride = (columns // _LANES + 1) * _LANES
    weights = aligned_zeros(3 * (rows + 1) * stride, np.float32).reshape(3, rows + 1, stride)
    # Tiny weights would only make slow subnormal numbers.
    weights[:2, :rows, :columns] = np.exp(-np.minimum(contrasts, 14)) * (contrasts < 14)
    left, up, scale = weights.reshape(3, -1)
    scale[:-stride] = 1 / (_OWN_WEIGHT + (left + up)[:-stride] + left[1 : 1 - stride] + up[stride:])
    ring = aligned_zeros((3 * steps + 5) * _TOGETHER * stride, np.float32)
    for first in range(0, len(planes), _TOGETHER):
        _smooth(planes[first : first + _TOGETHER], weights, ring, steps)


@kernel
def _smooth(planes: np.ndarray, weights: np.ndarray, ring: np.ndarray, steps: int) -> None:
    """Each step trails the last by a row, so that all the work stays in the cache.

    `ring` has slots for one row of every plane: a slot of zeros, and then three for each step.
    """
    (count, rows, columns), stride = planes.shape, weights.shape[2]
    slot, size = _TOGETHER * stride, weights[0].size
    for front in range(rows + steps):
        for k in range(count if front < rows else 0):
            _copy(planes[k, front], ring[(1 + front % 3) * slot + k * stride :], columns)
        for step in range(max(front - rows, 0), min(steps, front)):
            i, base = front - step - 1, 1 + 3 * step
            own, out = (base + i % 3) * slot, (base + 3 + i % 3) * slot
            above = (base + (i - 1) % 3) * slot if i else 0
            below = (base + (i + 1) % 3) * slot if i + 1 < rows else 0
            for column in range(0, stride, _LANES):
                p = i * stride + column
                left, right = load(weights, p), load(weights, p + 1)
                up, down = load(weights, size + p), load(weights, size + p + stride)
                scale = load(weights, 2 * size + p)
                for k in range(count):
                    j = k * stride + column
                    total = load(ring, own + j) * _OWN_WEIGHT
                    total = multiply_add(left, load(ring, own + j - 1), total)
                    total = multiply_add(right, load(ring, own + j + 1), total)
                    total = multiply_add(up, load(ring, above + j), total)
                    total = multiply_add(down, load(ring, below + j), total)
                    store(ring, out + j, total * scale)
        last = (1 + 3 * steps + (front - steps) % 3) * slot
        for k in range(count if front >= steps else 0):
            _copy(ring[last + k * stride :], planes[k, front - steps], columns)


@inlined
def _copy(source: np.ndarray, target: np.ndarray, count: int) -> None:
    for j in range(count):
        target[np.uintp(j)] = source[np.uintp(j)]


@kernel
def spread(distances: np.ndarray, costs: np.ndarray, tolls: np.ndarray) -> None:
    """In place, lower each distance to the cheapest way there from any other pixel's.

    A step has its cost, laid out as in `squared_steps`, plus the toll of the pixel it enters.
    """
    rows, columns = distances.shape
    for sweep in range(2 * _SWEEPS):
        back = sweep % 2
        for step in range(rows):
            i = rows - 1 - step if back else step
            row, toll, across = distances[i], tolls[i], costs[0, i]
            if step > 0:
                last, along = distances[i - 1 + 2 * back], costs[1, i + back]
                for j in range(columns):
                    row[j] = min(row[j], last[j] + (along[j] + toll[j]))
            for done in range(1, columns, _RUN):
                count = min(_RUN, columns - done)
                first = columns - done - count if back else done
                _along_run(row, across, toll, first, count, back)


@inlined
def _along_run(
    row: np.ndarray, across: np.ndarray, toll: np.ndarray, first: int, count: int, back: int
) -> None:
    """Each step along a row waits for the last, so a test in vectors first asks if any pays."""
    pays = False
    for k in range(count):
        j = np.uintp(first + k)
        cost = across[np.uintp(first + k + back)] + toll[j]
        pays |= row[np.uintp(first + k - 1 + 2 * back)] + cost < row[j]
    if pays:
        best = row[first + count if back else first - 1]
        for k in range(count):
            j = np.uintp(first + count - 1 - k if back else first + k)
            row[j] = best = min(row[j], best + (across[j + np.uintp(back)] + toll[j]))
