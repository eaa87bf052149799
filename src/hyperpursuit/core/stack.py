"""Several scenes as one, so that a method can learn from them all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hyperpursuit.core.band_matching import match_bands
from hyperpursuit.core.class_matching import merged
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.metadata import metadata_of, require_same_scale, sample_of
from hyperpursuit.core.scene import Scene, Window

# Rows of no data between two scenes. Nothing crosses one, and folds see the scenes as far apart.
_GAP = 16


def stacked(
    scenes: Sequence[Scene], labels: Sequence[Labels], drop_bands: Sequence[int] = ()
) -> tuple[Scene, Labels, list[Window]]:
    """Put the scenes one under another, in the bands and units of the first.

    Return that scene, its labels, and the window of each part.
    """
    first = scenes[0]
    if len(scenes) == 1:
        return first, labels[0], [first.whole]
    sample = sample_of(first)
    empty = np.flatnonzero(np.isnan(sample).all(axis=0))
    bands = np.setdiff1d(np.arange(first.shape[2]), [*first.bad_bands, *drop_bands, *empty])
    metadata = metadata_of(first, sample[:, bands])
    parts = [first, *(match_bands(scene, metadata, bands) for scene in scenes[1:])]
    bad_bands = set(first.bad_bands)
    for part in parts[1:]:
        sample = sample_of(part)
        lacking = np.isnan(sample).all(axis=0)
        require_same_scale(metadata, part, sample[:, bands[~lacking[bands]]], first.name)
        bad_bands |= {*part.bad_bands, *np.setdiff1d(np.flatnonzero(lacking), empty).tolist()}
    pixels = _Stack(parts)
    scene = Scene(
        pixels, "scenes", finds_fill=False, bad_bands=sorted(bad_bands - set(drop_bands)),
        wavelengths=first.wavelengths, band_names=first.band_names, scales=first.scales,
        offsets=first.offsets,
    )  # fmt: skip
    moved = [
        replace(own, shape=scene.shape[:2], rows=own.rows + window.top, notes=())
        for own, window in zip(labels, pixels.windows, strict=True)
    ]
    return scene, merged(moved), [*pixels.windows]


class _Stack:
    """Floats, with NaN for no data, and beside and between the parts."""

    def __init__(self, parts: Sequence[Scene]) -> None:
        tops = np.cumsum([0, *(part.shape[0] + _GAP for part in parts)]).tolist()
        self._parts = parts
        self.windows = [
            Window(top, top + part.shape[0], 0, part.shape[1])
            for top, part in zip(tops, parts, strict=False)
        ]
        self.shape = tops[-1] - _GAP, max(part.shape[1] for part in parts), parts[0].shape[2]
        self.dtype = np.result_type(np.float32, *(part.dtype for part in parts))

    def __getitem__(self, where: tuple[slice, slice]) -> np.ndarray:
        wanted = Window(where[0].start, where[0].stop, where[1].start, where[1].stop)
        values = np.full((*wanted.shape, self.shape[2]), np.nan, self.dtype)
        for part, place in zip(self._parts, self.windows, strict=True):
            if min((shared := wanted.grown(0, place)).shape) > 0:
                own = shared._replace(top=shared.top - place.top, bottom=shared.bottom - place.top)
                read = part.read(own).astype(self.dtype, copy=False)
                values[shared.slices(wanted)] = np.ma.filled(read, np.nan)
        return values
