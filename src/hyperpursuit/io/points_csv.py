"""Labelled points in a CSV file, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import shapely

from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.georeference import GPS, on_earth, real_crs
from hyperpursuit.io.layers import PIXELS, Layer, read_text

_HEADINGS = {
    "degrees": ("lon|long|lng|longitude", "lat|latitude"),
    "map": ("x|east|easting", "y|north|northing"),
    "pixels": ("col|column", "row"),
}
# Units, and words that say nothing about which coordinate a column holds.
_ASIDES = r"\(.*\)|\[.*\]|decimal|deg(rees?)?|dd|wgs ?84|gps|utm|point|pixel|coord(inate)?|\bm\b"
# How R and spreadsheets write an empty cell.
_EMPTY = ("NA", "N/A", "n/a", "#N/A", "NULL", "NaN", "nan")
_HEADER_WITHIN = 50
_SEXAGESIMAL = re.compile(
    r"([NSEW])? *(-)?{0} *(?:[°º] *(?:{0} *['′’] *(?:{0} *(?:\"|″|”|'')? *)?)?)?([NSEW])?".format(
        r"(\d+(?:\.\d+)?)"
    )
)

Row = tuple[int, list[str]]


def read_points(path: Path, scene: Scene, crs: Any, encoding: str | None) -> Layer:
    """Read the points by the pair of coordinates that suits the scene best."""
    headings, rows = _table(path, read_text(path, encoding))
    pairs = _coordinate_columns(headings)
    if on_earth(scene):
        order = ["map", "degrees", "pixels"] if crs else ["degrees", "map", "pixels"]
    else:
        order = ["map", "pixels", "degrees"] if scene.transform else ["pixels", "map", "degrees"]
    filled = [
        kind for kind in order if kind in pairs and any(row[pairs[kind][0][0]] for _, row in rows)
    ]
    if not filled:
        raise InputError(f"{path} holds no points below its headings. Check the file.")
    kind = filled[0]
    if twice := [headings[column] for found in pairs[kind] if len(found) > 1 for column in found]:
        raise InputError(f"{path} has the columns {' and '.join(twice)}. Rename all but one.")
    (across,), (down,) = pairs[kind]
    points = _numbers([row[c] for _, row in rows for c in (across, down)], kind).reshape(-1, 2)
    if kind == "pixels":
        points, crs = points + 0.5, PIXELS
    elif kind == "degrees":
        points[abs(points) > [360, 90]] = np.nan
        given = real_crs(crs)
        crs = given if given and given.is_geographic else GPS
    placed = np.isfinite(points).all(axis=1)
    shapes = shapely.points(np.nan_to_num(points))
    shapes[~placed] = None
    coordinates = {column for pair in pairs.values() for found in pair for column in found}
    fields: dict[str, np.ndarray] = {}
    for column, heading in enumerate(headings):
        if heading and column not in coordinates:
            name = f"{heading} (column {column + 1})" if headings.count(heading) > 1 else heading
            fields[name] = np.array([row[column] for _, row in rows], object)
    faults = {
        place: f"Line {line} of {path} has {row[across]!r} and {row[down]!r} for its coordinates. "
        f"Write {'degrees' if kind == 'degrees' else 'numbers'}, all with the same decimal mark"
        for place, (line, row) in enumerate(rows)
        if not placed[place]
    }
    return Layer(path.stem, shapes, fields, crs, faults=faults)


def _table(path: Path, text: str) -> tuple[list[str], list[Row]]:
    """Return the first row that names coordinates, and the rows with content below it."""
    for delimiter in ",;\t|":
        rows = _rows(path, text, delimiter)
        for _, (_, headings) in zip(range(_HEADER_WITHIN), rows, strict=False):
            if not _coordinate_columns(headings):
                continue
            body = [(line, row) for line, row in rows if any(row) and row != headings]
            for line, row in body:
                if any(row[len(headings) :]):
                    raise InputError(
                        f"Line {line} of {path} has more cells than there are headings. Put "
                        f"quotes around a value that holds a {delimiter!r}."
                    )
                row += [""] * (len(headings) - len(row))
            return headings, body
    raise InputError(
        f"{path} has no headings for coordinates. Name two columns longitude and latitude, "
        "x and y, or row and column."
    )


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, ["" if cell.strip() in _EMPTY else cell.strip() for cell in row]
    except csv.Error as error:
        raise InputError(f"Cannot read line {reader.line_num} of {path}: {error}.") from error


def _coordinate_columns(headings: list[str]) -> dict[str, list[list[int]]]:
    """Return, for each kind of coordinates present, the columns that could be x, and y."""
    plain = (normalize("NFKC", heading).lower().replace("_", " ") for heading in headings)
    words = [re.sub(rf"{_ASIDES}|\W", "", heading) for heading in plain]
    pairs = {
        kind: [[c for c, word in enumerate(words) if re.fullmatch(name, word)] for name in names]
        for kind, names in _HEADINGS.items()
    }
    return {kind: pair for kind, pair in pairs.items() if all(pair)}


def _numbers(cells: list[str], kind: str) -> np.ndarray:
    """Return the cells as numbers, with NaN for each that is none.

    All have the decimal mark that fits most. Where both fit, as in 1,024, a row is a whole number.
    """
    tidy = _decimal_degrees if kind == "degrees" else partial(re.sub, r"[\s'’]", "")
    cells = [tidy(cell.replace("−", "-")) for cell in cells]
    readings = []
    for mark, group in (".,", ",."):
        whole = rf"\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+"
        number = re.compile(rf"(?=[+-]?[{mark}]?\d)[+-]?({whole})([{mark}]\d*)?([eE][+-]?\d+)?")
        plain = [
            c.replace(group, "").replace(mark, ".") if number.fullmatch(c) else "nan" for c in cells
        ]
        readings.append(np.array(plain, float).clip(-1e30, 1e30))
    return min(readings, key=lambda r: (np.isnan(r).sum(), (kind == "pixels") * np.nansum(r % 1)))


def _decimal_degrees(text: str) -> str:
    """Degrees have no thousands, so a comma is a decimal mark. They may be as in 52°25'12"N."""
    text = text.replace(",", ".")
    if not (found := _SEXAGESIMAL.fullmatch(text)):
        return text
    before, sign, *parts, after = found.groups("")
    value = sum(float(part or 0) / 60**place for place, part in enumerate(parts))
    return str(-value if sign or {before, after} & {"S", "W"} else value)
