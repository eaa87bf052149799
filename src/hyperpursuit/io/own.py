"""Bring a user's scene and labels, in any format, into memory for the workflow."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from hyperpursuit.core.labels import gather_training, labels_at
from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import open_raster
from hyperpursuit.io.labels import labels_of
from hyperpursuit.splits import LabelledCube

# The comparison maps the whole scene some hundred times, and so keeps it in memory.
MAX_VALUES = 2**30


class NamedScene(LabelledCube):
    """A scene whose no-data pixels are NaN and unlabelled, with each class's name."""

    names: Mapping[int, str]


def read_own_scene(
    cube: str,
    labels: str,
    variable: str | None = None,
    layer: str | None = None,
    class_field: str | None = None,
    drop_bands: Sequence[int] = (),
    classes: Sequence[int] | None = None,
) -> NamedScene:
    """Keep the usable bands and the wanted `classes`. `drop_bands` count from 1."""
    raster = open_raster(Path(cube), variable, 3, "the scene's `variable` key")
    if np.prod(raster.shape, dtype=float) > MAX_VALUES:
        raise InputError(
            f"{cube} has over {MAX_VALUES:,} values, too many to compare methods on. Crop it, or "
            "map it with `hyperpursuit classify`, which streams."
        )
    found = labels_of(labels, raster, class_field, layer, "the scene's `layer` key", True)
    if missing := set(classes or ()) - set(found.legend.numbers):
        raise InputError(f"{labels} has no class {min(missing)}. Take it out of `classes`.")
    wanted = np.isin(found.numbers, classes or found.legend.numbers)
    found = labels_at(
        raster.shape, found.positions[wanted], found.numbers[wanted], found.legend.named
    )
    training = gather_training(raster, found, [band - 1 for band in drop_bands])[0]
    pixels = np.empty((*raster.shape[:2], len(training.bands)), np.result_type(raster.dtype, "f4"))
    for window in raster.whole.cut(*raster.read_shape):
        pixels[window.slices()] = raster.values(window, training.bands)
    plane = np.asarray(found, np.int64)
    plane[np.isnan(pixels[..., 0])] = 0
    scene = NamedScene(pixels, plane)
    scene.names = dict(zip(found.legend.numbers, found.legend.titles, strict=True))
    return scene
