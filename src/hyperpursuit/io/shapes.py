"""Burn polygons, lines and points into a scene's pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from rasterio import features
from rasterio.transform import Affine

from hyperpursuit.core.labels import Labels, undisputed
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.errors import InputError
from hyperpursuit.io.class_fields import Classes
from hyperpursuit.io.gdal import quiet_gdal
from hyperpursuit.io.georeference import GPS, map_grid, on_earth, real_crs, to_grid
from hyperpursuit.io.layers import PIXELS, TABLE_SUFFIXES, Layer
from hyperpursuit.io.points_csv import read_points
from hyperpursuit.io.rasters import require_file
from hyperpursuit.io.vector_files import files_of, gdal_layers, roi_layers

_STRIP_PIXELS = 2**22


def read_shapes(
    source: Any, scene: Scene, crs: Any, encoding: str | None
) -> tuple[str, list[Path], list[Layer]]:
    """Return what messages call a file or a GeoDataFrame, the files of it, and its layers."""
    if hasattr(source, "geom_type"):
        table = source.to_frame() if source.ndim == 1 else source
        table = table.drop(columns=source.geometry.name, errors="ignore")
        fields = {str(name): table[name].to_numpy(object, na_value=None) for name in table}
        shapes, own = (
            shapely.force_2d(source.geometry.to_numpy()),
            source.crs and source.crs.to_wkt(),
        )
        name, files, layers = "the GeoDataFrame", [], [Layer("shapes", shapes, fields, own)]
    else:
        require_file(path := Path(source))
        name, files = str(path), files_of(path)
        if path.suffix.lower() in TABLE_SUFFIXES:
            layers = [read_points(path, scene, crs, encoding)]
        elif path.suffix.lower() == ".xml":
            layers = roi_layers(path, scene.shape, encoding)
        else:
            layers = gdal_layers(path, encoding)
    if not any(len(layer.shapes) for layer in layers):
        raise InputError(f"There are no shapes in {name}. Save the layer's edits.")
    # GeoJSON that states no CRS claims degrees, even where its numbers cannot be.
    unstated = [
        layer.crs is not PIXELS and (not real_crs(layer.crs) or (crs and _beyond_degrees(layer)))
        for layer in layers
    ]
    return (
        name,
        files,
        [
            layer._replace(crs=real_crs(crs)) if lacks else layer
            for layer, lacks in zip(layers, unstated, strict=True)
        ],
    )


def _beyond_degrees(layer: Layer) -> bool:
    crs = real_crs(layer.crs)
    return bool(crs and crs.is_geographic and (abs(shapely.bounds(layer.shapes)) > 360).any())


def labels_of_shapes(
    source: str,
    layers: list[Layer],
    classes: Classes,
    scene: Scene,
    needs_every_class: bool,
    partial: bool = False,
) -> Labels:
    """Label the pixels whose centres lie in a polygon, and those under a point or a line."""
    numbers, names, numbered_by_name = classes
    positions, owners, first = [np.empty(0, int)], [np.empty(0, int)], 0
    colours: dict[int, Sequence[int]] = {}
    for layer in layers:
        own = numbers[first : first + len(layer.shapes)]
        for found, shapes in burnt(source, layer, scene, own >= 0):
            positions.append(found)
            owners.append(shapes + first)
        colours |= {int(own[0]): layer.colour} if layer.colour else {}
        first += len(own)
    owner, classed = np.concatenate(owners), np.sum(numbers >= 0)
    if classed and not len(owner) and not partial:
        crs = layers[0].crs
        advice = (
            f"that their CRS ({str(crs)[:40] if crs else 'none given'}) is right, or give `crs`"
        )
        raise InputError(
            f"All the shapes of {source} lie outside the scene. Check that they belong to it, and "
            f"{'that rows and columns count from 0' if crs is PIXELS else advice}."
        )
    notes = []
    if classed < len(numbers):
        notes.append(f"{len(numbers) - classed} of the {len(numbers)} shapes have no class")
    if not partial and (outside := classed - len(np.unique(owner))):
        notes.append(f"{outside} of the {classed} shapes lie outside the scene")
    labels = undisputed(
        scene.shape, np.concatenate(positions), numbers[owner], names, colours, notes
    )
    lost = set(numbers.tolist()) - {-1, *labels.legend.numbers}
    if lost and needs_every_class and not partial:
        raise InputError(
            f"Every shape of class {names.get(min(lost), min(lost))} in {source} lies outside the "
            "scene, or under another class. Move them, or delete them."
        )
    gone = [f"class {names.get(number, number)} has no pixel" for number in sorted(lost)]
    return replace(labels, numbered_by_name=numbered_by_name, notes=[*labels.notes, *gone])


def burnt(
    source: str, layer: Layer, scene: Scene, wanted: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the flat positions that the `wanted` shapes cover, and the index of each's shape."""
    # GDAL drops a geometry that it cannot parse, which would silently lose labels.
    if (lost := wanted & ~np.isfinite(shapely.bounds(layer.shapes)).all(axis=1)).any():
        first = int(lost.argmax())
        fault = f"Shape {first + 1} of {source} has no readable geometry. Draw it again"
        raise InputError(f"{layer.faults.get(first, fault)}, or delete it.")
    parts, owners = layer.shapes[wanted], np.flatnonzero(wanted)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts, index = shapely.get_parts(parts, return_index=True)
        owners = owners[index]
    owners, parts = owners[~shapely.is_empty(parts)], parts[~shapely.is_empty(parts)]
    if not len(parts):
        return
    parts = shapely.transform(parts, lambda points: _on_grid(source, points, layer.crs, scene))
    swath = None if layer.crs is PIXELS else scene.swath
    # Points take the pixel under them, and so does a polygon too small to hold a pixel's centre.
    small = np.ones(len(parts), bool)
    for place in np.flatnonzero(shapely.get_dimensions(parts) > 0):
        for found in _in_swath(parts[place], swath) if swath else _in_grid(parts[place], scene):
            small[place] &= not len(found)
            yield found, np.full(len(found), owners[place])
    points = shapely.get_coordinates(shapely.point_on_surface(parts[small]))
    if swath:
        found = swath.nearest(points)
    else:
        columns, rows = np.floor(points.clip(-1, 2**31)).astype(np.int64).T
        found = np.where(scene.whole.holds(rows, columns), rows * scene.shape[1] + columns, -1)
    yield found[found >= 0], owners[small][found >= 0]


