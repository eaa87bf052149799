"""The features of `auto`: minimum noise fraction (MNF), split into brightness and shape."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from hyperpursuit.auto.bad_values import (
    MANY_BANDS,
    BadValues,
    fit_bad_values,
    precision_of,
    regular_covariance,
)
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.matrices import unit_rows
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.core.statistics import shrink_to_diagonal
from hyperpursuit.kernels.diffusion import squared_steps
from hyperpursuit.kernels.mahalanobis import Projector

_MNF_FEATURES = 32
# Neighbours' differences hold signal too where the scene is fine-grained. A band's own noise,
# which the other bands cannot predict, does not, so it counts this many times more.
_SENSOR_WEIGHT = 3
# A large scene is known by patches that would fill a square of this side, and by some at labels.
_SAMPLE_SIDE, _LABEL_PATCHES = 192, 16
# Statistics that need no neighbours come from about this many of their pixels.
_SAMPLE_PIXELS = 5000
# The patches hold at most about this many values.
_SAMPLE_VALUES = 18 * 10**6
# Edges are read from the leading features, evened out so that brightness does not rule.
_EDGE_FEATURES, _EVENING = 6, 0.25
# A lone band parts two classes by this many standard deviations, and not by chance.
_LONE_GAP, _LONE_CHANCE, _MOST_LONE = 4.0, 1e-3, 4
# Added to the brightness, whose usual value is 1, so that black pixels have a shape.
_DARK = 0.02
# Nearly all of a spectrum's length lies along so many axes.
_BRIGHTNESS_AXES = 6
_FARTHEST = 1e8


@dataclass(frozen=True)
class Polar:
    """Turns linear features into: the first `n_lone`, log brightness, and the rest over brightness.

    Shade, slope and mixing with water change a spectrum's size far more than its shape. `rebuild`
    maps the features and a 1 to the spectrum, along the scene's principal axes.
    `origin` is the features of a black pixel, and `unit` the noise of the log brightness.
    """

    n_lone: int
    rebuild: np.ndarray
    origin: np.ndarray
    unit: float

    @cached_property
    def _spectrum(self) -> Projector:
        return Projector(self.rebuild[:_BRIGHTNESS_AXES, :-1], dtype=np.float32)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Take (pixels, features); return float32, with one feature more."""
        lone, offset = self.n_lone, self.rebuild[:_BRIGHTNESS_AXES, -1:].astype(np.float32)
        spectrum = self._spectrum.in_float32(features).T + offset
        brightness = np.sqrt(sum(row * row for row in spectrum)) + np.float32(_DARK)
        out = np.empty((features.shape[1] + 1, len(features)), np.float32)
        out[:lone], out[lone] = features.T[:lone], np.log(brightness) / np.float32(self.unit)
        shape = out[lone + 1 :]
        np.multiply(self.origin[lone:, None].astype(np.float32), brightness - 1, out=shape)
        shape += features.T[lone:]
        shape /= brightness
        return out.T


class Features(NamedTuple):
    """The linear features are `components`·(x[`bands`] − `centre`), once bad values are mended.

    `edge_weights` give the median pair of neighbours the contrast 1. `patches` are planes of
    linear features from all over the scene, and `sample` some of their pixels.
    """

    bands: np.ndarray
    bad_values: BadValues
    centre: np.ndarray
    components: np.ndarray
    lone_bands: np.ndarray
    polar: Polar
    edge_weights: np.ndarray
    patches: list[np.ndarray]
    sample: np.ndarray

    def read(self, scene: Scene, window: Window) -> np.ndarray:
        return read_features(
            scene, window, self.bands, self.centre, self.components, self.bad_values
        )


