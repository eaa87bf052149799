"""Smooth an image, and measure distances across it, without crossing its edges.

Both work on float32 planes (rows, columns) and have a bounded reach, so a window with that
margin gives exactly the result of the whole image.
"""

import numpy as np

from hyperpursuit.kernels.compiled import kernel

# What a pixel keeps at each step of smoothing, beside at most 1 for each of four neighbours.
_OWN_WEIGHT = np.float32(0.25)
# A path may turn back this many times, less one.
_SWEEPS = 3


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
    if steps:
        # Tiny weights would only make slow subnormal numbers.
        weights = np.where(contrasts < 14, np.exp(-np.minimum(contrasts, 14)), 0)
        flat = np.pad(weights, [(0, 0), (0, 1), (0, 0)]).astype(np.float32).reshape(2, -1)
        _smooth(planes.reshape(len(planes), -1), flat[0], flat[1], planes.shape[2], steps)


@kernel
def _smooth(planes: np.ndarray, left: np.ndarray, up: np.ndarray, width: int, steps: int) -> None:
    size = planes.shape[1]
    right, down, scale = left[1:], up[width:], np.empty(size, np.float32)
    for p in range(size):
        scale[p] = np.float32(1) / (_OWN_WEIGHT + left[p] + right[p] + up[p] + down[p])
    old, new = np.zeros(size + 2 * width, np.float32), np.zeros(size + 2 * width, np.float32)
    for plane in planes:
        for p in range(size):
            old[width + p] = plane[p]
        for _ in range(steps):
            own, out, below = old[width:], new[width:], old[2 * width :]
            before, after = old[width - 1 :], old[width + 1 :]
            for p in range(size):
                across = left[p] * before[p] + right[p] * after[p]
                along = up[p] * old[p] + down[p] * below[p]
                out[p] = (_OWN_WEIGHT * own[p] + across + along) * scale[p]
            old, new = new, old
        for p in range(size):
            plane[p] = old[width + p]


@kernel
def spread(distances: np.ndarray, costs: np.ndarray, tolls: np.ndarray) -> None:
    """In place, lower each distance to the cheapest way there from any other pixel's.

    A step has its cost, laid out as in `squared_steps`, plus the toll of the pixel it enters.
    """
    rows, columns = distances.shape
    for sweep in range(2 * _SWEEPS):
        downwards = sweep % 2 == 0
        for step in range(rows):
            i = step if downwards else rows - 1 - step
            row, toll, across = distances[i], tolls[i], costs[0, i]
            if step > 0:
                last = distances[i - 1 if downwards else i + 1]
                along = costs[1, i if downwards else i + 1]
                for j in range(columns):
                    row[j] = min(row[j], last[j] + (along[j] + toll[j]))
            best = row[0] if downwards else row[columns - 1]
            for k in range(1, columns):
                column = np.uintp(k if downwards else columns - 1 - k)
                cost = across[column if downwards else column + np.uintp(1)] + toll[column]
                row[column] = best = min(row[column], best + cost)
