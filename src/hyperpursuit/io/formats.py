"""Open a scene in any format."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from hyperpursuit.core.scene import Scene
from hyperpursuit.core.statistics import MAX_FEATURES
from hyperpursuit.errors import InputError
from hyperpursuit.io.arrays import array_scene
from hyperpursuit.io.gdal import open_gdal
from hyperpursuit.io.memory_map import MemoryMap

FilePath: TypeAlias = str | PathLike[str]

# Several times the longest flight line or mosaic.
MAX_SIDE = 500_000


def open_scene(path: Any, variable: str | None = None) -> Scene:
    """Open a scene. Its pixels stay where they are until read, except those of a MAT v5 file.

    Parameters
    ----------
    path : path, array, masked array, DataArray, Dataset or Scene
        A file is ENVI, GeoTIFF, LAN, MATLAB, NumPy, or anything else that GDAL reads. An array
        has the shape (rows, columns, bands). An xarray object may have its named axes in any
        order, and is read by window, also if dask backs it.
    variable : str, optional
        Picks one array of a file or Dataset that holds several.

    Returns
    -------
    Scene

    Examples
    --------
    >>> hp.open_scene("scene.tif")
    <Scene scene.tif (GTiff): 20 × 30 pixels, 4 bands of int16>
    """
    return open_raster(path, variable, 3, "`variable`")


def open_raster(source: Any, variable: str | None, axes: int, option: str) -> Scene:
    """Open an image. Of several arrays, prefer one of this many `axes`; `option` picks others."""
    if isinstance(source, Scene):
        scene = source
    elif isinstance(source, str | PathLike):
        scene = _open_file(Path(source), variable, axes, option)
    else:
        scene = array_scene(source, variable, axes, option)
    if len(scene.shape) != 3 or min(scene.shape) == 0 or scene.dtype.kind not in "biuf":
        raise InputError(
            f"Cannot use {scene.name}: it holds {scene.dtype} of shape {scene.shape}. "
            "Give real numbers, as rows × columns × bands."
        )
    if scene.shape[2] > MAX_FEATURES or max(scene.shape[:2]) > MAX_SIDE:
        raise InputError(
            f"The size of {scene.name} is {' × '.join(map(str, scene.shape))}; the limits are "
            f"{MAX_SIDE:,} rows or columns and {MAX_FEATURES:,} bands. Check that the bands come "
            "last, or crop it."
        )
    return scene


def require_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"{path} is empty. Copy it again.")


def _open_file(path: Path, variable: str | None, axes: int, option: str) -> Scene:
    require_file(path)
    if path.suffix.lower() == ".mat":
        from hyperpursuit.io.matlab import open_matlab  # Slow to import.

        return open_matlab(path, variable, axes, option)
    if path.suffix.lower() == ".npy":
        return Scene(MemoryMap(partial(_mapped, path.absolute())), "NumPy", [path])
    return open_gdal(path, variable, option)


def _mapped(path: Path) -> np.ndarray:
    try:
        array = np.load(path, mmap_mode="r")
        return array[..., None] if array.ndim <= 2 else array
    except (ValueError, EOFError, AttributeError) as error:
        raise InputError(f"{path} is cut off, or is no array of numbers. Save it again.") from error
