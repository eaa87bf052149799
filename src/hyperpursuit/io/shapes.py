"""Burn polygons, lines and points, as drawn in a GIS, into a scene's grid."""

import warnings
from itertools import pairwise
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from rasterio import features, warp
from rasterio.transform import Affine

from hyperpursuit.core.labels import Labels, labels_at, require_class_numbers
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.errors import InputError
from hyperpursuit.io.choice import choose
from hyperpursuit.io.gdal import GDAL_ERRORS, quiet_gdal

_SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")
_STRIP_PIXELS = 2**24


def burn_shapes(
    source: Any,
    scene: Scene,
    class_field: str | None,
    layer: str | None,
    option: str,
    for_training: bool,
) -> Labels:
    """Label the pixels whose centres lie in a polygon, and those under a point or a line."""
    if isinstance(source, Path):
        path, files = str(source), [source, *map(source.with_suffix, _SHAPEFILE_PARTS)]
        crs, shapes, fields = _read(source, layer, option)
    else:
        path, files, crs = "the GeoDataFrame", [], source.crs and source.crs.to_wkt()
        shapes = shapely.force_2d(source.geometry.to_numpy())
        table = source.to_frame() if source.ndim == 1 else source
        table = table.drop(columns=source.geometry.name, errors="ignore")
        fields = {str(name): table[name].to_numpy(object, na_value=None) for name in table}
    numbers, names = _numbered(_classes(path, shapes, fields, class_field), path)
    shapes = shapely.transform(shapes, lambda points: _to_pixels(points, crs, scene, path))
    with quiet_gdal():
        burnt = [_burn(shape, scene) for shape in shapes]
    sizes = np.array([len(pixels) for pixels in burnt], int)
    if not sizes.any():
        raise InputError(
            f"All the shapes of {path} lie outside the scene. Check that they belong to it, and "
            f"that their CRS ({str(crs)[:40] if crs else 'none given'}) is right."
        )
    pairs = np.unique(np.concatenate(burnt) * 2**16 + np.repeat(numbers, sizes))
    positions, first, claims = np.unique(pairs >> 16, return_index=True, return_counts=True)
    notes = []
    if not sizes.all():
        notes.append(f"{np.sum(sizes == 0)} of the {len(sizes)} shapes lie outside the scene")
    if claims.max() > 1:
        notes.append(f"{np.sum(claims > 1)} pixels lie in shapes of two classes, and are left out")
    values = (pairs[first] % 2**16).astype(np.int32)[claims == 1]
    lost = min(set(numbers) - set(np.unique(values).tolist()), default=0)
    if lost and for_training:
        raise InputError(
            f"Every shape of class {names.get(lost, lost)} in {path} lies outside the scene, or "
            "under another class. Move them, or delete them."
        )
    return labels_at(
        scene.shape, positions[claims == 1], values, names,
        files=files, numbered_by_name=bool(names), notes=notes,
    )  # fmt: skip


def _read(
    path: Path, layer: str | None, option: str
) -> tuple[str | None, np.ndarray, dict[str, np.ndarray]]:
    """Return the CRS, the shapes, and their fields."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # GDAL's remarks on ids and third dimensions.
            layers = {name: name for name, kind in pyogrio.list_layers(path) if kind}
            layer = choose(path, "layer", layers, layer, option)
            meta, _, geometry, columns = pyogrio.raw.read(path, layer=layer, force_2d=True)
            shapes = shapely.from_wkb(geometry, on_invalid="fix")
    except UnicodeError as error:
        raise InputError(f"The text in {path} is not UTF-8. Save it as UTF-8.") from error
    except (DataSourceError, DataLayerError, shapely.errors.GEOSException) as error:
        cause = " ".join(str(error).partition(";")[0].split())
        raise InputError(
            f"Cannot read {path}: {cause}\nCheck that it is whole, valid and saved as UTF-8."
        ) from error
    return meta["crs"], shapes, dict(zip(meta["fields"], columns, strict=True))


def _classes(
    path: str, shapes: np.ndarray, fields: dict[str, np.ndarray], class_field: str | None
) -> np.ndarray:
    """Return each shape's value in the class field."""
    if not len(shapes):
        raise InputError(f"{path} holds no shapes. Save the layer's edits.")
    # GDAL drops a geometry that it cannot parse, which would silently lose labels.
    if (lost := ~np.isfinite(shapely.bounds(shapes)).all(axis=1)).any():
        raise InputError(
            f"Shape {lost.argmax() + 1} of {path} has no readable geometry. Draw it again, or "
            "delete it."
        )
    alike = [name for name in fields if name.casefold() == (class_field or "class").casefold()]
    wanted = alike[0] if len(alike) == 1 else class_field
    field = choose(path, "field", {name: name for name in fields}, wanted, "`class_field`")
    return fields[field]


