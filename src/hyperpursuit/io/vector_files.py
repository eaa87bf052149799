"""Layers of shapes, from whatever GDAL reads and from ENVI's regions of interest."""

import json
import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import shapely

from hyperpursuit.errors import InputError
from hyperpursuit.io.georeference import GPS
from hyperpursuit.io.layers import PIXELS, Layer, decoding, read_text


def files_of(path: Path) -> list[Path]:
    """Return the files that make up a set of layers."""
    if path.is_dir():
        return sorted(path.iterdir())
    if path.suffix.lower() != ".shp":
        return [path]
    parts = (".shp", ".shx", ".dbf", ".prj", ".cpg")
    return [f for f in path.parent.iterdir() if f.stem == path.stem and f.suffix.lower() in parts]


def gdal_layers(path: Path, encoding: str | None) -> list[Layer]:
    """Return the layers that hold shapes."""
    import pyogrio  # Slow to import.
    from pyogrio.errors import DataLayerError, DataSourceError

    suffix, layers = path.suffix.lower(), []
    try:
        with decoding(path, encoding), _source(path, encoding) as source:
            names = [name for name, kind in pyogrio.list_layers(source) if kind]
            if suffix == ".gpx":  # GDAL lists the vertices of routes and tracks again.
                names = [name for name in names if not name.endswith("_points")]
            for name in names:
                options = {"layer": name, "force_2d": True, "datetime_as_string": True}
                if suffix in (".shp", ".zip"):
                    # pyogrio says UTF-8 where GDAL found a declared encoding to convert from.
                    declared = pyogrio.read_info(source, layer=name)["encoding"] == "UTF-8"
                    options["encoding"] = encoding or (None if declared else "UTF-8")
                meta, _, geometry, columns = pyogrio.raw.read(source, **options)
                shapes = shapely.from_wkb(geometry, on_invalid="fix")
                fields = dict(zip(meta["fields"], columns, strict=True))
                crs = GPS if suffix in (".gpx", ".kml", ".kmz") else meta["crs"]
                # GDAL numbers the KML folders that share a name.
                layers.append(Layer(re.sub(r" \(#\d+\)$", "", name), shapes, fields, crs))
    except (DataSourceError, DataLayerError, shapely.errors.GEOSException) as error:
        cause = " ".join(str(error).partition(";")[0].split())
        raise InputError(
            f"Cannot read {path}: {cause}\nCheck that it is whole, valid and saved as UTF-8."
        ) from error
    if suffix in (".kml", ".kmz"):
        _require_every_placemark(path, sum(len(layer.shapes) for layer in layers))
    return [layer for layer in layers if len(layer.shapes)]


def roi_layers(path: Path, shape: tuple[int, ...], encoding: str | None) -> list[Layer]:
    """Return each definition in ENVI's ROI XML as a layer, named after its region."""
    try:
        with decoding(path, encoding):
            text = read_text(path, encoding) if encoding else path.read_bytes()
            root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(
            f"Cannot read {path}: {error}. Check that it is whole, or give its `encoding`."
        ) from error
    if root.tag != "RegionsOfInterest":
        raise InputError(f"{path} is XML, but not ENVI's regions of interest. Check the path.")
    layers = []
    for region in root.iter("Region"):
        name = region.get("name", "")
        colour = [min(int(part), 255) for part in re.findall(r"\d+", region.get("color", ""))]
        for definition in region:
            try:
                shapes, crs = _roi_shapes(definition, shape)
            except (ValueError, shapely.errors.GEOSException) as error:
                raise InputError(
                    f"Cannot use the region {name!r} of {path}: {error}. "
                    "Export the regions from ENVI as a shapefile or a classification image."
                ) from error
            classes = {"class": np.full(len(shapes), name, object)}
            layers.append(Layer(name, shapes, classes, crs, colour if len(colour) == 3 else ()))
    return [layer for layer in layers if len(layer.shapes)]


def _roi_shapes(definition: ElementTree.Element, shape: tuple[int, ...]) -> tuple[np.ndarray, Any]:
    def vertices(element: ElementTree.Element) -> list[np.ndarray]:
        lists = (item.text or "" for item in element.iter("Coordinates"))
        return [np.array(text.split(), float).reshape(-1, 2) for text in lists]

    if definition.tag == "PixelDef":
        size = re.search(r"dims=(\d+),\s*(\d+)", definition.findtext("SpatialRef", ""))
        if size and (int(size[2]), int(size[1])) != shape[:2]:
            raise ValueError(f"its pixels are those of an image of {size[2]} × {size[1]}")
        return shapely.points(np.vstack([np.empty((0, 2)), *vertices(definition)]) + 0.5), PIXELS
    if definition.tag != "GeometryDef":
        raise ValueError(f"it has a {definition.tag}, and only shapes and pixels are read")
    shapes = []
    for element in definition:
        if polygons := list(element.iter("Polygon")):
            shapes += [shapely.Polygon(outer, holes) for outer, *holes in map(vertices, polygons)]
        else:
            kind = shapely.MultiPoint if "Point" in element.tag else shapely.LineString
            shapes += map(kind, vertices(element))
    crs = definition.findtext("CoordSysStr", "").strip()
    return np.array(shapes, object), PIXELS if crs.lower() in ("", "none") else crs


@contextmanager
def _source(path: Path, encoding: str | None) -> Iterator[Path]:
    """Yield the file, or a copy of it that GDAL will not misread."""
    with warnings.catch_warnings(), tempfile.TemporaryDirectory() as folder:
        warnings.simplefilter("ignore")  # GDAL's remarks on ids and third dimensions.
        copy = Path(folder, re.sub("[!;]", "_", path.name))
        if path.suffix.lower() in (".geojson", ".json"):
            copy.write_text(_with_every_feature(path, read_text(path, encoding)), "utf-8")
        elif re.search("[!;]", str(path.absolute())) and path.is_file():
            for file in files_of(path):  # pyogrio would split the path there, as a URI.
                shutil.copyfile(file, copy.with_suffix(file.suffix))
        else:
            copy = path.absolute()
        yield copy


def _with_every_feature(path: Path, text: str) -> str:
    """GDAL skips in silence a feature whose type is not exactly "Feature"."""
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} of {path} is not JSON: {error.msg}.") from error
    if isinstance(content, dict) and str(content.get("type")).lower() == "featurecollection":
        features = content.get("features")
        if not isinstance(features, list) or not all(isinstance(f, dict) for f in features):
            raise InputError(f"The features of {path} are not a list of objects. Correct them.")
        typed = [feature | {"type": "Feature"} for feature in features]
        return json.dumps(content | {"type": "FeatureCollection", "features": typed})
    return text


def _require_every_placemark(path: Path, read: int) -> None:
    """GDAL skips in silence a placemark that has no shape that it knows."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            text = b"".join(archive.read(n) for n in archive.namelist() if n.endswith(".kml"))
    else:
        text = path.read_bytes()
    found = re.findall(rb"<!--.*?-->|<(?:\w+:)?(Placemark)\b", text, re.DOTALL).count(b"Placemark")
    if found > read:
        raise InputError(
            f"{found - read} of the {found} placemarks of {path} have no readable geometry. "
            "Draw them again, or delete them."
        )
