"""An image in a file, with what the file says about it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rasterio.transform import Affine

from hyperpursuit.methods.image import Image, Window


class Raster(Image):
    """A scene or a label map. `read()` returns its stored values as rows × columns × bands.

    Attributes
    ----------
    shape, dtype, nodata
    format : str
    files : list of Path
        Every file that it is read from.
    crs, transform
        As in rasterio; None if the file has none.
    wavelengths : ndarray or None
        In nanometres.
    bad_bands : sequence of int
        Those that the file flags, counted from 0.
    """

    format: str
    files: list[Path]
    crs: Any = None
    transform: Affine | None = None
    # Ground control points and rational polynomials, as rasterio's `open` takes them.
    control: Mapping[str, Any] = {}
    wavelengths: np.ndarray | None = None
    class_names: Mapping[int, str] = {}
    class_colours: Mapping[int, Sequence[int]] = {}


class ArrayRaster(Raster):
    """A file without metadata. `opened` returns something that slices like its 3-D array."""

    def __init__(self, path: Path, kind: str, opened: Callable[[], Any]) -> None:
        self.format, self.files, self._opened = kind, [path], opened
        array = opened()
        self.shape, self.dtype = array.shape, array.dtype.newbyteorder("=")

    def _read(self, window: Window) -> np.ndarray:
        return in_memory(self._opened()[window.slices()])

    def _pick(self, window: Window, at: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        return self._opened()[window.slices()][at]


def in_memory(view: np.ndarray) -> np.ndarray:
    """Copy a window of a memory map, so that the map can go and its pages with it."""
    native = view.dtype.newbyteorder("=")
    if view.strides[2] <= min(view.strides[:2]):
        return np.array(view, native, order="C")
    # Bands stay in planes: that copies fastest, and the kernels read it fastest.
    return np.array(view.transpose(2, 0, 1), native, order="C").transpose(1, 2, 0)
