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

from hyperpursuit.core.scene import Pixels, Scene, Window
from hyperpursuit.errors import InputError
from hyperpursuit.io import envi, sidecar
from hyperpursuit.io.arrays import in_nanometres
from hyperpursuit.io.choice import choose
from hyperpursuit.io.memory_map import MemoryMap

# GDAL's default cache is a twentieth of the machine's memory, and we read each block once.
_CACHE_BYTES = 32 * 2**20
_opening = threading.Lock()
# rasterio passes on some of GDAL's and PROJ's errors in a class that it keeps private.
GDAL_ERRORS = (RasterioError, rasterio._err.CPLE_BaseError)


@contextmanager
def quiet_gdal() -> Iterator[None]:
    """Many scenes have no georeference, which rasterio warns of at every opening."""
    with _opening, warnings.catch_warnings(), rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES):
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        yield


class _Reader:
    """A file's pixels. Each thread reads through a handle of its own."""

    def __init__(self, path: Path, variable: str | None, option: str) -> None:
        self._arguments = path.absolute(), variable, option
        self.path = path = envi.data_file(path) if path.suffix.lower() == ".hdr" else path
        self._by_pixel = False
        self._handles, self._source = threading.local(), str(path.absolute())
        header = envi.header_file(path)
        if header and (text := envi.unmarked(header)) and path.suffix.lower() != ".tif":
            self._folder = tempfile.TemporaryDirectory()
            link = Path(self._folder.name, "scene")
            link.symlink_to(path.absolute())
            link.with_suffix(".hdr").write_bytes(text)
            self._source = str(link)
        with self.dataset() as dataset:
            self.files = [path, *map(Path, dataset.files), *filter(None, [header])]
            parts = {name.rpartition(":")[2].strip("/"): name for name in dataset.subdatasets}
            if parts and (variable or not dataset.count):
                self._source = parts[choose(path, "array", {n: n for n in parts}, variable, option)]
                del self._handles.dataset
        with self.dataset() as dataset:
            if not dataset.count or "complex" in dataset.dtypes[0] or len(set(dataset.dtypes)) > 1:
                raise InputError(f"{path} needs bands of one real type. Convert it with GDAL.")
            self.shape, self.dtype = (*dataset.shape, dataset.count), np.dtype(dataset.dtypes[0])
            self.block = dataset.block_shapes[0]
            self._by_pixel = dataset.interleaving == Interleaving.pixel and not dataset.compression

    def __reduce__(self) -> tuple[Any, ...]:
        return _Reader, self._arguments

    def require_whole(self) -> None:
        """The last pixel shows a cut-off file at once."""
        self[slice(self.shape[0] - 1, self.shape[0]), slice(self.shape[1] - 1, self.shape[1])]
        self._handles = threading.local()  # GDAL takes its options as a file opens.

    @contextmanager
    def dataset(self) -> Iterator[Any]:
        try:
            if not hasattr(self._handles, "dataset"):
                with quiet_gdal(), rasterio.Env(GTIFF_DIRECT_IO=self._by_pixel):
                    self._handles.dataset = rasterio.open(self._source)
            # Direct reads of raw formats would pad a cut-off file with zeros.
            with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES, GDAL_ONE_BIG_READ="NO"):
                yield self._handles.dataset
        except GDAL_ERRORS as error:
            if hasattr(self._handles, "dataset"):
                advice = "It is cut off or damaged: copy it again."
            else:
                advice = "Check that it is whole, and that an ENVI file has its .hdr beside it."
            cause = " ".join(str(error.__cause__ or error).split())
            raise InputError(f"Cannot read {self.path}: {cause}\n{advice}") from error

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        shape, bounds = [s.stop - s.start for s in window], [(s.start, s.stop) for s in window]
        # GDAL is many times faster with the layout of the raw file, or else of its own cache.
        if self._by_pixel:
            planes = np.empty((*shape, self.shape[2]), self.dtype).transpose(2, 0, 1)
        else:
            planes = np.empty((self.shape[2], *shape), self.dtype)
        with self.dataset() as dataset:
            dataset.read(window=tuple(bounds), out=planes)
        return planes.transpose(1, 2, 0)

    def hidden(self, window: Window) -> np.ndarray:
        with self.dataset() as dataset:
            return dataset.read_masks(1, window=(window[:2], window[2:])) == 0


def open_gdal(path: Path, variable: str | None, option: str) -> Scene:
    reader = _Reader(path, variable, option)
    with reader.dataset() as dataset:
        header = {key.lower(): value for key, value in dataset.tags(ns="ENVI").items()}
        pixels: Pixels = reader
        if dataset.driver == "ENVI":
            layout = envi.Layout(reader.path, header, reader.shape, reader.dtype)
            pixels = MemoryMap(layout.mapped) if layout.is_plain else reader
        has_mask = MaskFlags.per_dataset in dataset.mask_flag_enums[0]
        facts = _georeference(dataset) | _bands(dataset, header, has_mask, reader.path)
        if dataset.count == 1:
            names = _listed(header.get("class_names")) or sidecar.read_names(reader.path)
            facts["class_names"] = {number: name for number, name in enumerate(names) if name}
            with suppress(ValueError):  # No colour table.
                facts["class_colours"] = dataset.colormap(1)
        hidden = reader.hidden if has_mask else None
        scene = Scene(pixels, dataset.driver, reader.files, dataset.nodata, hidden, **facts)
    reader.require_whole()
    return scene


def _georeference(dataset: Any) -> dict[str, Any]:
    points, points_crs = dataset.gcps
    control = {"gcps": points, "crs": points_crs} if points else {}
    control |= {"rpcs": dataset.rpcs} if dataset.rpcs else {}
    if dataset.transform.is_identity:
        return {"control": control}
    return {"control": control, "transform": dataset.transform, "crs": dataset.crs or None}


def _bands(dataset: Any, header: dict[str, str], has_mask: bool, path: Path) -> dict[str, Any]:
    tags = [{k.lower(): v for k, v in dataset.tags(band).items()} for band in dataset.indexes]
    flags = _listed(header.get("bbl")) or [tag.get("bbl", "1") for tag in tags]
    try:
        bad = np.array(flags, float).reshape(dataset.count) == 0
    except ValueError:
        raise InputError(
            f"The bad band list (bbl) of {path} is not {dataset.count} numbers. Correct it."
        ) from None
    alpha = [has_mask and kind == ColorInterp.alpha for kind in dataset.colorinterp]
    facts: dict[str, Any] = {"bad_bands": np.flatnonzero(bad | alpha).tolist()}
    with suppress(KeyError, ValueError):  # Not every band has a wavelength.
        facts["wavelengths"] = in_nanometres(np.array([tag["wavelength"] for tag in tags], float))
    return facts


def _listed(value: str | None) -> list[str]:
    """Split one of the lists that GDAL passes on from an ENVI header."""
    return [item.strip() for item in value.strip("{}, ").split(",")] if value else []
