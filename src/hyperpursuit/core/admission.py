"""Ready another scene for a fitted model: match its bands, correct its light, or refuse it."""

from dataclasses import replace
from typing import Any

import numpy as np

from hyperpursuit.core.adaptation import Change, fit_change
from hyperpursuit.core.band_matching import match_bands
from hyperpursuit.core.metadata import brightness_of, require_match, sample_of
from hyperpursuit.core.model import Model
from hyperpursuit.core.reference import Reference, usable
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.errors import InputError
from hyperpursuit.kernels.threads import one_blas_thread

# Other ground under the same light also fits a small change. So one is corrected if that raises a
# pixel's log density by the second figure; or by the first, and it also moves a typical band by
# this share or divides the misfit by this factor.
_SOME_EVIDENCE, _CLEAR_EVIDENCE = 0.5, 15.0
_LARGE_CHANGE, _CLOSER = 0.04, 1.3
# A scene is refused past these mean squares: on the leading axes, and on all.
_MOST_MISFITS = (3.0, 25.0)
# A change is judged by the classes alone only if it is this clear.
_EVIDENCE_FROM_CLASSES = 8.0
_ANYWAY = "or give `adapt=False` to map it as it is"


@one_blas_thread()
def admit(model: Model, scene: Scene, adapt: bool = True) -> tuple[Scene, dict[str, Any] | None]:
    """Return the scene as the model should see it, and what was corrected, if anything."""
    assert model.metadata is not None
    scene = match_bands(scene, model.metadata, model.bands)
    sample = sample_of(scene)[:, model.bands]
    require_match(model.metadata, model.bands, scene, sample)
    spectra, reference = usable(sample), model.reference
    if not (adapt and len(spectra)):
        return scene, None
    if reference is None:
        _refuse_a_change(model, scene, spectra)
        return scene, None
    if np.allclose(spectra.mean(axis=0), reference.sample_mean, 1e-6, 0):  # The model's own scene.
        return scene, None
    change, evidence = fit_change(reference, model.bands, spectra)
    mean = spectra.mean(axis=0)
    moved = (change.undone(mean) - mean) / (abs(mean) + 0.1 * abs(mean).mean())
    before, after = map(reference.misfits, (spectra, change.undone(spectra)))
    large = np.sqrt(np.mean(moved**2)) > _LARGE_CHANGE or before[0] > _CLOSER * after[0]
    changed = evidence > (_SOME_EVIDENCE if large else _CLEAR_EVIDENCE)
    misfits = after if changed else before
    if not np.all(np.less(misfits, _MOST_MISFITS)):
        raise InputError(
            f"The spectra of {scene.name} do not resemble those of the model's scene, and no gain, "
            f"haze or shift makes them. Train a model on this scene, {_ANYWAY}."
        )
    if not changed:
        return scene, None
    level = abs(reference.centre).mean()
    corrected = {
        "gain": [float(change.gain.min()), float(change.gain.max())],
        "haze": float(max(change.haze, key=abs) / level),
        "shift": float(change.shift.mean()),
    }
    pixels = _Corrected(scene, model.bands, change)
    return replace(scene, pixels=pixels, nodata=None, alpha=None, finds_fill=False), corrected


def _refuse_a_change(model: Model, scene: Scene, spectra: np.ndarray) -> None:
    """A model of format 1 has no reference. Its classes can show a change, but not correct it."""
    assert model.metadata is not None
    scores = max(model.mixture, key=lambda each: len(each.bands))
    degrees = 2 * scores.form.m - len(scores.bands) if hasattr(scores.form, "m") else 1
    mean = spectra.mean(axis=0)
    classes = Reference(
        model.centre, model.components[scores.bands], np.tile(mean, (model.n_classes, 1)),
        scores.means, scores.whiteners * np.sqrt(degrees), mean,
    )  # fmt: skip
    evidence = fit_change(classes, model.bands, spectra, by_band=False)[1]
    ratios = np.percentile(brightness_of(spectra), [1, 99]) / model.metadata.brightness
    # A part of the model's scene has a narrower range of brightness, but not a displaced one.
    displaced = ratios.max() < 0.94 or ratios.min() > 1.06
    if evidence > (_SOME_EVIDENCE if displaced else _EVIDENCE_FROM_CLASSES):
        raise InputError(
            f"The light or calibration of {scene.name} differs from that of the model's scene, and "
            f"a model of format 1 holds too little to correct it. Refit the model, {_ANYWAY}."
        )


class _Corrected:
    """Floats, with the model's bands corrected, and NaN in those of a pixel that lacks any."""

    def __init__(self, scene: Scene, bands: np.ndarray, change: Change) -> None:
        self._scene, self._bands, self.shape, self.block = scene, bands, scene.shape, scene.block
        self.dtype = np.result_type(scene.dtype, np.float32)
        self._haze, self._inverse = (a.astype(self.dtype) for a in (change.haze, change.inverse))
        self._mixes = abs(self._inverse * change.gain - np.eye(len(bands))).max() > 1e-3

    def __getitem__(self, where: tuple[slice, slice]) -> np.ndarray:
        rows, columns = where
        stored = self._scene.stored(Window(rows.start, rows.stop, columns.start, columns.stop))
        pixels = stored.reshape(-1, self.shape[2])
        used = slice(None) if len(self._bands) == self.shape[2] else self._bands
        values = pixels[:, used] - self._haze
        if (missing := self._scene.missing(pixels)) is not None:
            values[missing[:, used].any(axis=1)] = np.nan
        values = values @ self._inverse.T if self._mixes else values * self._inverse.diagonal()
        if not isinstance(used, slice):
            values, some = np.zeros(pixels.shape, self.dtype), values
            values[:, used] = some
        return values.reshape(stored.shape)
