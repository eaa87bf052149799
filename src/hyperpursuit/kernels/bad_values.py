"""Find single values that a detector got wrong, and put in what the other bands predict."""

import numpy as np

from hyperpursuit.kernels.compiled import kernel

_SWEEPS = 30


@kernel
def count_suspects(pixels: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """Count each pixel's values that are ≤ limits[0], ≥ limits[1] or equal to limits[2]."""
    counts, low, high, marker = np.zeros(len(pixels), np.int32), limits[0], limits[1], limits[2]
    if pixels.strides[1] < pixels.strides[0]:  # The inner loop follows the memory.
        for p in range(len(pixels)):
            row, count = pixels[p], 0
            for j in range(len(row)):
                count += (row[j] <= low[j]) | (row[j] >= high[j]) | (row[j] == marker[j])
            counts[p] = count
    else:
        for j in range(pixels.shape[1]):
            column, a, b, c = pixels[:, j], low[j], high[j], marker[j]
            for p in range(len(column)):
                counts[p] += (column[p] <= a) | (column[p] >= b) | (column[p] == c)
    return counts


@kernel
def impute(
    spectra: np.ndarray, limits: np.ndarray, mean: np.ndarray, precision: np.ndarray, bound: float
) -> None:
    """In place, give a suspect its conditional mean, if that is over `bound` deviations away."""
    suspects, pulls = np.empty(len(mean), np.intp), np.empty(len(mean))
    shifts = np.empty(len(mean))
    for x in spectra:
        count = 0
        for j in range(len(x)):
            if x[j] <= limits[0, j] or x[j] >= limits[1, j] or x[j] == limits[2, j]:
                suspects[count], pulls[count], shifts[count] = j, 0.0, 0.0
                for k in range(len(x)):
                    pulls[count] += precision[j, k] * (x[k] - mean[k])
                count += 1
        for _ in range(_SWEEPS if count > 1 else 1):  # Gauss–Seidel.
            for a in range(count):
                row, left = precision[suspects[a]], pulls[a]
                for b in range(count):
                    left += row[suspects[b]] * shifts[b]
                shifts[a] -= left / row[suspects[a]]
        for a in range(count):
            if shifts[a] ** 2 * precision[suspects[a], suspects[a]] > bound**2:
                x[suspects[a]] += shifts[a]
