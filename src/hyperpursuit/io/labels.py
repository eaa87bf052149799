"""Labelled pixels, from a raster or from polygons and points."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rasterio import warp

from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import open_raster, require_file
from hyperpursuit.io.raster import Raster

# The largest value that a GeoTIFF's colour table can hold.
MAX_LABEL = 65_535
_VECTOR_SUFFIXES = (".gpkg", ".shp", ".geojson", ".json", ".fgb", ".kml", ".gml", ".zip")
# Grids count as one if their corners lie within this many pixels.
_SLACK = 0.1


class Labels(NamedTuple):
    """Sorted flat positions in the scene, the class number at each, and what else the file says."""

    positions: np.ndarray
    values: np.ndarray
    names: Mapping[int, str]
    colours: Mapping[int, Sequence[int]]
    files: Sequence[Path]
    # Whether we made the numbers up, for classes that have only names.
    invented: bool = False
    notes: Sequence[str] = ()


def read_labels(
    path: Path,
    scene: Raster,
    class_field: str | None = None,
    layer: str | None = None,
    option: str = "--train-layer",
    for_training: bool = True,
) -> Labels:
    """Read the labels of a scene. `layer` picks a layer or a MATLAB variable, as `option` does."""
    require_file(path)
    if path.suffix.lower() in _VECTOR_SUFFIXES:
        from hyperpursuit.io.shapes import burn_shapes  # Slow to import.

        labels = burn_shapes(path, scene, class_field, layer, option, for_training)
    else:
        labels = _read_raster(path, open_raster(path, layer, 2, option), scene)
    if not len(labels.positions):
        raise InputError(f"{path} labels no pixel: 0 and nodata mean unlabelled. Check the file.")
    return labels


def renumbered(test: Labels, trained: Mapping[int, str], invented: bool, path: Path) -> Labels:
    """Give test labels the numbers of the `trained` names, if either's numbers are `invented`."""
    if not (test.invented or invented):
        return test
    classes = np.unique(test.values).tolist()
    if not trained or not set(classes) <= test.names.keys():
        raise InputError(
            f"Of {path} and the training labels, one has class names and the other numbers. "
            "Label both in the same way."
        )
    numbers = {name.casefold(): number for number, name in trained.items()}
    table = np.zeros(max(classes) + 1, np.int32)
    for number in classes:
        table[number] = numbers.setdefault(test.names[number].casefold(), max(numbers.values()) + 1)
    names = {int(table[number]): test.names[number] for number in classes}
    return test._replace(values=table[test.values], names=names)


def require_class_numbers(values: np.ndarray, path: Path) -> None:
    """Refuse values that are not whole numbers from 1 to MAX_LABEL."""
    if (fractional := values[values != np.floor(values)]).size:
        raise InputError(
            f"{path} holds fractional labels, such as {fractional[0]:g}. Classes are whole "
            "numbers: resample labels by nearest neighbour."
        )
    if (outside := values[(values < 1) | (values > MAX_LABEL)]).size:
        raise InputError(
            f"{path} holds the label {outside[0]:g}. Number the classes from 1 to {MAX_LABEL:,}; "
            "0 and nodata mean unlabelled."
        )


def _read_raster(path: Path, raster: Raster, scene: Raster) -> Labels:
    if raster.shape != (*scene.shape[:2], 1):
        rows, columns, bands = raster.shape
        raise InputError(
            f"The labels {path} are {rows} × {columns} pixels in {bands} band(s), but the scene is "
            f"{scene.shape[0]} × {scene.shape[1]}. Give one band on the scene's grid."
        )
    if not _same_grid(raster, scene):
        raise InputError(
            f"The labels {path} have the scene's size, but lie on another grid. "
            "Warp them to the scene's CRS and extent, by nearest neighbour."
        )
    positions, values = [], []
    for window in raster.whole.cut(raster.read_shape[0], raster.shape[1]):
        plane = raster.read(window)[..., 0]
        labelled = plane != 0
        for unknown in (raster.missing(plane), raster.masked(window)):
            labelled &= True if unknown is None else ~unknown
        require_class_numbers(found := plane[labelled].astype(float), path)
        positions.append(np.flatnonzero(labelled) + window.top * raster.shape[1])
        values.append(found.astype(np.int32))
    legend = raster.class_names, raster.class_colours
    return Labels(np.concatenate(positions), np.concatenate(values), *legend, raster.files)


def _same_grid(labels: Raster, scene: Raster) -> bool:
    """A file with no georeference is taken on trust."""
    if labels.transform is None or scene.transform is None:
        return True
    rows, columns, _ = scene.shape
    corners = np.array([[0, columns, 0], [0, 0, rows]])
    places = labels.transform @ corners
    if labels.crs and scene.crs and labels.crs != scene.crs:
        try:
            places = np.array(warp.transform(labels.crs, scene.crs, *places))
        except Exception:  # PROJ's errors have no public class.
            return False
    return bool(np.all(abs(np.array(~scene.transform @ places) - corners) < _SLACK))
