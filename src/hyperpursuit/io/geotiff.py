"""Build GeoTIFFs in memory, where they are small, so that no failure can leave half of one."""

from typing import Any

import numpy as np
from rasterio.io import MemoryFile

from hyperpursuit.core.legend import Legend
from hyperpursuit.core.scene import Scene
from hyperpursuit.io.gdal import quiet_gdal


class GeoTiff:
    """A compressed image, written from the top down."""

    def __init__(self, shape: tuple[int, ...], dtype: Any, **profile: Any) -> None:
        self._memory = MemoryFile()
        rows, columns, bands = shape
        with quiet_gdal():
            self.dataset = self._memory.open(
                driver="GTiff", height=rows, width=columns, count=bands, dtype=dtype,
                compress="deflate", zlevel=3, bigtiff="if_safer", **profile,
            )  # fmt: skip

    def write(self, top: int, rows: np.ndarray) -> None:
        """Write rows × columns, or rows × columns × bands."""
        planes = np.atleast_3d(rows).transpose(2, 0, 1)
        with quiet_gdal():
            self.dataset.write(planes, window=((top, top + len(rows)), (0, rows.shape[1])))

    def content(self) -> bytes:
        self.dataset.close()
        with self._memory:
            return self._memory.read()


def decoded(content: bytes) -> np.ndarray:
    """Return the first band of a GeoTIFF."""
    with quiet_gdal(), MemoryFile(content) as memory, memory.open() as dataset:
        return dataset.read(1)


def class_map(shape: tuple[int, ...], legend: Legend, **georeference: Any) -> GeoTiff:
    """Start a map of class numbers, with a colour table and 0 for no class."""
    dtype = np.min_scalar_type(max(legend.numbers))
    tiff = GeoTiff((*shape[:2], 1), dtype, nodata=0, photometric="palette", **georeference)
    colours = {n: (*colour, 255) for n, colour in zip(legend.numbers, legend.colours, strict=True)}
    tiff.dataset.write_colormap(1, {0: (0, 0, 0, 0), **colours})
    tiff.dataset.set_band_description(1, "Class")
    return tiff


def georeference_of(scene: Scene) -> dict[str, Any]:
    """Return the arguments that put a new file on the scene's grid."""
    grid = {"crs": scene.crs, "transform": scene.transform} if scene.transform else {}
    return {**scene.control, **grid}