def _numbered(classes: np.ndarray, path: str) -> tuple[list[int], dict[int, str]]:
    """Return each shape's class number, and the names if the classes are named."""
    texts = [
        # NaN, which is unequal to itself, is an empty number. macOS spells accents apart.
        "" if value is None or value != value else normalize("NFC", " ".join(str(value).split()))
        for value in classes
    ]
    if "" in texts:
        raise InputError(f"Shape {texts.index('') + 1} of {path} has no class. Fill it in.")
    try:
        numbers = np.array(texts, float)
    except ValueError:
        names = sorted(set(texts), key=lambda name: (name.casefold(), name))
        for first, second in pairwise(names):
            if first.casefold() == second.casefold():
                raise InputError(
                    f"{path} has the classes {first!r} and {second!r}. Spell them alike, or apart."
                ) from None
        places = {name: number for number, name in enumerate(names, start=1)}
        return [places[text] for text in texts], dict(enumerate(names, start=1))
    require_class_numbers(numbers, path)
    return numbers.astype(int).tolist(), {}


def _to_pixels(points: np.ndarray, crs: str | None, scene: Scene, path: str) -> np.ndarray:
    """Turn (x, y) into (column, row). Where either side has no CRS, it is taken as the other's."""
    if scene.transform is None:
        if scene.control:
            raise InputError("The scene has only control points. Warp it before drawing labels.")
        # QGIS lays an image with no georeference out below the origin.
        return points * [1, -1] if np.median(points[:, 1]) < 0 else points
    places: Any = points.T
    if crs and scene.crs:
        try:
            places = np.array(warp.transform(crs, scene.crs, *places))
        except GDAL_ERRORS as error:
            raise InputError(
                f"The shapes of {path} lie outside the scene: their coordinates do not fit their "
                f"CRS ({crs[:40]}). Save the layer again with the right one."
            ) from error
    return np.nan_to_num(np.column_stack(~scene.transform @ places), nan=-1, posinf=-1, neginf=-1)


def _burn(shape: Any, scene: Scene) -> np.ndarray:
    """Return a shape's flat positions. A polygon too small to hold a centre takes one pixel."""
    left, top, right, bottom = np.floor(shape.bounds).clip(-1, 2**31).astype(int).tolist()
    box, found = Window(top, bottom + 1, left, right + 1).grown(0, scene.whole), []
    if min(box.shape) <= 0:
        return np.empty(0, np.int64)
    if shape.geom_type != "Point":
        for strip in box.cut(max(1, _STRIP_PIXELS // box.shape[1]), scene.shape[1]):
            corner = Affine.translation(strip.left, strip.top)
            rows, columns = np.nonzero(features.rasterize([shape], strip.shape, transform=corner))
            found.append((rows + strip.top) * scene.shape[1] + columns + strip.left)
    if sum(map(len, found)):
        return np.concatenate(found)
    columns, rows = np.floor(shapely.get_coordinates(shape.representative_point())).T
    return (rows * scene.shape[1] + columns)[box.holds(rows, columns)].astype(np.int64)
