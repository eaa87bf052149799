"""Show a model another scene's bands in the order and the units of the scene that it knows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hyperpursuit.core.metadata import SceneMetadata, brightness_of, sample_of
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.errors import InputError

_WAVELENGTH_SLACK = 0.5
_RETRAIN = "Train a model on this scene"


def match_bands(scene: Scene, metadata: SceneMetadata, bands: np.ndarray) -> Scene:
    """Return the scene with the model's `bands` in their places, and their values converted."""
    sources = _sources(scene, metadata, bands)
    notes, (gain, shift) = [], _conversion(scene, metadata, bands, sources)
    if moved := scene.shape[2] != metadata.n_bands or (sources != bands).any():
        notes.append("The scene's bands were matched to the model's by wavelength or name")
    if converted := not (np.allclose(gain, 1, 1e-6, 0) and np.allclose(shift, 0, 0, 1e-9)):
        notes.append("The scene declares another scale or offset, and was converted to the model's")
    if metadata.scales is None and scene.offsets is not None and scene.offsets.any():
        notes.append(
            "The scene declares an offset, and this model is too old to record its own. "
            "If they differ, train it again"
        )
    if not (moved or converted):
        return replace(scene, notes=[*scene.notes, *notes]) if notes else scene
    flagged = np.isin(sources, scene.bad_bands)
    return replace(
        scene,
        pixels=_Converted(scene, metadata.n_bands, bands, sources, gain, shift),
        nodata=None, alpha=None, finds_fill=False, band_names=metadata.band_names,
        bad_bands=np.setdiff1d(np.arange(metadata.n_bands), bands[~flagged]).tolist(),
        wavelengths=_array(metadata.wavelengths), scales=_array(metadata.scales),
        offsets=_array(metadata.offsets), notes=[*scene.notes, *notes],
    )  # fmt: skip


class _Converted:
    """Floats, with NaN for no data, and 0 in the bands that the model does not use."""

    def __init__(self, scene: Scene, count: int, *bands_sources_gain_shift: np.ndarray) -> None:
        self._scene, self.block, self.shape = scene, scene.block, (*scene.shape[:2], count)
        self._bands, self._sources, *terms = bands_sources_gain_shift
        self.dtype = np.result_type(scene.dtype, np.float32)
        self._gain, self._shift = (term.astype(self.dtype)[:, None, None] for term in terms)

    def __getitem__(self, where: tuple[slice, slice]) -> np.ndarray:
        rows, columns = where
        stored = self._scene.stored(Window(rows.start, rows.stop, columns.start, columns.stop))
        values = np.moveaxis(stored, 2, 0)[self._sources].astype(self.dtype, copy=False)
        if (missing := self._scene.missing(stored)) is not None:
            values[np.moveaxis(missing, 2, 0)[self._sources]] = np.nan
        planes = np.zeros((self.shape[2], *stored.shape[:2]), self.dtype)
        planes[self._bands] = values * self._gain + self._shift
        return np.moveaxis(planes, 0, 2)


def _array(values: Sequence[float] | None) -> np.ndarray | None:
    return None if values is None else np.array(values, float)


def _sources(scene: Scene, metadata: SceneMetadata, bands: np.ndarray) -> np.ndarray:
    """Return the scene's band for each of the model's."""
    as_many = scene.shape[2] == metadata.n_bands
    by_name = _by_name(scene, metadata, bands)
    if metadata.wavelengths is not None and scene.wavelengths is not None:
        wanted = np.array(metadata.wavelengths)[bands]
        apart = abs(wanted[:, None] - scene.wavelengths)
        if (lost := apart.min(axis=1) > _WAVELENGTH_SLACK).any():
            first = lost.argmax()
            raise InputError(
                f"The model uses band {bands[first] + 1}, at {wanted[first]:g} nm. {scene.name} "
                f"has {scene.shape[2]} bands, and their nearest wavelength is "
                f"{scene.wavelengths[apart[first].argmin()]:g} nm. {_RETRAIN}, or resample it."
            )
        # A stack of several dates repeats its wavelengths, and then names or places decide.
        for found in (by_name, bands if as_many else None, apart.argmin(axis=1)):
            if found is None or len(set(found)) < len(bands) or found.min() < 0:
                continue
            if apart[np.arange(len(bands)), found].max() <= _WAVELENGTH_SLACK:
                return found
    elif by_name is not None:
        if by_name.min() >= 0:
            return by_name
        name = np.take(metadata.band_names or (), bands[by_name.argmin()])
        raise InputError(f"The model uses the band '{name}', which {scene.name} lacks. {_RETRAIN}.")
    if not as_many:
        raise InputError(
            f"The model needs {metadata.n_bands} bands, but {scene.name} has "
            f"{scene.shape[2]} bands. {_RETRAIN}."
        )
    if metadata.wavelengths is not None and scene.wavelengths is not None:
        raise InputError(
            f"The wavelengths of {scene.name} do not pair with the model's. {_RETRAIN}."
        )
    return bands


def _by_name(scene: Scene, metadata: SceneMetadata, bands: np.ndarray) -> np.ndarray | None:
    """Return -1 for a band that is absent, and None if the names say nothing."""
    ours, theirs = (
        [re.sub(r"[\W_]|(?<!\d)0+(?=\d)", "", name.casefold()) for name in names or ()]
        for names in (metadata.band_names, scene.band_names)
    )
    if any(len(set(names)) < len(names) for names in (ours, theirs)) or not set(ours) & set(theirs):
        return None
    if all(names == [f"band{n + 1}" for n in range(len(names))] for names in (ours, theirs)):
        return None  # They only count the bands, whichever those are.
    places = {name: place for place, name in enumerate(theirs)}
    return np.array([places.get(ours[band], -1) for band in bands])


def _conversion(
    scene: Scene, metadata: SceneMetadata, bands: np.ndarray, sources: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the gain and the shift that turn the scene's stored values into the model's."""
    unchanged = np.ones(len(bands)), np.zeros(len(bands))
    if metadata.scales is None or metadata.offsets is None:
        return unchanged
    scale, offset = np.array(metadata.scales)[bands], np.array(metadata.offsets)[bands]
    own_scale, own_offset = (values[sources] for values in scene.scaling)
    declared = own_scale / scale, (own_offset - offset) / scale
    has_own, has_model = (
        (s != 1).any() or o.any() for s, o in ((own_scale, own_offset), (scale, offset))
    )
    if has_own == has_model:
        return declared
    # A file that declares nothing may hold physical values, or the other's steps without an
    # offset, or the very same numbers with their metadata lost. The brightness tells which.
    steps = unchanged[0], (own_offset - offset) / (own_scale if has_own else scale)
    sample = sample_of(scene)[:, sources]

    def misfit(gain: np.ndarray, shift: np.ndarray) -> float:
        found = brightness_of(sample * gain + shift)
        ratios = np.percentile(found, [1, 99]) / metadata.brightness if len(found) else 1
        return float(abs(np.log(ratios)).sum())

    best = min(declared, steps, key=lambda pair: misfit(*pair))
    return unchanged if 3 * misfit(*unchanged) < misfit(*best) else best
