"""Open a scene in any format, with the options that every command takes."""

from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.axes import Clues
from hyperpursuit.io.decoded_once import decoded_once
from hyperpursuit.io.masks import with_mask
from hyperpursuit.io.rasters import open_raster

FilePath: TypeAlias = str | PathLike[str]


def open_scene(
    path: Any,
    variable: str | None = None,
    *,
    nodata: float | str | None = None,
    mask: Any = None,
    band_axis: int | str | None = None,
) -> Scene:
    """Open a scene. Its pixels stay where they are until read, except those of a MAT v5 file.

    Parameters
    ----------
    path : path, array, masked array, DataArray, Dataset or Scene
        A file is ENVI, GeoTIFF, NetCDF, HDF5, MATLAB, NumPy, or anything else that GDAL reads.
        An array has the shape (rows, columns, bands). An xarray object may have its named axes
        in any order, and is read by window, also if dask backs it.
    variable : str, optional
        Picks one array of a file or Dataset that holds several.
    nodata : float or "none", optional
        The value that means no data, in place of the file's own. "none" takes every number for
        data, an undeclared fill around the scene included.
    mask : path, array, DataArray or GeoDataFrame, optional
        The pixels to keep: those where a raster is not 0, or those inside polygons.
    band_axis : int or str, optional
        The axis of an array that holds the bands, by its number from 0 or by its name.

    Returns
    -------
    Scene

    Examples
    --------
    >>> hp.open_scene("scene.tif")
    <Scene scene.tif (GTiff): 20 × 30 pixels, 4 bands of int16>
    >>> hp.open_scene(np.ones((4, 20, 30)), band_axis=0).shape
    (20, 30, 4)
    """
    return scene_of(path, variable, nodata, mask, Clues(band_axis))


def scene_of(
    source: Any, variable: str | None, nodata: float | str | None, mask: Any, clues: Clues
) -> Scene:
    """As `open_scene`, for a caller that has further `clues` to the band axis."""
    scene = decoded_once(open_raster(source, variable, 3, "`variable`", clues))
    if str(nodata).lower() == "none" and nodata is not None:
        scene = replace(scene, nodata=None, finds_fill=False)
    elif nodata is not None:
        try:
            scene = replace(scene, nodata=float(nodata))
        except (TypeError, ValueError):
            raise InputError(f'`nodata` is {nodata!r}. Give a number, or "none".') from None
    return scene if mask is None else with_mask(scene, mask)