def fit_features(scene: Scene, training: Labels) -> Features:
    """Learn the features from a sample of the scene. The labels only add lone bands."""
    patches = _patches(scene, training)
    count = min(_SAMPLE_PIXELS, _SAMPLE_VALUES // 8 // len(training.bands))
    some = training.subset(evenly(training.class_index, count // len(training.counts) + 9))
    step = 1 + sum(patch[..., 0].size for patch in patches) // count // 2 * 2
    thinned = [patch.reshape(-1, patch.shape[2])[::step] for patch in patches]
    bad_values = fit_bad_values(_with_data(np.vstack([*thinned, some.spectra])), some)
    for spectra in (*(patch.reshape(-1, patch.shape[2]) for patch in patches), some.spectra):
        bad_values.mend(spectra)
    sample, centre = _with_data(np.vstack([*thinned, some.spectra])), some.spectra.mean(axis=0)

    total = regular_covariance([*map(_with_data, patches), some.spectra])
    precision = precision_of(total)
    bands, lone = lone_bands(some, precision)
    mnf, variances = mnf_components(patches, total, precision, _MNF_FEATURES)
    components = np.vstack([lone, mnf])
    project = Projector(components, centre=centre)
    planes = [project(p.reshape(-1, len(centre))).T.reshape(-1, *p.shape[:2]) for p in patches]
    features = project(sample)
    polar = _fit_polar(len(lone), sample, features, -components @ centre, planes)
    weights = np.append(np.ones(len(lone)), variances[:_EDGE_FEATURES] ** -_EVENING)
    weights /= _median_step(planes, lambda p: p[: len(weights)] * weights[:, None, None])
    unlabelled = features[: -len(some)] if len(features) > 2 * len(some) else features
    return Features(
        training.bands, bad_values, centre, components, bands, polar, weights, planes, unlabelled
    )


def read_features(
    scene: Scene,
    window: Window,
    bands: np.ndarray,
    centre: np.ndarray,
    components: np.ndarray,
    bad_values: BadValues,
) -> np.ndarray:
    """Return float32 planes of the linear features of mended pixels, NaN where there is no data."""
    whole, used = (Projector(components, some, centre, np.float32) for some in (bands, None))

    def project(pixels: np.ndarray) -> np.ndarray:
        features, (faulty, mended) = whole.in_float32(pixels), bad_values.mended(pixels, bands)
        features[faulty] = used.in_float32(mended)
        # Beyond this a pixel is rejected anyway, and its squares would overflow.
        return np.clip(features, -_FARTHEST, _FARTHEST, out=features)

    return scene.reduced(window, bands, project)


def _patches(scene: Scene, training: Labels) -> list[np.ndarray]:
    windows = scene.sample_windows(_SAMPLE_SIDE)
    if len(windows) > 1:
        some = evenly(np.zeros_like(training.rows), _LABEL_PATCHES)
        places = zip(training.rows[some].tolist(), training.columns[some].tolist(), strict=True)
        windows += [Window(i, i + 1, j, j + 1).grown(8, scene.whole) for i, j in places]
    # Wide spectra get fewer pixels, so that the memory stays the same.
    step = -(-sum(prod(window.shape) for window in windows) * len(training.bands) // _SAMPLE_VALUES)
    if step > 1:
        windows = (windows if len(windows) > 1 else scene.whole.cut(24, 24))[:: step | 1]
    patches = [scene.values(window, training.bands) for window in windows]
    if len(training.bands) >= MANY_BANDS:
        for patch in patches:  # Many scenes have a border of zeros that they do not declare.
            patch[~patch.any(axis=2)] = np.nan
    return patches


def mnf_components(
    patches: Sequence[np.ndarray], total: np.ndarray, precision: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return `count` features as rows, in units of the noise, and their variances.

    `patches` are (rows, columns, bands), NaN where there is no data. `total` is the spectra's
    covariance, and `precision` its inverse.
    """
    # Every other pair of neighbours is plenty.
    local, pairs = np.zeros_like(total), 0
    for patch in patches:
        for steps in map(_with_data, (np.diff(patch[::2], axis=1), np.diff(patch[:, ::2], axis=0))):
            local += steps.T @ steps
            pairs += len(steps)
    local = shrink_to_diagonal(local / max(2 * pairs, 1), 0 if pairs > 2 * len(total) else 0.5)
    noise = local + np.diag(_SENSOR_WEIGHT / np.diag(precision))
    leading = [max(len(total) - count, 0), len(total) - 1]
    variances, vectors = linalg.eigh(total, noise, subset_by_index=leading)
    rows = vectors.T[::-1]
    return unit_rows(rows) * np.linalg.norm(rows, axis=1, keepdims=True), variances[::-1]


def lone_bands(training: Labels, precision: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the bands that tell classes apart by what no other predicts, and a feature for each.

    MNF takes just that for noise, and would drop a stacked height or a narrow absorption. The
    feature is the unpredicted part of the band, in standard deviations within a class.
    """
    index, counts = training.class_index, training.counts
    residuals = (training.spectra - training.spectra.mean(axis=0)) @ precision
    means = np.array([residuals[index == c].mean(axis=0) for c in range(len(counts))])
    degrees = len(counts) - 1, len(index) - len(counts)
    within = np.sum((residuals - means[index]) ** 2, axis=0) / degrees[1]
    # The floor stands in for the noise of a band that has none.
    within = np.maximum(within, 1e-3 * np.diag(precision))
    chances = special.fdtrc(*degrees, counts @ means**2 / degrees[0] / within)
    gaps = np.ptp(means, axis=0) / np.sqrt(within)
    lone = (gaps > _LONE_GAP) & (chances * len(gaps) < _LONE_CHANCE) & (len(gaps) >= MANY_BANDS)
    best = np.argsort(-gaps * lone)[: min(lone.sum(), _MOST_LONE)]
    return best, precision[best] / np.sqrt(within[best, None])


def _fit_polar(
    n_lone: int,
    spectra: np.ndarray,
    features: np.ndarray,
    origin: np.ndarray,
    planes: Sequence[np.ndarray],
) -> Polar:
    scaled = spectra / np.sqrt(np.mean(spectra**2, axis=0) * spectra.shape[1] + 1e-300)
    design = np.column_stack([features[:, n_lone:], np.ones(len(features))])
    basis, triangle = linalg.qr(design, mode="economic")
    fitted = linalg.lstsq(triangle, basis.T @ scaled, cond=1e-9)[0]
    axes = np.linalg.svd(triangle @ fitted, full_matrices=False)[2]
    rebuild = axes @ fitted.T
    polar = Polar(n_lone, np.pad(rebuild, [(0, 0), (n_lone, 0)]), origin, 1.0)

    def log_brightness(patch: np.ndarray) -> np.ndarray:
        return polar(patch.reshape(len(patch), -1).T)[:, n_lone].reshape(1, *patch.shape[1:])

    return replace(polar, unit=_median_step(planes, log_brightness) * 1.5)


def _median_step(planes: Sequence[np.ndarray], guide: Callable[[np.ndarray], np.ndarray]) -> float:
    steps = np.concatenate([squared_steps(guide(patch)).ravel() for patch in planes])
    steps = steps[(steps > 0) & (steps < np.inf)]
    return float(np.sqrt(np.median(steps))) if len(steps) else 1.0


def _with_data(spectra: np.ndarray) -> np.ndarray:
    rows = spectra.reshape(-1, spectra.shape[-1])
    known = ~np.isnan(rows[:, 0])
    return rows if known.all() else rows[known]