def _on_grid(source: str, points: np.ndarray, crs: Any, scene: Scene) -> np.ndarray:
    if crs is PIXELS:
        return points
    placed = map_grid(scene)[1] is not None
    if not placed and scene.control:
        raise InputError("The scene has only control points. Warp it before drawing labels.")
    if crs is GPS and not on_earth(scene):
        raise InputError(
            f"{source} has longitudes and latitudes, but the scene has no CRS. Georeference the "
            "scene, or give the labels by row and column."
        )
    if not placed:
        # QGIS lays an image with no georeference out below the origin.
        return points * [1, -1] if np.median(points[:, 1]) < 0 else points
    try:
        return to_grid(scene, points, crs)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def _in_grid(shape: Any, scene: Scene) -> Iterator[np.ndarray]:
    left, top, right, bottom = np.floor(shape.bounds).clip(-1, 2**31).astype(int).tolist()
    box = Window(top, bottom + 1, left, right + 1).grown(0, scene.whole)
    if min(box.shape) > 0:
        for strip in box.cut(max(1, _STRIP_PIXELS // box.shape[1]), scene.shape[1]):
            corner = Affine.translation(strip.left, strip.top)
            with quiet_gdal():
                covered = features.rasterize([shape], strip.shape, transform=corner, dtype="uint8")
            rows, columns = np.nonzero(covered)
            yield (rows + strip.top) * scene.shape[1] + columns + strip.left


def _in_swath(shape: Any, swath: Any) -> Iterator[np.ndarray]:
    if shape.geom_type == "Polygon":
        near = swath.within(shape.bounds)
        x, y = swath.centres[np.divmod(near, swath.centres.shape[1])].T
        yield near[shapely.contains_xy(shape, x, y)]
    else:
        inside = shapely.clip_by_rect(shape, 0, 0, *swath.shape[::-1])
        found = swath.nearest(shapely.get_coordinates(inside.segmentize(0.25)))
        yield found[found >= 0]
