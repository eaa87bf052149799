"""Scenes that are already in Python: arrays, masked arrays, and xarray or dask objects."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from rasterio.crs import CRS
from rasterio.transform import Affine

from hyperpursuit.core.scene import Scene, nanometres
from hyperpursuit.errors import InputError
from hyperpursuit.io.axes import Clues, image_axes, kind_of
from hyperpursuit.io.choice import choose
from hyperpursuit.io.georeference import map_grid
from hyperpursuit.io.swath import swath_of

_NODATA_KEYS = ("_FillValue", "nodata", "missing_value", "data_ignore_value")


class _Windows:
    """Reads a masked, labelled or lazy array one window at a time. Masked values become NaN."""

    def __init__(self, array: Any, masked: bool, block: tuple[int, int] = (1, 1)) -> None:
        self._array, self.shape, self.block = array, (*array.shape, 1)[:3], block
        self.dtype = np.result_type(array.dtype, np.float32) if masked else array.dtype
        self._masked = masked

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        part = self._array[window]
        if hasattr(part, "compute"):
            part = part.compute()
        if self._masked:
            part = np.ma.filled(part.astype(self.dtype), np.nan)
        return np.atleast_3d(np.asarray(part))


def array_scene(array: Any, variable: str | None, axes: int, option: str, clues: Clues) -> Scene:
    """Wrap an array of this many `axes`, without reading or copying its values."""
    if hasattr(array, "data_vars"):
        array = _data_array(array, variable, axes, option)
    if hasattr(array, "dims"):
        return _xarray_scene(array, axes, clues)
    lazy = hasattr(array, "chunksize")
    try:
        array = array if lazy or np.ma.is_masked(array) else np.asarray(array)
    except ValueError as error:
        raise InputError("The array's rows differ in length. Give a rectangular one.") from error
    if array.ndim not in (axes, 3):
        wanted = "(rows, columns, bands)" if axes == 3 else "(rows, columns)"
        raise InputError(f"The array must have the shape {wanted}, not {array.shape}.")
    rows, columns = image_axes("the array", array.shape, clues, bands_last=True)
    array = array.transpose(rows, columns, *{*range(array.ndim)} - {rows, columns})
    if lazy:
        masked = np.ma.isMaskedArray(array[(slice(0),) * array.ndim].compute())
        return Scene(_Windows(array, masked, array.chunksize[:2]))
    return Scene(_Windows(array, True) if np.ma.isMaskedArray(array) else np.atleast_3d(array))


def _data_array(dataset: Any, variable: str | None, axes: int, option: str) -> Any:
    images = {str(name): array for name, array in dataset.data_vars.items() if array.ndim >= 2}
    fitting = [name for name, array in images.items() if variable or array.ndim >= axes]
    if axes == 3 and not fitting and len({array.dims for array in images.values()}) == 1:
        stacked = dataset[[*images]].to_dataarray("band")  # One variable for each band.
        return stacked.assign_attrs(next(iter(images.values())).attrs)
    return images[choose("The Dataset", "variable", {n: n for n in fitting}, variable, option)]


def _xarray_scene(array: Any, axes: int, clues: Clues) -> Scene:
    spare = [d for d in array.dims if array.sizes[d] == 1 and not kind_of(str(d))]
    array = array.squeeze(spare[: max(array.ndim - axes, 0)])
    if array.ndim not in (axes, 3):
        wanted = '"y", "x" and "band"' if axes == 3 else '"y" and "x"'
        raise InputError(
            f"The DataArray has the dimensions {array.dims}. Select or rename them, to {wanted}."
        )
    names = [str(dim) for dim in array.dims]
    unnamed = all(name.startswith("dim_") or kind_of(name) for name in names)
    order = image_axes("the DataArray", array.shape, clues, names, bands_last=unnamed)
    array = array.transpose(*(array.dims[axis] for axis in order), ...)
    chunks = array.encoding.get("preferred_chunks", {}) | {
        dim: sizes[0] for dim, sizes in array.chunksizes.items()
    }
    height, width = (chunks.get(dim, 1) for dim in array.dims[:2])
    in_bands = {
        str(name).lower(): coordinate.values
        for name, coordinate in array.coords.items()
        if coordinate.dims == array.dims[2:] != () and coordinate.dtype.kind in "biuf"
    }
    centres = _first(in_bands, "wavelength", "wavelengths", "wl")
    good = _first(in_bands, "bbl", "good_wavelengths")
    nodata, count = _first(array.attrs, *_NODATA_KEYS), (*array.shape, 1)[2]
    return Scene(
        _Windows(array.variable, False, (height, width)),
        "DataArray",
        nodata=None if nodata is None else float(nodata),
        bad_bands=() if good is None else np.flatnonzero(good == 0).tolist(),
        wavelengths=nanometres(centres),
        band_names=_band_names(array),
        scales=np.full(count, array.attrs.get("scale_factor", 1), float),
        offsets=np.full(count, array.attrs.get("add_offset", 0), float),
        **_georeference(array),
    )


def _band_names(array: Any) -> list[str] | None:
    """Take a coordinate of text, or the descriptions that rioxarray keeps."""
    if array.ndim < 3:
        return None
    for names in (array[array.dims[2]].values, np.array(array.attrs.get("long_name", ()))):
        if names.shape == array.shape[2:] and names.dtype.kind in "OU":
            return [*map(str, names)]
    return None


def _georeference(array: Any) -> dict[str, Any]:
    """Read the grid from the coordinates, which slicing keeps true, and the CRS as CF gives it."""
    mapping = _first(array.attrs | array.encoding, "grid_mapping") or "spatial_ref"
    tags = array.attrs | (array.coords[mapping].attrs if mapping in array.coords else {})
    text = _first(tags, "crs_wkt", "spatial_ref", "crs")
    crs = CRS.from_user_input(text) if text else None
    stated = None
    if "GeoTransform" in tags:
        stated = Affine.from_gdal(*map(float, tags["GeoTransform"].split()))
    axes = [array.coords[dim].values for dim in array.dims[:2] if dim in array.coords]
    degrees = [
        _first(array.coords, *names) for names in (("lon", "longitude"), ("lat", "latitude"))
    ]
    if not stated and all(part is not None and part.dims == array.dims[:2] for part in degrees):
        return {"swath": swath_of(*(part.values.astype(float) for part in degrees))}
    if len(axes) < 2 or any(axis.dtype.kind not in "iuf" or len(axis) < 2 for axis in axes):
        return {"crs": crs, "transform": stated}
    y, x = (axis.astype(float) for axis in axes)
    down, across = ((axis[-1] - axis[0]) / (len(axis) - 1) for axis in (y, x))
    even = all(
        abs(axis - np.linspace(axis[0], axis[-1], len(axis))).max() < 0.1 * abs(step)
        for axis, step in ((y, down), (x, across))
    )
    if not even or (crs is None and down == across == 1):  # Mere row and column numbers.
        return {}
    transform = Affine(across, 0, x[0] - across / 2, 0, down, y[0] - down / 2)
    return {"crs": crs, "transform": transform}


def _first(values: Mapping[Any, Any], *keys: str) -> Any:
    return next((values[key] for key in keys if values.get(key) is not None), None)


def data_array(values: np.ndarray, scene: Scene, name: str, nodata: float) -> Any:
    """Return a plane as a DataArray on the scene's grid, as rioxarray would describe it."""
    import xarray

    array = xarray.DataArray(values, dims=("y", "x"), name=name, attrs={"_FillValue": nodata})
    crs, grid = map_grid(scene)
    if grid is None:
        return array
    tags = {"GeoTransform": " ".join(map(str, grid.to_gdal()))}
    if crs:
        tags |= dict.fromkeys(("crs_wkt", "spatial_ref"), crs.to_wkt())
    array.coords["spatial_ref"] = xarray.Variable((), 0, tags)
    array.encoding["grid_mapping"] = "spatial_ref"
    if grid.b == grid.d == 0:
        rows, columns = (np.arange(size) + 0.5 for size in values.shape)
        array.coords.update({"y": grid.f + grid.e * rows, "x": grid.c + grid.a * columns})
    return array
