"""Whatever GDAL reads, through rasterio."""

import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import rasterio
from rasterio.enums import ColorInterp, Interleaving, MaskFlags
from rasterio.errors import NotGeoreferencedWarning, RasterioError, RasterioIOError

from hyperpursuit.core.scene import Scene, Window, nanometres
from hyperpursuit.errors import InputError
from hyperpursuit.io import sidecar
from hyperpursuit.io.choice import choose

# GDAL's default cache is a twentieth of the machine's memory, and we read each block once.
_CACHE_BYTES = 32 * 2**20
# The time that rasterio takes to start a read grows with the square of the number of bands.
_MANY = 600
_RAW_DRIVERS = ("GTiff", "ENVI", "EHdr", "LAN")
_opening = threading.Lock()


@contextmanager
def quiet_gdal() -> Iterator[None]:
    """Many scenes have no georeference, which rasterio warns of at every opening."""
    with _opening, warnings.catch_warnings(), rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES):
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        yield


def driver_of(path: Path) -> str | None:
    """Return the name of the driver that opens a file, if one does."""
    with suppress(RasterioIOError), quiet_gdal(), rasterio.open(path.absolute()) as dataset:
        return str(dataset.driver)
    return None


def crs_of(source: str) -> Any:
    with suppress(RasterioIOError), quiet_gdal(), rasterio.open(source) as dataset:
        return dataset.crs or None
    return None


def open_gdal(path: Path, variable: str | None, option: str) -> Scene:
    source = str(path.absolute())
    with _reading(path), quiet_gdal(), rasterio.open(source) as dataset:
        parts = {name.rpartition(":")[2].strip("/"): name for name in dataset.subdatasets}
        if parts and (variable or not dataset.count):
            source = parts[choose(path, "array", {name: name for name in parts}, variable, option)]
    files, blocks = _files_behind(path)
    with _reading(path), quiet_gdal(), rasterio.open(source) as dataset:
        if not dataset.count or any("complex" in kind for kind in dataset.dtypes):
            raise InputError(f"{path} needs bands of real numbers. Convert it with GDAL.")
        pixels, flags = _Pixels(path, source, dataset, blocks), dataset.mask_flag_enums[0]
        has_mask = MaskFlags.per_dataset in flags and MaskFlags.alpha not in flags
        scene = Scene(
            pixels, dataset.driver, files, hidden=pixels.hidden if has_mask else None,
            **_band_metadata(path, dataset), **georeference_in(dataset),
        )  # fmt: skip
        alphas = [
            band for band, kind in enumerate(dataset.colorinterp) if kind == ColorInterp.alpha
        ]
    return _with_alpha(scene, alphas[-1]) if alphas and scene.shape[2] > 1 else scene


def georeference_in(dataset: Any) -> dict[str, Any]:
    """Return a dataset's georeference, as arguments of a Scene."""
    found = {}
    if not dataset.transform.is_identity:
        found = {"transform": dataset.transform, "crs": dataset.crs or None}
    points, crs = dataset.gcps
    control = {"gcps": points, "crs": crs} if points else {}
    return found | {"control": control | ({"rpcs": dataset.rpcs} if dataset.rpcs else {})}


class _Pixels:
    """Each thread reads through a handle of its own."""

    def __init__(self, path: Path, source: str, dataset: Any, blocks: list[Any]) -> None:
        """`blocks` are the shapes of the compressed ones, here or behind a virtual raster."""
        self._path, self._source, self._handles = path, source, threading.local()
        self.shape, self.dtype = (*dataset.shape, dataset.count), np.result_type(*dataset.dtypes)
        self.block = max(blocks or dataset.block_shapes, key=prod)
        # A subdataset may be compressed too. So many bands make any read as slow as decoding.
        self.compressed = bool(blocks) or source != str(path.absolute()) or dataset.count > _MANY
        self._by_pixel = dataset.interleaving == Interleaving.pixel and not dataset.compression
        self._mixed = len(set(dataset.dtypes)) > 1
        # Direct reads would pad a cut-off file with zeros, so the last pixel is read without.
        last = ((self.shape[0] - 1, self.shape[0]), (self.shape[1] - 1, self.shape[1]))
        if not dataset.compression:
            with rasterio.Env(GDAL_ONE_BIG_READ="NO"):
                dataset.read(dataset.count, window=last)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_handles": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _handles=threading.local())

    def __getitem__(self, where: tuple[slice, slice]) -> np.ndarray:
        window = tuple((part.start, part.stop) for part in where)
        shape = [stop - start for start, stop in window]
        # GDAL is many times faster with the layout of the raw file, or else of its own cache.
        if self._by_pixel:
            planes = np.empty((*shape, self.shape[2]), self.dtype).transpose(2, 0, 1)
        else:
            planes = np.empty((self.shape[2], *shape), self.dtype)
        with self._dataset() as dataset:
            if self._mixed:  # rasterio reads bands together only if they are of one type.
                for band, plane in enumerate(planes, start=1):
                    plane[:] = dataset.read(band, window=window)
            else:
                dataset.read(window=window, out=planes)
        return planes.transpose(1, 2, 0)

    def planes(self, window: Window) -> Iterator[tuple[int, np.ndarray]]:
        """Read a large block a few bands at a time, and let go of GDAL's copy of it at the end."""
        step = max(1, _CACHE_BYTES // (prod(window.shape) * self.dtype.itemsize))
        if step >= self.shape[2] or prod(window.shape) > prod(self.block):
            yield 0, self[window.slices()].transpose(2, 0, 1)
            return
        for first in range(0, self.shape[2], step := 1 if self._mixed else step):
            with self._dataset() as dataset:
                bands = dataset.indexes[first : first + step]
                planes = dataset.read(bands, window=(window[:2], window[2:]))
            yield first, planes
        del self._handles.dataset

    def hidden(self, window: Window) -> np.ndarray:
        with self._dataset() as dataset:
            return dataset.read_masks(1, window=(window[:2], window[2:])) == 0

    @contextmanager
    def _dataset(self) -> Iterator[Any]:
        with _reading(self._path):
            if not hasattr(self._handles, "dataset"):
                with quiet_gdal(), rasterio.Env(GTIFF_DIRECT_IO=self._by_pixel):
                    self._handles.dataset = rasterio.open(self._source)
            with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES, GDAL_ONE_BIG_READ="NO"):
                yield self._handles.dataset


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Some of GDAL's errors reach us as classes that rasterio does not export.
        if not (isinstance(error, RasterioError) or type(error).__name__.startswith("CPLE_")):
            raise
        cause = " ".join(str(error.__cause__ or error).split())
        raise InputError(
            f"Cannot read {path}: {cause}\nIt is cut off or damaged: copy it again."
        ) from error


