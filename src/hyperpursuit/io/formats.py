"""Open a scene in any format."""

from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from hyperpursuit.core.statistics import MAX_FEATURES
from hyperpursuit.errors import InputError
from hyperpursuit.io.gdal import GdalRaster
from hyperpursuit.io.memory_map import MemoryMap
from hyperpursuit.io.raster import ArrayRaster, Raster

# Several times the longest flight line or mosaic.
MAX_SIDE = 500_000


def open_scene(path: str | PathLike[str], variable: str | None = None) -> Raster:
    """Open an ENVI, GeoTIFF, LAN, MATLAB or NumPy file, or anything else that GDAL reads.

    `variable` picks one array of a file that holds several. The pixels stay on disk until
    `.read()`, except those of a MAT v5 file.
    """
    return open_raster(Path(path), variable, 3, "--variable")


def open_raster(path: Path, variable: str | None, axes: int, option: str) -> Raster:
    """Open an image. Of several arrays, prefer one of this many `axes`; `option` picks others."""
    require_file(path)
    raster: Raster
    if path.suffix.lower() == ".mat":
        from hyperpursuit.io.matlab import open_matlab  # Slow to import.

        raster = open_matlab(path, variable, axes, option)
    elif path.suffix.lower() == ".npy":
        raster = ArrayRaster(path, "NumPy", MemoryMap(partial(_mapped, path)))
    else:
        raster = GdalRaster(path, variable, option)
    if len(raster.shape) != 3 or min(raster.shape) == 0 or raster.dtype.kind not in "biuf":
        raise InputError(
            f"{path} holds {raster.dtype} of shape {raster.shape}. "
            "Save real numbers, as rows × columns × bands."
        )
    if raster.shape[2] > MAX_FEATURES or max(raster.shape[:2]) > MAX_SIDE:
        raise InputError(
            f"{path} is {' × '.join(map(str, raster.shape))}; the limits are {MAX_SIDE:,} rows or "
            f"columns and {MAX_FEATURES:,} bands. Check that the bands come last, or crop it."
        )
    return raster


def require_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"{path} is empty. Copy it again.")


def _mapped(path: Path) -> np.ndarray:
    try:
        array = np.load(path, mmap_mode="r")
        return array[..., None] if array.ndim <= 2 else array
    except (ValueError, EOFError, AttributeError) as error:
        raise InputError(f"{path} is cut off, or is no array of numbers. Save it again.") from error
