"""Class names in a raster's .aux.xml, where GDAL keeps them and rasterio does not reach."""

import re
from pathlib import Path
from xml.etree.ElementTree import (
    Element,
    ParseError,
    SubElement,
    fromstring,
    indent,
    parse,
    tostring,
)

from hyperpursuit.core.legend import Legend

# The name, type and use of each column of an attribute table, in GDAL's numbers.
_VALUE, _NAME, _TEXT = "5", "2", "2"
_COLUMNS = (
    ("Value", "0", _VALUE), ("Class", _TEXT, _NAME),
    ("Red", "0", "6"), ("Green", "0", "7"), ("Blue", "0", "8"),
)  # fmt: skip


def sidecar_of(raster: Path) -> Path:
    return raster.with_name(f"{raster.name}.aux.xml")


def read_names(raster: Path) -> dict[int, str]:
    """Return the names of a raster's values, from its categories or its attribute table."""
    try:
        root = parse(raster if raster.suffix.lower() == ".vrt" else sidecar_of(raster))
        names = dict(enumerate(item.text for item in root.iterfind("*/CategoryNames/Category")))
        uses = [item.text for item in root.iterfind("*/GDALRasterAttributeTable/FieldDefn/Usage")]
        if not names and _NAME in uses:
            for place, row in enumerate(root.iterfind("*/GDALRasterAttributeTable/Row")):
                value = float(row[uses.index(_VALUE)].text or "") if _VALUE in uses else place
                names[int(value)] = row[uses.index(_NAME)].text
    except (OSError, ParseError, ValueError, IndexError):
        return {}
    return {value: name for value, name in names.items() if name}


def with_legend(sidecar: bytes, legend: Legend) -> bytes:
    """Add the classes of a one-band raster to its sidecar, which may be empty.

    QGIS makes its legend from the attribute table; a colour table has a row for every value.
    """
    root = fromstring(sidecar) if sidecar else Element("PAMDataset")
    band = SubElement(root, "PAMRasterBand", band="1")
    titles = [re.sub(r"[\x00-\x1f]", " ", title) for title in legend.titles]  # XML forbids these.
    names = {0: "Unclassified", **dict(zip(legend.numbers, titles, strict=True))}
    categories = SubElement(band, "CategoryNames")
    for value in range(max(names) + 1):
        SubElement(categories, "Category").text = names.get(value, "")
    table = SubElement(band, "GDALRasterAttributeTable", tableType="thematic")
    for place, column in enumerate(_COLUMNS):
        field = SubElement(table, "FieldDefn", index=str(place))
        for tag, text in zip(("Name", "Type", "Usage"), column, strict=True):
            SubElement(field, tag).text = text
    for place, number in enumerate(legend.numbers):
        row = SubElement(table, "Row", index=str(place))
        for cell in (number, titles[place], *legend.colours[place]):
            SubElement(row, "F").text = str(cell)
    indent(root)
    return tostring(root, "utf-8")
