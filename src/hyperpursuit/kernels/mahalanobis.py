"""Project pixels, measure their Mahalanobis distances, and find their nearest class."""

from functools import cached_property
from typing import Any

import numpy as np

from hyperpursuit.errors import InputError
from hyperpursuit.kernels import pixel_loops
from hyperpursuit.kernels.compiled import read_only
from hyperpursuit.kernels.pixel_loops import BLOCK, MIN_PIXELS, Panels
from hyperpursuit.kernels.threads import for_row_ranges

_FLOAT32_ROUNDING = 2.0**-24


def not_finite() -> InputError:
    return InputError("X holds NaN, infinity or values too large to square. Mask no-data pixels.")


def require_finite(*arrays: np.ndarray) -> None:
    """Refuse input whose results, or whose unused bands, are not finite."""
    if not all(np.isfinite(array).all() for array in arrays):
        raise not_finite()


class Projector:
    """y = A·(x[bands] − centre), summed in `dtype`. Other bands are never read, and may be NaN."""

    def __init__(
        self,
        components: np.ndarray,
        bands: np.ndarray | None = None,
        centre: np.ndarray | None = None,
        dtype: type = np.float64,
    ) -> None:
        self.n_features, width = components.shape
        self._panels = Panels(
            np.arange(width) if bands is None else bands.astype(np.intp),
            np.zeros(width) if centre is None else centre.astype(float),
            np.ones(width),
            *_blocks(components[None], np.zeros((1, self.n_features)), 0, dtype),
        )

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """Return the features, of shape (pixels, features)."""
        return _run(pixel_loops.project, pixels, self._panels, (self.n_features,), np.float64).T

    def in_float32(self, pixels: np.ndarray) -> np.ndarray:
        """Return the features, rounded to take half the room."""
        return _run(pixel_loops.project, pixels, self._panels, (self.n_features,), np.float32).T


class Distances:
    """D = |Wc·(x[bands] − mc)|² for each class c, whose whitener Wc is lower triangular."""

    def __init__(self, bands: np.ndarray, means: np.ndarray, whiteners: np.ndarray) -> None:
        # Centring and scaling keep float32 in its range, and its rounding errors small.
        self._bands, self._centre = bands.astype(np.intp), means.mean(axis=0)
        self._scales = np.sqrt(np.einsum("cij,cij->j", whiteners, whiteners) / len(means))
        self._weights = whiteners / self._scales
        self._offsets = np.einsum("cij,cj->ci", whiteners, self._centre - means)
        self._made: dict[type, Panels] = {}

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """Return D in float64, of shape (pixels, classes)."""
        shape = (len(self._offsets),)
        return _run(pixel_loops.distances, pixels, self._panels(np.float64), shape, np.float64).T

    def in_float32(self, pixels: np.ndarray) -> np.ndarray:
        """Return D to about five digits, in half the time."""
        shape = (len(self._offsets),)
        return _run(pixel_loops.distances, pixels, self._panels(np.float32), shape, np.float32).T

    def nearest(self, pixels: np.ndarray, penalties: np.ndarray, limit: float) -> np.ndarray:
        """Return the class with the least D + penalty, −1 if its D passes `limit`, or UNSURE.

        This works in float32, and answers only where the worst rounding could change nothing.
        """
        # A sum of n rounded products errs by at most (n + 3)·u times the sum of their sizes.
        rounding = (len(self._bands) + 8) * _FLOAT32_ROUNDING
        penalties = penalties - penalties.min()
        terms = np.column_stack(
            [
                penalties,
                rounding * self._weight_norms,
                rounding * np.linalg.norm(self._offsets, axis=1),
                np.full(len(penalties), rounding),
                rounding * (1 + penalties),
            ]
        ).astype(np.float32)
        return _run(
            pixel_loops.nearest, pixels, self._panels(np.float32), (), np.int16, terms, limit
        )

    @cached_property
    def _weight_norms(self) -> np.ndarray:
        return np.sqrt(np.einsum("cij,cij->c", self._weights, self._weights))

    def _panels(self, dtype: type) -> Panels:
        if dtype not in self._made:
            blocks = _blocks(self._weights, self._offsets, -len(self._bands) % BLOCK, dtype)
            self._made[dtype] = Panels(self._bands, self._centre, self._scales, *blocks)
        return self._made[dtype]


class KernelSums:
    """Σ weights[a, c]·(1 − |x − anchors[a]|/32)³² over the anchors a, for each class c."""

    def __init__(self, anchors: np.ndarray, weights: np.ndarray) -> None:
        centre, width = anchors.mean(axis=0), anchors.shape[1]
        # The rows that fill the first block repeat an anchor, with no weight.
        filling = [(-len(anchors) % BLOCK, 0), (0, 0)]
        centred = np.pad(anchors - centre, filling, "edge")[None]
        blocks = _blocks(-2 * centred, np.sum(centred**2, axis=2), 0, np.float32)
        self._panels = Panels(np.arange(width), centre, np.ones(width), *blocks)
        padded = np.pad(weights, filling).astype(np.float32)
        self._weights = padded.reshape(-1, BLOCK, weights.shape[1]).swapaxes(1, 2).copy()

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """Return float32 (pixels, classes + 1): the sums, and then the least |x − anchor|²."""
        shape = (self._weights.shape[1] + 1,)
        return _run(
            pixel_loops.kernel_sums, pixels, self._panels, shape, np.float32, self._weights
        ).T


def _blocks(
    weights: np.ndarray, offsets: np.ndarray, extra_columns: int, dtype: type
) -> tuple[np.ndarray, np.ndarray]:
    count, rows, columns = weights.shape
    extra_rows = -rows % BLOCK
    padded: np.ndarray = np.zeros((count, rows + extra_rows, columns + extra_columns + 1), dtype)
    padded[:, extra_rows:, extra_columns:-1], padded[:, extra_rows:, -1] = weights, offsets
    blocks = padded.reshape(count, -1, BLOCK, padded.shape[2]).swapaxes(2, 3)
    return blocks[:, :, :-1].copy(), blocks[:, :, -1].copy()


def _run(
    kernel: Any, pixels: np.ndarray, panels: Panels, shape: tuple[int, ...], dtype: type, *more: Any
) -> np.ndarray:
    count = len(pixels)
    if pixels.ndim != 2 or pixels.shape[1] <= panels.bands.max():  # The kernels check no index.
        raise InputError(f"Pixels of shape {pixels.shape} lack bands that the model uses.")
    if count < MIN_PIXELS:
        pixels = np.pad(pixels, [(0, MIN_PIXELS - count), (0, 0)])
    if not (pixels.dtype.isnative and pixels.dtype.char in "bBhHiIlLqQfd"):
        pixels = pixels.astype(float)
    pixels = read_only(pixels)
    out: np.ndarray = np.empty((*shape, len(pixels)), dtype)
    cost = panels.weights.size // 2 + 16 * len(panels.bands)
    for_row_ranges(lambda a, b: kernel(pixels, a, b, panels, *more, out), len(pixels), cost)
    return out[..., :count]
