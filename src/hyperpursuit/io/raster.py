"""An image in a file, with what the file says about it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rasterio.transform import Affine

from hyperpursuit.core.scene import Image, Window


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
    """A file without metadata, as something that slices like its 3-D array."""

    def __init__(self, path: Path, kind: str, array: Any) -> None:
        self.format, self.files, self._array = kind, [path], array
        self.shape, self.dtype = array.shape, array.dtype.newbyteorder("=")
        self.block = getattr(array, "block", self.block)

    def _read(self, window: Window) -> np.ndarray:
        return np.asarray(self._array[window.slices()], self.dtype)
