"""Scenes that are already in Python: arrays, masked arrays, and xarray or dask objects."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from rasterio.crs import CRS
from rasterio.transform import Affine

from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.choice import choose

# What each axis is commonly called: rows, columns, bands.
AXIS_NAMES = (
    {"y", "row", "rows", "line", "lines", "lat", "latitude", "northing", "downtrack", "height"},
    {"x", "col", "cols", "column", "columns", "sample", "samples", "lon", "longitude", "easting"}
    | {"crosstrack", "width"},
    {"band", "bands", "wavelength", "wavelengths", "wl", "channel", "channels", "spectral"},
)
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


def array_scene(array: Any, variable: str | None, axes: int, option: str) -> Scene:
    """Wrap an array of this many `axes`, without reading or copying its values."""
    if hasattr(array, "data_vars"):
        array = _data_array(array, variable, axes, option)
    if hasattr(array, "dims"):
        return _xarray_scene(array, axes)
    lazy = hasattr(array, "chunksize")
    try:
        array = array if lazy or np.ma.is_masked(array) else np.asarray(array)
    except ValueError as error:
        raise InputError("The array's rows differ in length. Give a rectangular one.") from error
    if array.ndim not in (axes, 3):
        wanted = "(rows, columns, bands)" if axes == 3 else "(rows, columns)"
        raise InputError(f"The array must have the shape {wanted}, not {array.shape}.")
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


def _xarray_scene(array: Any, axes: int) -> Scene:
    spare = [d for d in array.dims if array.sizes[d] == 1 and _axis_of(d) is None]
    array = array.squeeze(spare[: max(array.ndim - axes, 0)])
    array = array.transpose(*_ordered_dims(array, axes))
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
    nodata = _first(array.attrs, *_NODATA_KEYS)
    return Scene(
        _Windows(array.variable, False, (height, width)),
        "DataArray",
        nodata=None if nodata is None else float(nodata),
        bad_bands=() if good is None else np.flatnonzero(good == 0).tolist(),
        wavelengths=None if centres is None else in_nanometres(centres),
        **_georeference(array),
    )


def in_nanometres(centres: np.ndarray) -> np.ndarray:
    """Files often misname their unit. Light that is imaged lies between 0.1 and 100 µm."""
    return centres.astype(float) * (1000 if centres.max() < 100 else 1)


def _axis_of(dim: Hashable) -> int | None:
    return next((axis for axis, names in enumerate(AXIS_NAMES) if str(dim).lower() in names), None)


def _ordered_dims(array: Any, axes: int) -> list[Hashable]:
    """Return the dimensions as rows, columns and bands. Those of other names keep their order."""
    named = {axis: dim for dim in array.dims if (axis := _axis_of(dim)) is not None}
    others = [dim for dim in array.dims if dim not in named.values()]
    unnamed = all(str(dim).startswith("dim_") for dim in others)
    settled = unnamed or len(others) < 2 or 2 in named or array.ndim == 2
    if array.ndim not in (axes, 3) or max(named, default=0) >= array.ndim or not settled:
        wanted = '"y", "x" and "band"' if axes == 3 else '"y" and "x"'
        raise InputError(
            f"The DataArray has the dimensions {array.dims}. Select or rename them, to {wanted}."
        )
    return [named[axis] if axis in named else others.pop(0) for axis in range(array.ndim)]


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
    if (grid := scene.transform) is None:
        return array
    tags = {"GeoTransform": " ".join(map(str, grid.to_gdal()))}
    if scene.crs:
        tags |= dict.fromkeys(("crs_wkt", "spatial_ref"), scene.crs.to_wkt())
    array.coords["spatial_ref"] = xarray.Variable((), 0, tags)
    array.encoding["grid_mapping"] = "spatial_ref"
    if grid.b == grid.d == 0:
        rows, columns = (np.arange(size) + 0.5 for size in values.shape)
        array.coords.update({"y": grid.f + grid.e * rows, "x": grid.c + grid.a * columns})
    return array
