"""Build GeoTIFFs in memory, where they are small, so that no failure can leave half of one."""

import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rasterio
from rasterio.crs import CRS
from rasterio.enums import MaskFlags
from rasterio.io import MemoryFile

from hyperpursuit.core.legend import Legend
from hyperpursuit.core.scene import Scene
from hyperpursuit.io.gdal import quiet_gdal
from hyperpursuit.io.georeference import map_grid
from hyperpursuit.io.sidecar import sidecar_of, with_legend


class Encoded(NamedTuple):
    """A GeoTIFF, and its .aux.xml if it needs one: for names, or a CRS that TIFF cannot hold."""

    image: bytes
    sidecar: bytes

    def files(self, path: Path) -> dict[Path, bytes]:
        return ({sidecar_of(path): self.sidecar} if self.sidecar else {}) | {path: self.image}


class GeoTiff:
    """A compressed image, written from the top down, with the georeference of a scene."""

    def __init__(
        self, shape: tuple[int, ...], dtype: Any, like: Scene | None = None, **profile: Any
    ) -> None:
        folder = uuid.uuid4().hex
        self._memory = MemoryFile(dirname=folder, filename="image.tif")
        self._sidecar = MemoryFile(dirname=folder, filename="image.tif.aux.xml")
        # A swath can be laid on its grid only once it is whole.
        self._swath = like.swath if like else None
        self._held = np.empty(shape if self._swath else 0, dtype)
        rows, columns = self._swath.shape if self._swath else shape[:2]
        with quiet_gdal():
            self.dataset = self._memory.open(
                driver="GTiff", height=rows, width=columns, count=shape[2], dtype=dtype,
                compress="deflate", zlevel=3, bigtiff="if_safer",
                **(_georeference_of(like) if like else {}), **profile,
            )  # fmt: skip

    def write(self, top: int, rows: np.ndarray) -> None:
        """Write rows × columns, or rows × columns × bands."""
        if self._swath:
            self._held[top : top + len(rows)] = np.atleast_3d(rows)
            return
        planes = np.atleast_3d(rows).transpose(2, 0, 1)
        with quiet_gdal():
            self.dataset.write(planes, window=((top, top + len(rows)), (0, rows.shape[1])))

    def finished(self, legend: Legend | None = None, known: Sequence[np.ndarray] = ()) -> Encoded:
        """`known` is a mask of the pixels that have data, as strips of packed bits."""
        if self._swath:
            for band, plane in enumerate(np.moveaxis(self._held, 2, 0), start=1):
                self.dataset.write(self._swath.gridded(plane, self.dataset.nodata or 0), band)
        if known:
            self._write_mask(known)
        self.dataset.close()
        with self._memory, self._sidecar:
            image, sidecar = self._memory.read(), self._sidecar.read()
        return Encoded(image, with_legend(sidecar, legend) if legend else sidecar)

    def _write_mask(self, packed: Sequence[np.ndarray]) -> None:
        width = self._held.shape[1] if self._swath else self.dataset.width
        strips: Iterable[np.ndarray] = (np.unpackbits(bits, 1, width) for bits in packed)
        if self._swath:
            strips = [self._swath.gridded(np.vstack([*strips]), 0)]
        top = 0
        with quiet_gdal(), rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True):
            for known in strips:
                window = (top, top := top + len(known)), (0, known.shape[1])
                self.dataset.write_mask(known * 255, window=window)


def decoded(tiff: Encoded, mask: bool = False) -> np.ndarray:
    """Return the first band of a GeoTIFF; or which pixels its own mask hides, if it has one."""
    with quiet_gdal(), MemoryFile(tiff.image) as memory, memory.open() as dataset:
        if not mask:
            return dataset.read(1)
        return (dataset.read_masks(1) == 0) & (MaskFlags.per_dataset in dataset.mask_flag_enums[0])


def class_map(shape: tuple[int, ...], legend: Legend, like: Scene | None = None) -> GeoTiff:
    """Start a map of class numbers, with a colour table and the legend's blank for no class."""
    dtype = np.min_scalar_type(max(legend.blank, *legend.numbers))
    tiff = GeoTiff((*shape[:2], 1), dtype, like, nodata=legend.blank, photometric="palette")
    colours = {n: (*colour, 255) for n, colour in zip(legend.numbers, legend.colours, strict=True)}
    tiff.dataset.write_colormap(1, {legend.blank: (0, 0, 0, 0), **colours})
    tiff.dataset.set_band_description(1, "Class")
    return tiff


def _georeference_of(scene: Scene) -> dict[str, Any]:
    crs, transform = map_grid(scene)
    found = {**scene.control, **({"crs": crs, "transform": transform} if transform else {})}
    # rasterio cannot write control points with None for their CRS.
    return found | {"crs": found["crs"] or CRS()} if "gcps" in found else found
