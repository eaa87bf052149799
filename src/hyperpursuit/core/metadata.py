"""What a model remembers of its scene, to tell whether another is of the same kind."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.bands import band_ranges
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError

# Reflectance comes as 0–1, 0–100 or 0–10,000. Real scenes differ in brightness far less.
_GROSS = 5
_WAVELENGTH_SLACK = 0.5


class SceneMetadata(NamedTuple):
    """`brightness` is the range of the pixels' mean absolute values, less its outer percents."""

    n_bands: int
    wavelengths: Sequence[float] | None
    brightness: Sequence[float]


def metadata_of(scene: Scene, bands: np.ndarray, training_spectra: np.ndarray) -> SceneMetadata:
    brightness = _brightness(np.vstack([_sample(scene)[:, bands], training_spectra]))
    wavelengths = None if scene.wavelengths is None else scene.wavelengths.tolist()
    return SceneMetadata(scene.shape[2], wavelengths, np.percentile(brightness, [1, 99]).tolist())


def require_match(metadata: SceneMetadata, bands: np.ndarray, scene: Scene) -> None:
    """Refuse a scene that a model of these `bands` would map wrongly."""
    retrain = "Train a model on this scene"
    if scene.shape[2] != metadata.n_bands:
        raise InputError(
            f"The model needs {metadata.n_bands} bands, but {scene.name} has "
            f"{scene.shape[2]} bands. {retrain}."
        )
    if metadata.wavelengths is not None and scene.wavelengths is not None:
        ours, theirs = np.array(metadata.wavelengths)[bands], scene.wavelengths[bands]
        if (apart := abs(ours - theirs) > _WAVELENGTH_SLACK).any():
            first = apart.argmax()
            raise InputError(
                f"The wavelengths of {scene.name} differ from the model's: band "
                f"{bands[first] + 1} is at {theirs[first]:g} nm, not {ours[first]:g}. "
                f"{retrain}, or resample it."
            )
    sample = _sample(scene)[:, bands]
    unusable = np.isin(bands, scene.bad_bands)
    # Saturation or chance can flatten a band in a few pixels, so a small sample proves nothing.
    spreads = np.fmax.reduce(sample) - np.fmin.reduce(sample)
    if (spreads > 0).any():
        unusable |= np.isnan(spreads) | (
            (spreads == 0) & (len(np.unique(_brightness(sample))) > 100)
        )
    if unusable.any():
        raise InputError(
            f"The model uses band {bands[unusable][0] + 1}, which is flagged bad, constant or "
            f"nodata in {scene.name}. Train again with "
            f'`drop_bands="{band_ranges(bands[unusable])}"`.'
        )
    low, high = metadata.brightness
    found = _brightness(sample)
    if len(found) and not low / _GROSS <= np.median(found) <= high * _GROSS:
        raise InputError(
            f"The values of {scene.name} are on another scale: about {np.median(found):.3g}, "
            f"where the model's scene had {low:.3g} to {high:.3g}. {retrain}, or convert its units."
        )


def _sample(scene: Scene) -> np.ndarray:
    places = [np.mgrid[window.slices()].reshape(2, -1) for window in scene.sample_windows(48)]
    return scene.spectra(*np.hstack(places))


def _brightness(spectra: np.ndarray) -> np.ndarray:
    """Leave out no-data pixels, and the zeros that fill the border of many scenes."""
    means = abs(spectra).mean(axis=1)
    return means[means > 0]
