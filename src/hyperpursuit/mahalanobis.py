"""Squared Mahalanobis distances of many pixels to a few classes: the classifier's inner loop."""

import numpy as np
from numba import njit

# Pixels are transposed in tiles that stay in cache, so that the innermost loop runs over
# pixels and vectorises. The whiteners are applied in blocks that stay in registers.
_TILE = 128
_BLOCK = 4


def squared_distances(
    pixels: np.ndarray, bands: np.ndarray, means: np.ndarray, whiteners: np.ndarray
) -> np.ndarray:
    """Return |Wc·(x[bands] − mc)|² for each pixel x and class c. Each Wc is lower triangular."""
    padding = -len(bands) % _BLOCK
    centre = means.mean(axis=0)
    offsets = np.pad(np.einsum("cij,cj->ci", whiteners, centre - means), [(0, 0), (0, padding)])
    padded = np.pad(whiteners, [(0, 0), (0, padding), (0, padding)])
    pixels = np.ascontiguousarray(pixels, dtype=np.float64).view()
    pixels.flags.writeable = False  # One compiled version then serves memory maps too.
    return _tiled_distances(pixels, bands, centre, np.ascontiguousarray(padded), offsets)


@njit(cache=True, nogil=True, fastmath={"contract"})
def _tiled_distances(
    pixels: np.ndarray,
    bands: np.ndarray,
    centre: np.ndarray,
    whiteners: np.ndarray,
    offsets: np.ndarray,
) -> np.ndarray:
    n_classes, width = offsets.shape
    distances = np.empty((len(pixels), n_classes))
    tile = np.zeros((width, _TILE))
    z0, z1, z2, z3 = np.empty(_TILE), np.empty(_TILE), np.empty(_TILE), np.empty(_TILE)
    total = np.empty(_TILE)
    for start in range(0, len(pixels), _TILE):
        count = min(_TILE, len(pixels) - start)
        for p in range(count):
            for j in range(len(bands)):
                tile[j, p] = pixels[start + p, bands[j]] - centre[j]
        for c in range(n_classes):
            w = whiteners[c]
            total[:] = 0
            for i in range(0, width, _BLOCK):
                z0[:], z1[:] = offsets[c, i], offsets[c, i + 1]
                z2[:], z3[:] = offsets[c, i + 2], offsets[c, i + 3]
                for j in range(0, i + _BLOCK, _BLOCK):
                    w0, w1, w2, w3 = (
                        _four(w, i, j),
                        _four(w, i + 1, j),
                        _four(w, i + 2, j),
                        _four(w, i + 3, j),
                    )
                    for p in range(_TILE):
                        x = tile[j, p], tile[j + 1, p], tile[j + 2, p], tile[j + 3, p]
                        z0[p] = _add_products(z0[p], w0, x)
                        z1[p] = _add_products(z1[p], w1, x)
                        z2[p] = _add_products(z2[p], w2, x)
                        z3[p] = _add_products(z3[p], w3, x)
                for p in range(count):
                    z = z0[p], z1[p], z2[p], z3[p]
                    total[p] = _add_products(total[p], z, z)
            for p in range(count):
                distances[start + p, c] = total[p]
    return distances


_Four = tuple[float, float, float, float]


@njit(inline="always")
def _four(matrix: np.ndarray, i: int, j: int) -> _Four:
    return matrix[i, j], matrix[i, j + 1], matrix[i, j + 2], matrix[i, j + 3]


@njit(inline="always")
def _add_products(total: float, a: _Four, b: _Four) -> float:
    return total + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
