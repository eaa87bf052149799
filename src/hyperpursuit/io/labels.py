"""Labelled pixels, from a raster or from polygons and points."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from rasterio import warp

from hyperpursuit.core.labels import Labels, labels_at, require_class_numbers
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import open_raster, open_scene, require_file
from hyperpursuit.io.gdal import GDAL_ERRORS

_VECTOR_SUFFIXES = (".gpkg", ".shp", ".geojson", ".json", ".fgb", ".kml", ".gml", ".zip")
# Grids count as one if their corners lie within this many pixels.
_SLACK = 0.1


def read_labels(
    labels: Any, scene: Any, class_field: str | None = None, layer: str | None = None
) -> Labels:
    """Read the labels of a scene, as `classify` does.

    Parameters
    ----------
    labels : path, array, masked array, DataArray, GeoDataFrame or Labels
        A raster on the scene's grid, in which 0, NaN, nodata and masked pixels are unlabelled;
        or polygons, lines and points, in any CRS.
    scene
        As for `open_scene`.
    class_field : str, optional
        The field of the shapes that holds their class. Default: "class", or the only field.
    layer : str, optional
        Picks a layer or an array, in a file with several.

    Returns
    -------
    Labels
        `numpy.asarray` turns them into a plane of class numbers, with 0 for unlabelled.

    Examples
    --------
    >>> hp.read_labels("train.tif", "scene.tif")
    <Labels: 48 pixels of 2 classes>
    """
    return labels_of(labels, open_scene(scene), class_field, layer, "`layer`", for_training=True)


def labels_of(
    source: Any,
    scene: Scene,
    class_field: str | None,
    layer: str | None,
    option: str,
    for_training: bool,
) -> Labels:
    """As `read_labels`. `option` is how the user gives `layer`. Training loses no class."""
    if isinstance(source, Labels):
        _require_size("the labels", (*source.shape, 1), scene)
        return source
    if is_file := isinstance(source, str | PathLike):
        require_file(source := Path(source))
    if source.suffix.lower() in _VECTOR_SUFFIXES if is_file else hasattr(source, "geom_type"):
        from hyperpursuit.io.shapes import burn_shapes  # Slow to import.

        labels = burn_shapes(source, scene, class_field, layer, option, for_training)
    else:
        labels = _read_raster(open_raster(source, layer, 2, option), scene)
    if not labels:
        raise InputError(
            f"{source if is_file else 'The array'} labels no pixel: 0 and nodata mean unlabelled. "
            "Check it."
        )
    return labels


def renumbered(test: Labels, trained: Mapping[int, str], by_name: bool) -> Labels:
    """Give test labels the numbers of the `trained` names, if either's numbers are ours."""
    if not (test.numbered_by_name or by_name):
        return test
    if not (trained and all(test.legend.names)):
        raise InputError(
            "Of the test and the training labels, one has class names and the other numbers. "
            "Label both in the same way."
        )
    known = {name.casefold(): number for number, name in trained.items()}
    numbers = [known.setdefault(n.casefold(), max(known.values()) + 1) for n in test.legend.names]
    return labels_at(
        test.shape, test.positions, np.take(numbers, test.class_index),
        dict(zip(numbers, test.legend.names, strict=True)), files=test.files, notes=test.notes,
    )  # fmt: skip


def _require_size(name: str, shape: tuple[int, ...], scene: Scene) -> None:
    if shape != (*scene.shape[:2], 1):
        raise InputError(
            f"The labels in {name} are {shape[0]} × {shape[1]} pixels in {shape[2]} band(s), but "
            f"the scene is {scene.shape[0]} × {scene.shape[1]}. Give one band on the scene's grid."
        )


def _read_raster(raster: Scene, scene: Scene) -> Labels:
    _require_size(raster.name, raster.shape, scene)
    if not _same_grid(raster, scene):
        raise InputError(
            f"The labels in {raster.name} have the scene's size, but lie on another grid. "
            "Warp them to the scene's CRS and extent, by nearest neighbour."
        )
    positions, numbers = [], []
    for window in raster.whole.cut(raster.read_shape[0], raster.shape[1]):
        plane = raster.stored(window)[..., 0]
        labelled = plane != 0
        for unknown in (raster.missing(plane), raster.masked(window)):
            labelled &= True if unknown is None else ~unknown
        require_class_numbers(found := plane[labelled].astype(float), raster.name)
        positions.append(np.flatnonzero(labelled) + window.top * raster.shape[1])
        numbers.append(found.astype(np.int32))
    return labels_at(
        scene.shape, np.concatenate(positions), np.concatenate(numbers),
        raster.class_names, raster.class_colours, files=raster.files,
    )  # fmt: skip


def _same_grid(labels: Scene, scene: Scene) -> bool:
    """A file with no georeference is taken on trust."""
    if labels.transform is None or scene.transform is None:
        return True
    rows, columns, _ = scene.shape
    corners = np.array([[0, columns, 0], [0, 0, rows]])
    places = labels.transform @ corners
    if labels.crs and scene.crs and labels.crs != scene.crs:
        try:
            places = np.array(warp.transform(labels.crs, scene.crs, *places))
        except GDAL_ERRORS:
            return False
    return bool(np.all(abs(np.array(~scene.transform @ places) - corners) < _SLACK))
