"""Shapes with fields, whatever kind of file they come from."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
VECTOR_SUFFIXES = (
    ".gpkg", ".shp", ".geojson", ".json", ".fgb", ".kml", ".kmz", ".gpx", ".gml", ".zip", ".gdb",
    ".xml", *TABLE_SUFFIXES,
)  # fmt: skip
# In place of a CRS: x counts the scene's columns and y its rows, from its top left corner.
PIXELS = "pixels"


class Layer(NamedTuple):
    """Shapes, None where one is unreadable, and each field's value for each."""

    name: str
    shapes: np.ndarray
    fields: Mapping[str, np.ndarray]
    crs: Any
    colour: Sequence[int] = ()
    # Why a shape is unreadable, where that is known.
    faults: Mapping[int, str] = {}


def holds_shapes(source: Any) -> bool:
    if isinstance(source, str | PathLike):
        return Path(source).suffix.lower() in VECTOR_SUFFIXES
    return hasattr(source, "geom_type")


def read_text(path: Path, encoding: str | None) -> str:
    with decoding(path, encoding):
        return path.read_text(encoding or "utf-8").removeprefix("\ufeff")


@contextmanager
def decoding(path: Path, encoding: str | None) -> Iterator[None]:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"`encoding` is {encoding!r}, which is not known. Try cp1252.") from None
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"The text in {path} is not {encoding or 'UTF-8'}. Save it as UTF-8, or give its "
            "`encoding`, such as cp1252 or utf-16."
        ) from error