def _band_metadata(path: Path, dataset: Any) -> dict[str, Any]:
    nodata = [None if value != value else value for value in dataset.nodatavals]
    tags = [{k.lower(): v for k, v in dataset.tags(band).items()} for band in dataset.indexes]
    found = {
        "nodata": dataset.nodata if len(set(nodata)) == 1 else tuple(nodata),
        "scales": np.array(dataset.scales),
        "offsets": np.array(dataset.offsets),
        "band_names": list(dataset.descriptions) if all(dataset.descriptions) else None,
    }
    try:
        flags = np.array([tag.get("bbl", 1) for tag in tags], float)
    except ValueError:
        raise InputError(f"The bad band flags (bbl) of {path} are not all numbers.") from None
    found["bad_bands"] = np.flatnonzero(flags == 0).tolist()
    with suppress(KeyError, ValueError):  # Not every band has a wavelength.
        centres = [
            tag.get("wavelength") or dataset.tags(band, "IMAGERY")["CENTRAL_WAVELENGTH_UM"]
            for band, tag in enumerate(tags, start=1)
        ]
        found["wavelengths"] = nanometres(np.array(centres, float))
    if dataset.count == 1:
        found["class_names"] = sidecar.read_names(path)
        with suppress(ValueError):  # No colour table.
            found["class_colours"] = dataset.colormap(1)
    return found


def _with_alpha(scene: Scene, band: int) -> Scene:
    """GDAL tags the fourth of four 8-bit bands as alpha, unasked. True alpha is mostly opaque."""
    # Nothing tags the last of many bands by accident, and a sample of them would be costly.
    windows = scene.sample_windows(96) if band < 16 else [Window(0, 1, 0, 1)]
    values = np.concatenate([scene.stored(window)[..., band].ravel() for window in windows])
    seen = values[values > 0]
    if len(seen) and np.mean(seen == seen.max()) < 0.5:
        note = f"Band {band + 1} is tagged as alpha, but is seldom opaque, and is used as data"
        return replace(scene, notes=[note])
    return replace(scene, alpha=band, bad_bands=sorted({*scene.bad_bands, band}))


def _files_behind(path: Path) -> tuple[list[Path], list[tuple[int, int]]]:
    """Return the file and all that it is read from, through virtual rasters at any depth.

    Also return the shapes of the blocks of those that are compressed.
    """
    files, blocks = {path.resolve(): path}, []
    for file in (queue := [path]):
        names = []
        with suppress(RasterioIOError), quiet_gdal(), rasterio.open(file.absolute()) as dataset:
            names = list(dataset.files)
            if dataset.driver != "VRT":
                if dataset.compression or dataset.driver not in _RAW_DRIVERS:
                    blocks += dataset.block_shapes[:1]
                files |= {p.resolve(): p for p in map(Path, names) if p.resolve() not in files}
                continue
            # GDAL leaves out a source that is no plain path, such as NETCDF:"a.nc":b.
            tree = ElementTree.fromstring(dataset.tags(ns="xml:VRT")["xml:VRT"])
            names += [item.text or "" for item in tree.iter() if item.tag.startswith("Source")]
        for name in set(names):
            bare = re.sub(r"^(/vsi\w+/|vrt://)+", "", name)
            for piece in map(Path, {bare, *re.split(r'["?]|(?<=\w\w):|(?<=\d):', bare)}):
                # Of a path into an archive, one of the parents is the file.
                for source in (file.parent / piece, piece, *piece.parents):
                    if source.is_file() and source.resolve() not in files:
                        files[source.resolve()] = source
                        queue.append(source)
    return list(files.values()), blocks
