"""What a model remembers of its scene, to tell whether another is of the same kind."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.bands import band_ranges
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError

# Reflectance comes as 0–1, 0–100 or 0–10,000. Real scenes differ in brightness far less.
_GROSS = 5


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


def metadata_of(scene: Scene, bands: np.ndarray, training_spectra: np.ndarray) -> SceneMetadata:
    brightness = brightness_of(np.vstack([sample_of(scene)[:, bands], training_spectra]))
    wavelengths = None if scene.wavelengths is None else scene.wavelengths.tolist()
    return SceneMetadata(
        scene.shape[2], wavelengths, np.percentile(brightness, [1, 99]).tolist(), scene.band_names,
        *(values.tolist() for values in scene.scaling),
    )  # fmt: skip


def require_match(metadata: SceneMetadata, bands: np.ndarray, scene: Scene) -> None:
    """Refuse a scene that a model of these `bands` would map wrongly."""
    retrain = "Train a model on this scene"
    sample = sample_of(scene)[:, bands]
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
    low, high = metadata.brightness
    found = brightness_of(sample)
    if len(found) and not low / _GROSS <= np.median(found) <= high * _GROSS:
        raise InputError(
            f"The values of {scene.name} are on another scale: about {np.median(found):.3g}, "
            f"where the model's scene had {low:.3g} to {high:.3g}. {retrain}, or convert its units."
        )


def sample_of(scene: Scene) -> np.ndarray:
    places = [np.mgrid[window.slices()].reshape(2, -1) for window in scene.sample_windows(48)]
    return scene.spectra(*np.hstack(places))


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
