"""What a model remembers of its scene, to tell whether another is of the same kind."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.bands import band_ranges
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError

# Reflectance comes as 0–1, 0–100 or 0–10,000. Real scenes differ in brightness far less.
_GROSS = 5
# The pixels of a sample, and its values. A large scene is sampled in 4 × 4 cells of this side, as
# every block that is touched must be decoded.
_SAMPLE_PIXELS, _SAMPLE_VALUES, _CELL = 3000, 2 * 10**6, 256


class SceneMetadata(NamedTuple):
    """`brightness` is the range of the pixels' mean absolute values, less its outer percents.

    Model format 1 has no `band_names`, `scales` or `offsets`.
    """

    n_bands: int
    wavelengths: Sequence[float] | None
    brightness: Sequence[float]
    band_names: Sequence[str] | None = None
    scales: Sequence[float] | None = None
    offsets: Sequence[float] | None = None


def metadata_of(scene: Scene, spectra: np.ndarray) -> SceneMetadata:
    brightness = brightness_of(spectra)
    wavelengths = None if scene.wavelengths is None else scene.wavelengths.tolist()
    return SceneMetadata(
        scene.shape[2], wavelengths, np.percentile(brightness, [1, 99]).tolist(), scene.band_names,
        *(values.tolist() for values in scene.scaling),
    )  # fmt: skip


def require_match(
    metadata: SceneMetadata, bands: np.ndarray, scene: Scene, sample: np.ndarray
) -> None:
    """Refuse a scene that a model of these `bands` would map wrongly."""
    unusable = np.isin(bands, scene.bad_bands)
    # Saturation or chance can flatten a band in a few pixels, so a small sample proves nothing.
    spreads = np.fmax.reduce(sample) - np.fmin.reduce(sample)
    if (spreads > 0).any():
        unusable |= np.isnan(spreads) | (
            (spreads == 0) & (len(np.unique(brightness_of(sample))) > 100)
        )
    if unusable.any():
        raise InputError(
            f"The model uses band {bands[unusable][0] + 1}, which is flagged bad, constant or "
            f"nodata in {scene.name}. Train again with "
            f'`drop_bands="{band_ranges(bands[unusable])}"`.'
        )
    require_same_scale(metadata, scene, sample, "the model's scene")


def require_same_scale(
    metadata: SceneMetadata, scene: Scene, sample: np.ndarray, other: str
) -> None:
    low, high = metadata.brightness
    found = brightness_of(sample)
    if len(found) and not low / _GROSS <= np.median(found) <= high * _GROSS:
        raise InputError(
            f"The values of {scene.name} are on another scale: about {np.median(found):.3g}, "
            f"where {other} has {low:.3g} to {high:.3g}. Convert its units, or train on it alone."
        )


def sample_of(scene: Scene) -> np.ndarray:
    """Return evenly spread spectra, the same for any layout of the file. NaN is no data."""
    (rows, columns, n_bands), places = scene.shape, []
    count = min(_SAMPLE_PIXELS, _SAMPLE_VALUES // n_bands)
    if rows * columns <= count:
        return scene.spectra(*np.divmod(np.arange(rows * columns), columns))
    # A lattice with steps of the golden ratio, so that it falls in with no rows or fields.
    for size, shares in (
        (rows, np.arange(count) / count),
        (columns, np.arange(count) * 0.618034 % 1),
    ):
        cells = np.unique(np.linspace(0, (size - 1) // _CELL, 4).round().astype(int))
        lines = (cells[:, None] * _CELL + np.arange(_CELL)).ravel()
        places.append(lines[(shares * np.sum(lines < size)).astype(int)])
    sample = scene.spectra(*places)
    if np.sum(~np.isnan(sample).all(axis=1)) > count / 4:
        return sample
    # The data lie in a strip or a patch, and only a pass over the whole scene is sure to find it.
    found, step = [], 1
    for window in scene.whole.cut(*scene.read_shape):
        has_data = ~np.ma.getmaskarray(np.ma.masked_invalid(scene.read(window))).all(axis=2)
        found.append(np.argwhere(has_data)[::step] + np.array([window.top, window.left]))
        while sum(map(len, found)) > 2 * count:
            found, step = [np.vstack(found)[::2]], 2 * step
    return scene.spectra(*np.vstack(found).T) if any(map(len, found)) else sample


def brightness_of(spectra: np.ndarray) -> np.ndarray:
    """Leave out no-data pixels, and the zeros that fill the border of many scenes."""
    means = abs(spectra).mean(axis=1)
    return means[means > 0]


def blanking_note(scene: Scene, bands: np.ndarray) -> list[str]:
    """Name the few of `bands` whose gaps alone leave much of a scene without a class."""
    gaps = np.isnan(sample_of(scene)[:, bands])
    gaps = gaps[~gaps.all(axis=1)]
    guilty = gaps.sum(axis=0) > 0.01 * len(gaps)
    if not guilty.any() or guilty.mean() > 0.5 or (share := gaps.any(axis=1).mean()) < 0.05:
        return []
    listed = band_ranges(bands[guilty])
    return [
        f"About {share:.0%} of the pixels with data have no class, because band(s) {listed} are "
        f'nodata there. To map them, train with `drop_bands="{listed}"`'
    ]
