"""Class names in a raster's .aux.xml, where GDAL keeps them and rasterio does not reach."""

import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree


def sidecar_of(raster: Path) -> Path:
    return raster.with_name(f"{raster.name}.aux.xml")


def read_names(raster: Path) -> list[str]:
    """Return the name of each value from 0 up, or nothing if there is no readable sidecar."""
    try:
        root = ElementTree.parse(sidecar_of(raster))
    except (OSError, ElementTree.ParseError):
        return []
    return [item.text or "" for item in root.iterfind("PAMRasterBand/CategoryNames/Category")]


def with_names(names: Mapping[int, str]) -> bytes:
    """Return a sidecar that names the values of a one-band raster."""
    root = ElementTree.Element("PAMDataset")
    band = ElementTree.SubElement(root, "PAMRasterBand", band="1")
    categories = ElementTree.SubElement(band, "CategoryNames")
    for value in range(max(names) + 1):
        name = re.sub(r"[\x00-\x1f]", " ", names.get(value, ""))  # XML forbids these.
        ElementTree.SubElement(categories, "Category").text = name
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8")
