"""Whatever GDAL reads, through rasterio."""

import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.enums import ColorInterp, Interleaving, MaskFlags
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from hyperpursuit.core.scene import Window
from hyperpursuit.errors import InputError
from hyperpursuit.io import envi, sidecar
from hyperpursuit.io.choice import choose
from hyperpursuit.io.memory_map import MemoryMap
from hyperpursuit.io.raster import Raster

# GDAL's default cache is a twentieth of the machine's memory, and we read each block once.
_CACHE_BYTES = 32 * 2**20
_opening = threading.Lock()


@contextmanager
def quiet_gdal() -> Iterator[None]:
    """Many scenes have no georeference, which rasterio warns of at every opening."""
    with _opening, warnings.catch_warnings(), rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES):
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        yield


class GdalRaster(Raster):
    """Each thread reads through a handle of its own."""

    def __init__(self, path: Path, variable: str | None, option: str) -> None:
        named_header = path if path.suffix.lower() == ".hdr" else None
        self._path = path = envi.data_file(path) if named_header else path
        self._by_pixel = False
        self._handles, self._source = threading.local(), str(path.absolute())
        header = envi.header_file(path)
        if header and (text := envi.unmarked(header)) and path.suffix.lower() != ".tif":
            self._folder = tempfile.TemporaryDirectory()
            link = Path(self._folder.name, "scene")
            link.symlink_to(path.absolute())
            link.with_suffix(".hdr").write_bytes(text)
            self._source = str(link)
        with self._dataset() as dataset:
            self.files = [path, *map(Path, dataset.files), *filter(None, [header])]
            parts = {name.rpartition(":")[2].strip("/"): name for name in dataset.subdatasets}
            if parts and (variable or not dataset.count):
                self._source = parts[choose(path, "array", {n: n for n in parts}, variable, option)]
                del self._handles.dataset
        with self._dataset() as dataset:
            self._describe(dataset)
        # The last pixel shows a cut-off file at once. GDAL takes its options as a file opens.
        self.read(Window(self.shape[0] - 1, self.shape[0], self.shape[1] - 1, self.shape[1]))
        self._handles = threading.local()

    @contextmanager
    def _dataset(self) -> Iterator[Any]:
        try:
            if not hasattr(self._handles, "dataset"):
                with quiet_gdal(), rasterio.Env(GTIFF_DIRECT_IO=self._by_pixel):
                    self._handles.dataset = rasterio.open(self._source)
            # Direct reads of raw formats would pad a cut-off file with zeros.
            with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES, GDAL_ONE_BIG_READ="NO"):
                yield self._handles.dataset
        except (RasterioError, rasterio._err.CPLE_BaseError) as error:
            if hasattr(self._handles, "dataset"):
                advice = "It is cut off or damaged: copy it again."
            else:
                advice = "Check that it is whole, and that an ENVI file has its .hdr beside it."
            cause = " ".join(str(error.__cause__ or error).split())
            raise InputError(f"Cannot read {self._path}: {cause}\n{advice}") from error

    def _describe(self, dataset: Any) -> None:
        if not dataset.count or "complex" in dataset.dtypes[0] or len(set(dataset.dtypes)) > 1:
            raise InputError(f"{self._path} needs bands of one real type. Convert it with GDAL.")
        self.format, self.shape = dataset.driver, (*dataset.shape, dataset.count)
        self.dtype, self.nodata = np.dtype(dataset.dtypes[0]), dataset.nodata
        self.block = dataset.block_shapes[0]
        self._by_pixel = dataset.interleaving == Interleaving.pixel and not dataset.compression
        self._has_mask = MaskFlags.per_dataset in dataset.mask_flag_enums[0]
        if not dataset.transform.is_identity:
            self.transform, self.crs = dataset.transform, dataset.crs or None
        points, points_crs = dataset.gcps
        self.control = {"gcps": points, "crs": points_crs} if points else {}
        self.control |= {"rpcs": dataset.rpcs} if dataset.rpcs else {}
        header = {key.lower(): value for key, value in dataset.tags(ns="ENVI").items()}
        self._raw = None
        if dataset.driver == "ENVI":
            layout = envi.Layout(self._path, header, self.shape, self.dtype)
            self._raw = MemoryMap(layout.mapped) if layout.is_plain else None
            self.block = self._raw.block if self._raw else self.block
        self._describe_bands(dataset, header)
        if dataset.count == 1:
            names = _listed(header.get("class_names")) or sidecar.read_names(self._path)
            self.class_names = {number: name for number, name in enumerate(names) if name}
            with suppress(ValueError):  # No colour table.
                self.class_colours = dataset.colormap(1)

    def _describe_bands(self, dataset: Any, header: dict[str, str]) -> None:
        tags = [{k.lower(): v for k, v in dataset.tags(band).items()} for band in dataset.indexes]
        flags = _listed(header.get("bbl")) or [tag.get("bbl", "1") for tag in tags]
        try:
            bad = np.array(flags, float).reshape(dataset.count) == 0
        except ValueError:
            raise InputError(
                f"The bad band list (bbl) of {self._path} is not {dataset.count} numbers. "
                "Correct it."
            ) from None
        alpha = [kind == ColorInterp.alpha for kind in dataset.colorinterp]
        self.bad_bands = np.flatnonzero(bad | (alpha if self._has_mask else False)).tolist()
        with suppress(KeyError, ValueError):  # Not every band has a wavelength.
            centres = np.array([tag["wavelength"] for tag in tags], float)
            # Files often misname their unit. Light that is imaged lies between 0.1 and 100 µm.
            self.wavelengths = centres * (1000 if centres.max() < 100 else 1)

    def _read(self, window: Window) -> np.ndarray:
        if self._raw:
            return self._raw[window.slices()]
        # GDAL is many times faster with the layout of the raw file, or else of its own cache.
        if self._by_pixel:
            planes = np.empty((*window.shape, self.shape[2]), self.dtype).transpose(2, 0, 1)
        else:
            planes = np.empty((self.shape[2], *window.shape), self.dtype)
        with self._dataset() as dataset:
            dataset.read(window=(window[:2], window[2:]), out=planes)
        return planes.transpose(1, 2, 0)

    def _pick(self, window: Window, at: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        if self._raw:
            return self._raw[at[0] + window.top, at[1] + window.left]
        return super()._pick(window, at)

    def masked(self, window: Window) -> np.ndarray | None:
        if not self._has_mask:
            return None
        with self._dataset() as dataset:
            return dataset.read_masks(1, window=(window[:2], window[2:])) == 0


def _listed(value: str | None) -> list[str]:
    """Split one of the lists that GDAL passes on from an ENVI header."""
    return [item.strip() for item in value.strip("{}, ").split(",")] if value else []
