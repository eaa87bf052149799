"""Write points to visit, in files that serve as labels once their `class` is filled in."""

import csv
import io
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from hyperpursuit.errors import InputError
from hyperpursuit.io.georeference import lonlat

Point = dict[str, Any]


def points_at(
    scene: Any, rows: np.ndarray, columns: np.ndarray, fields: Mapping[str, Sequence] = {}
) -> list[Point]:
    """Describe pixels by number from 1, row, column, longitude and latitude if known, `fields`."""
    table: dict[str, Any] = {"point": np.arange(len(rows)) + 1, "row": rows, "column": columns}
    if (places := lonlat(scene, rows, columns)) is not None:
        table["longitude"], table["latitude"] = np.round(places, 9)
    values = [np.asarray(column).tolist() for column in (*table.values(), *fields.values())]
    return [dict(zip([*table, *fields], row, strict=True)) for row in zip(*values, strict=True)]


def check_points_file(path: Path, scene: Any) -> None:
    """Refuse, before any work, a kind of file that cannot hold this scene's points."""
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path} would hold points. End its name in .gpkg, .gpx or .csv.")
    middle = (np.array([size // 2]) for size in scene.shape[:2])
    if path.suffix.lower() == ".gpx" and lonlat(scene, *middle) is None:
        raise InputError(
            f"{path} needs longitudes and latitudes, but the image has no CRS to give them. "
            "End the name in .csv or .gpkg."
        )


def points_file(path: Path, scene: Any, points: Sequence[Point]) -> bytes:
    """Return the content of a GeoPackage, GPX or CSV file, by suffix, with an empty `class`."""
    check_points_file(path, scene)
    return _WRITERS[path.suffix.lower()]([point | {"class": None} for point in points], scene)


def spreadsheet(points: list[Point], _scene: Any = None) -> bytes:
    """Return rows as a CSV file in which all text stays text."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(points[0])
    for point in points:
        # The apostrophe keeps a spreadsheet from running a class's name as a formula.
        writer.writerow(
            f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value
            for value in point.values()
        )
    # Excel needs the byte order mark to read accents, and other programs are better without it.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _gpx(points: list[Point], _scene: Any) -> bytes:
    spaces = {"xmlns": "http://www.topografix.com/GPX/1/1", "xmlns:ogr": "http://osgeo.org/gdal"}
    root = ElementTree.Element("gpx", {"version": "1.1", "creator": "hyperpursuit"} | spaces)
    for point in points:
        fields = {
            name: re.sub(r"[\x00-\x1f]", " ", "" if value is None else str(value))  # XML's rule
            for name, value in point.items()
            if name not in ("point", "longitude", "latitude")
        }
        longitude = (point["longitude"] + 180) % 360 - 180
        waypoint = ElementTree.SubElement(
            root, "wpt", lat=f"{point['latitude']:.9f}", lon=f"{longitude:.9f}"
        )
        ElementTree.SubElement(waypoint, "name").text = str(point["point"])
        # A receiver shows the description, and a GIS the extensions.
        described = "; ".join(f"{name}: {text}" for name, text in fields.items() if text)
        ElementTree.SubElement(waypoint, "desc").text = described
        extensions = ElementTree.SubElement(waypoint, "extensions")
        for name, text in fields.items():
            ElementTree.SubElement(extensions, f"ogr:{name}").text = text
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True, short_empty_elements=False)


def _geopackage(points: list[Point], scene: Any) -> bytes:
    import pyogrio.raw  # Slow to import.
    import shapely

    table = {name: np.array([point[name] for point in points]) for name in points[0]}
    x, y, crs = table["column"] + 0.5, table["row"] + 0.5, None
    if scene.transform:
        (x, y), crs = scene.transform @ (x, y), scene.crs and scene.crs.to_wkt()
    elif "longitude" in table:
        x, y, crs = table["longitude"], table["latitude"], "EPSG:4326"
    else:
        y = -y  # QGIS lays an image with no georeference out below the origin.
    columns = [c.astype(object) if c.dtype.kind == "U" else c for c in table.values()]
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        pyogrio.raw.write(
            content, shapely.to_wkb(shapely.points(x, y)), columns, list(table),
            layer="points", driver="GPKG", geometry_type="Point", crs=crs,
        )  # fmt: skip
    return content.getvalue()


_WRITERS = {".csv": spreadsheet, ".gpx": _gpx, ".gpkg": _geopackage}
