"""Keep only those pixels of a scene that a raster or polygons pick."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.errors import InputError
from hyperpursuit.io.georeference import on_grid_of
from hyperpursuit.io.layers import holds_shapes
from hyperpursuit.io.rasters import open_raster


def with_mask(scene: Scene, mask: Any) -> Scene:
    """Return the scene with no data outside the mask, which is held at one byte a pixel."""
    kept = np.zeros(scene.shape[:2], bool)
    if holds_shapes(mask):
        from hyperpursuit.io.shapes import burnt, read_shapes  # Slow to import.

        name, files, layers = read_shapes(mask, scene, None, None)
        for layer in layers:
            for positions, _ in burnt(name, layer, scene, np.ones(len(layer.shapes), bool)):
                kept.flat[positions] = True
    else:
        raster = open_raster(mask, None, 2, "a file that holds the mask alone")
        name, files = raster.name, list(raster.files)
        raster = on_grid_of(scene, replace(raster, finds_fill=False), "mask values", resample=True)
        for window in raster.whole.cut(*raster.read_shape):
            values = raster.values(window, np.arange(1))[..., 0]
            kept[window.slices()] = np.nan_to_num(values) != 0
    if not kept.any():
        raise InputError(
            f"The `mask`, {name}, keeps no pixel of the scene. It keeps those that are not 0, or "
            "that lie inside its polygons."
        )
    return replace(scene, hidden=partial(_hidden, kept, scene.hidden), files=[*scene.files, *files])


def _hidden(
    kept: np.ndarray, own: Callable[[Window], np.ndarray] | None, window: Window
) -> np.ndarray:
    return ~kept[window.slices()] | (own(window) if own else False)
