"""Mend the odd saturated or dead value, which would otherwise swamp its pixel's features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg

from hyperpursuit.core.labels import Labels
from hyperpursuit.kernels.bad_values import count_suspects, impute
from hyperpursuit.kernels.compiled import read_only

# With fewer bands than this, another cover can differ in one band alone, and so pass for a fault.
MANY_BANDS = 10
# A value is suspect this many spans beyond the middle 96% of its band: of many bands, and of few.
_MARGIN, _WIDE_MARGIN, _TAIL = 0.5, 3.0, 0.02
# But not within this many median deviations of a class's median.
_CLASS_DEVIATIONS = 10
# A suspect is wrong if the other bands put it this many standard deviations away.
_BOUND = 8.0
# A pixel with suspects in more than one band of so many is unusual, not faulty.
_BANDS_A_FAULT = 25
# Keeps bands that were interpolated from others, and so have no noise of their own, regular.
_FLOOR = 1e-7


class BadValues(NamedTuple):
    """A suspect is at most, at least or exactly one of the three `limits` of its band."""

    limits: np.ndarray
    mean: np.ndarray
    precision: np.ndarray

    def mended(self, pixels: np.ndarray, bands: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return which pixels may have a fault, and their values in `bands` without it."""
        counts = _counts(pixels, bands, self.limits)
        faulty = np.flatnonzero((counts > 0) & (counts <= 1 + len(bands) // _BANDS_A_FAULT))
        spectra = np.ascontiguousarray(pixels[faulty][:, bands], float)
        impute(spectra, *self, _BOUND)
        return faulty, spectra

    def mend(self, spectra: np.ndarray) -> None:
        """In place, mend spectra that hold only the bands in use."""
        faulty, mended = self.mended(spectra, np.arange(spectra.shape[1]))
        spectra[faulty] = mended


def fit_bad_values(sample: np.ndarray, training: Labels) -> BadValues:
    """Learn what is usual from a sample of the scene's spectra, which may have faults itself."""
    many = sample.shape[1] >= MANY_BANDS
    low, high = np.quantile(sample, [_TAIL, 1 - _TAIL], axis=0)
    # A band that is nearly constant has no usual span.
    margin = np.where(high > low, (_MARGIN if many else _WIDE_MARGIN) * (high - low), np.inf)
    low, high, ceiling = low - margin, high + margin, sample.max(axis=0)
    for index in range(len(training.counts)):
        own = training.spectra[training.class_index == index]
        # An order statistic, as the mean of two values is no proof against a fault in one.
        middle = np.quantile(own, 0.5, axis=0, method="lower")
        spread = _CLASS_DEVIATIONS * np.quantile(abs(own - middle), 0.5, axis=0, method="lower")
        low, high = np.minimum(low, middle - spread), np.maximum(high, middle + spread)
        ceiling[middle >= ceiling] = np.inf
    at_ceiling, at_zero = np.sum(sample == ceiling, axis=0), np.sum(sample == 0, axis=0)
    rare = _TAIL * len(sample)
    saturated = many & (at_ceiling < rare)
    limits = np.array(
        [
            np.nextafter(low, -np.inf),
            np.minimum(np.nextafter(high, np.inf), np.where(saturated, ceiling, np.inf)),
            np.where(many & (at_zero < rare), 0, -np.inf),
        ]
    )
    clean = sample[_counts(sample, np.arange(sample.shape[1]), limits) == 0]
    if len(clean) < min(len(sample) / 2, 3 * sample.shape[1]) or not np.ptp(clean, axis=0).all():
        clean = np.clip(sample, low, high)
    return BadValues(limits, clean.mean(axis=0), precision_of(regular_covariance([clean])))


def regular_covariance(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Return the covariance of all the parts' spectra, with enough on its diagonal to invert it."""
    count = sum(map(len, parts))
    mean = sum(part.sum(axis=0) for part in parts) / count
    total = np.zeros((parts[0].shape[1],) * 2)
    for rows in (part - mean for part in parts):
        total += rows.T @ rows
    total /= count - 1
    variances = np.where(np.diag(total) > 0, np.diag(total), 1)
    return total + np.diag(variances) * (_FLOOR if count > 2 * len(total) else 0.01)


def precision_of(covariance: np.ndarray) -> np.ndarray:
    """Return the inverse, whatever the bands' units."""
    scales = np.outer(*[np.sqrt(np.diag(covariance))] * 2)
    return np.ascontiguousarray(linalg.inv(covariance / scales) / scales)


def _counts(pixels: np.ndarray, bands: np.ndarray, limits: np.ndarray) -> np.ndarray:
    compiled = pixels.dtype.char in "bBhHiIlLqQfd"
    widened = np.full((3, pixels.shape[1]), np.nan)
    widened[:, bands] = limits
    if pixels.dtype.kind in "iu" and pixels.itemsize <= 2:  # Exact in float32, and twice as fast.
        widened = np.array([np.floor(widened[0]), np.ceil(widened[1]), widened[2]], np.float32)
    return count_suspects(read_only(pixels if compiled else pixels.astype(float)), widened)
