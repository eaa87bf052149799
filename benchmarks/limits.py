"""Prediction beside the most arithmetic and memory traffic that one thread can do here."""

from functools import partial

import numpy as np
from inputs import pines
from numba import njit
from threadpoolctl import threadpool_limits
from timing import best_times

from hyperpursuit import GaussianClassifier
from hyperpursuit.kernels.simd import VECTOR_BYTES, filled, load, multiply_add, store

_STEPS, _SUMS, _LANES = 10**7, 6, VECTOR_BYTES // 4


@njit
def _spin(values):
    """Do nothing but independent float32 multiply-adds in registers."""
    x = load(values, 0)
    a, b, c = filled(values, 1), filled(values, 2), filled(values, 3)
    d, e, f = filled(values, 4), filled(values, 5), filled(values, 6)
    for _ in range(_STEPS):
        a, b, c = multiply_add(x, x, a), multiply_add(x, x, b), multiply_add(x, x, c)
        d, e, f = multiply_add(x, x, d), multiply_add(x, x, e), multiply_add(x, x, f)
    store(values, _LANES, a + b + c + d + e + f)


def rows():
    large = np.ones(2**26)
    with threadpool_limits(1):
        spin, scan = best_times(partial(_spin, np.ones(2 * _LANES, np.float32)), large.max)
    arithmetic, traffic = _STEPS * _SUMS * _LANES / spin / 1e9, large.nbytes / scan / 1e9
    for count, bands in [(2_000_000, 3), (500_000, 22), (100_000, 200)]:
        X, y, pixels = pines(count, bands)
        with threadpool_limits(1):
            (seconds,) = best_times(partial(GaussianClassifier().fit(X, y).predict, pixels))
        # A triangular matrix and a sum of squares, for each of the 8 classes.
        needed = count * 8 * bands * (bands + 3) / 2
        yield {
            "Pixels × features": f"{count:,} × {bands}",
            "G multiply-adds/s": needed / seconds / 1e9,
            "Arithmetic limit": arithmetic,
            "% of arithmetic": 100 * needed / seconds / 1e9 / arithmetic,
            "GB/s read": pixels.nbytes / seconds / 1e9,
            "Memory limit": traffic,
            "% of memory": 100 * pixels.nbytes / seconds / 1e9 / traffic,
        }
