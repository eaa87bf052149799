"""What a model remembers of its scene, to tell whether another is of the same kind."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hyperpursuit.errors import InputError
from hyperpursuit.io.raster import Raster

# Reflectance comes as 0–1, 0–100 or 0–10,000. Real scenes differ in brightness far less.
_GROSS = 5
_WAVELENGTH_SLACK = 0.5


class Signature(NamedTuple):
    """`brightness` is the range of the pixels' mean absolute values, less its outer percents."""

    n_bands: int
    wavelengths: Sequence[float] | None
    brightness: Sequence[float]


def signature_of(scene: Raster, bands: np.ndarray, training_spectra: np.ndarray) -> Signature:
    brightness = _brightness(np.vstack([_sample(scene)[:, bands], training_spectra]))
    wavelengths = None if scene.wavelengths is None else scene.wavelengths.tolist()
    return Signature(scene.shape[2], wavelengths, np.percentile(brightness, [1, 99]).tolist())


def require_match(signature: Signature, bands: np.ndarray, scene: Raster, path: Path) -> None:
    """Refuse a scene that a model of these `bands` would map wrongly."""
    retrain = "Train a model on this scene"
    if scene.shape[2] != signature.n_bands:
        raise InputError(
            f"{path} has {scene.shape[2]} bands, not the model's {signature.n_bands}. {retrain}."
        )
    if signature.wavelengths is not None and scene.wavelengths is not None:
        ours, theirs = np.array(signature.wavelengths)[bands], scene.wavelengths[bands]
        if (apart := abs(ours - theirs) > _WAVELENGTH_SLACK).any():
            first = apart.argmax()
            raise InputError(
                f"The wavelengths of {path} differ from the model's: band {bands[first] + 1} is at "
                f"{theirs[first]:g} nm, not {ours[first]:g}. {retrain}, or resample it."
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
            f"nodata in {path}. Train again with --drop-bands {band_ranges(bands[unusable])}."
        )
    low, high = signature.brightness
    found = _brightness(sample)
    if len(found) and not low / _GROSS <= np.median(found) <= high * _GROSS:
        raise InputError(
            f"The values of {path} are on another scale: about {np.median(found):.3g}, where the "
            f"model's scene had {low:.3g} to {high:.3g}. {retrain}, or convert its units."
        )


def band_ranges(bands: Sequence[int] | np.ndarray) -> str:
    """Write bands counted from 0 as users count them, such as 104-108,220."""
    runs = np.split(np.add(bands, 1), np.flatnonzero(np.diff(bands) > 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _sample(scene: Raster) -> np.ndarray:
    places = [np.mgrid[window.slices()].reshape(2, -1) for window in scene.sample_windows(48)]
    rows, columns = np.hstack(places)
    return scene.spectra(rows * scene.shape[1] + columns)


def _brightness(spectra: np.ndarray) -> np.ndarray:
    """Leave out no-data pixels, and the zeros that fill the border of many scenes."""
    means = abs(spectra).mean(axis=1)
    return means[means > 0]
