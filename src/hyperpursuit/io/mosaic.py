"""One VRT that shows many class maps side by side."""

from collections import Counter
from collections.abc import Sequence
from os.path import relpath
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, fromstring, indent, tostring

import numpy as np
import rasterio
import rasterio.shutil
from rasterio.dtypes import dtype_rev, typename_fwd
from rasterio.io import MemoryFile
from rasterio.transform import Affine
from rasterio.vrt import WarpedVRT
from rasterio.warp import transform_bounds

from hyperpursuit.core.legend import Legend
from hyperpursuit.io.gdal import quiet_gdal
from hyperpursuit.io.sidecar import with_legend


def mosaic(maps: Sequence[Path], legend: Legend, folder: Path) -> tuple[bytes, dict[Path, bytes]]:
    """Return a VRT to lie in `folder`, and the further VRTs that it needs, by their paths.

    Its grid is north-up, with the commonest CRS and that CRS's finest pixels. A map in another
    CRS, or a turned one, is warped. Where maps overlap, the later lies on top.
    """
    grids, warped = {}, {}
    with quiet_gdal():
        for path in maps:
            with rasterio.open(path) as file:
                # A map with no grid lies below the origin, where QGIS would show it.
                grid = file.transform if file.crs else Affine.scale(1, -1)
                grids[path], dtype = (file.crs, grid, file.shape), file.dtypes[0]
        crs = Counter(grid[0] for grid in grids.values()).most_common(1)[0][0]
        size = min(np.hypot(grid.a, grid.d) for own, grid, _ in grids.values() if own == crs)
        sources = []
        for path, (own, grid, shape) in grids.items():
            if own != crs or grid.b or grid.d or grid.e > 0:
                content, grid, shape = _warped(path, crs, size)
                warped[path := path.with_name("warped.vrt")] = content
            sources.append((path, grid, shape))
    boxes = np.array([(*(g @ (0, 0)), *(g @ shape[::-1])) for _, g, shape in sources])
    whole = Affine(size, 0, boxes[:, 0].min(), 0, -size, boxes[:, 1].max())
    corners = np.array([(*(~whole @ box[:2]), *(~whole @ box[2:])) for box in boxes]).round(6)
    width, height = np.ceil(corners[:, 2:].max(axis=0)).astype(int)
    root = Element("VRTDataset", rasterXSize=str(width), rasterYSize=str(height))
    SubElement(root, "SRS").text = crs and crs.to_wkt()
    SubElement(root, "GeoTransform").text = ", ".join(map(str, whole.to_gdal()))
    band = SubElement(root, "VRTRasterBand", dataType=typename_fwd[dtype_rev[dtype]], band="1")
    SubElement(band, "NoDataValue").text = str(legend.blank)
    SubElement(band, "ColorInterp").text = "Palette"
    table, colours = (
        SubElement(band, "ColorTable"),
        dict(zip(legend.numbers, legend.colours, strict=True)),
    )
    for number in range(max(colours) + 1):
        shade = (*colours[number], 255) if number in colours else (0, 0, 0, 0)
        SubElement(table, "Entry", {f"c{n}": str(part) for n, part in enumerate(shade, start=1)})
    band.extend(fromstring(with_legend(b"", legend))[0])
    for (path, _, shape), (left, top, right, bottom) in zip(sources, corners, strict=True):
        source = SubElement(band, "ComplexSource")
        name = SubElement(source, "SourceFilename", relativeToVRT="1")
        name.text = Path(relpath(path, folder)).as_posix()
        SubElement(source, "SourceBand").text = "1"
        _rectangle(source, "SrcRect", 0, 0, *shape[::-1])
        _rectangle(source, "DstRect", left, top, right - left, bottom - top)
        SubElement(source, "NODATA").text = str(legend.blank)
    indent(root)
    return tostring(root, "utf-8"), warped


def _rectangle(source: Element, tag: str, *numbers: float) -> None:
    names = "xOff", "yOff", "xSize", "ySize"
    SubElement(source, tag, dict(zip(names, map(str, numbers), strict=True)))


def _warped(path: Path, crs: object, size: float) -> tuple[bytes, Affine, tuple[int, int]]:
    """Return a VRT to lie beside a map, which shows it north-up in `crs`; and its grid."""
    with rasterio.open(path) as file, MemoryFile(ext=".vrt") as memory:
        x, y = file.transform @ (
            np.array([0, 0, 1, 1]) * file.width,
            np.array([0, 1, 0, 1]) * file.height,
        )
        left, bottom, right, top = transform_bounds(
            file.crs, crs, x.min(), y.min(), x.max(), y.max()
        )
        grid = Affine(size, 0, left, 0, -size, top)
        height, width = int(np.ceil((top - bottom) / size)), int(np.ceil((right - left) / size))
        with WarpedVRT(file, crs=crs, transform=grid, width=width, height=height) as view:
            rasterio.shutil.copy(view, memory.name, driver="VRT")
        root = fromstring(memory.read())
    for name in root.iter("SourceDataset"):
        name.text, name.attrib["relativeToVRT"] = path.name, "1"
    return tostring(root, "utf-8"), grid, (height, width)
