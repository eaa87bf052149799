"""The named arrays of an HDF5 or NetCDF file, in one form."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np

from hyperpursuit.errors import InputError

_DIMENSION_ONLY = "This is a netCDF dimension but not a netCDF variable"


class Variable(NamedTuple):
    """`opened` returns something that slices like the array. An axis may have an empty name."""

    path: str
    shape: tuple[int, ...]
    dimensions: tuple[str, ...]
    attributes: Mapping[str, Any]
    opened: Callable[[], Any]

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def number(self, *names: str) -> float | None:
        """Return the first of these attributes that is a number."""
        values = (np.ravel(self.attributes.get(name, ())) for name in names)
        return next((float(v[0]) for v in values if v.size and v.dtype.kind in "iuf"), None)

    @property
    def nodata(self) -> float | None:
        return self.number("_FillValue", "missing_value", "Data_Ignore_Value")

    @property
    def scale(self) -> float:
        # NEON's Scale_Factor divides.
        return self.number("scale_factor") or 1 / (self.number("Scale_Factor") or 1)

    @property
    def offset(self) -> float:
        return self.number("add_offset") or 0

    def values(self) -> np.ndarray:
        """Return the whole array in its units, with NaN for no data."""
        stored = np.array(self.opened()[...], float)
        return np.where(stored == self.nodata, np.nan, stored) * self.scale + self.offset


class Contents(NamedTuple):
    """A file's arrays of numbers; and its attributes, with its texts among them, by name."""

    format: str
    variables: list[Variable]
    attributes: dict[str, Any]

    def named(self, pattern: str, near: Variable) -> list[Variable]:
        """Return the variables whose names match, those in the group of `near` first."""
        found = [v for v in self.variables if re.fullmatch(pattern, v.name, re.IGNORECASE)]
        groups = near.path.split("/")[:-1]
        return sorted(found, key=lambda v: -sum(map(str.__eq__, v.path.split("/"), groups)))


def read_contents(path: Path) -> Contents:
    """List an HDF5 file, which NetCDF-4 is, or a classic NetCDF file."""
    try:
        return _hdf5(path.absolute()) if h5py.is_hdf5(path) else _classic(path.absolute())
    except (OSError, ValueError, TypeError, KeyError, IndexError, RuntimeError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}). Copy it again.") from error


class Hdf5Array:
    """A call returns the dataset, which is opened once. Unlike the dataset, this pickles."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name

    def __reduce__(self) -> tuple[Any, ...]:
        return Hdf5Array, (self._path, self._name)

    def __call__(self) -> Any:
        return self._dataset

    @cached_property
    def _dataset(self) -> Any:
        return h5py.File(self._path)[self._name]


def _hdf5(path: Path) -> Contents:
    with h5py.File(path) as file:
        names: list[str] = []
        file.visit(names.append)
        contents = Contents("HDF5", [], dict(_plain(file.attrs)))
        for name in names:
            item, last = file[name], name.rpartition("/")[2]
            attributes = dict(_plain(item.attrs))
            if not isinstance(item, h5py.Dataset):
                contents.attributes.update(attributes | contents.attributes)
            elif "grid_mapping_name" in attributes:  # A CRS, in an array of any type or of none.
                contents.variables.append(Variable(name, (), (), attributes, list))
            elif item.size == 1 and h5py.check_string_dtype(item.dtype):
                contents.attributes[last] = np.ravel(item[()])[0].decode(errors="replace")
            elif item.size and _DIMENSION_ONLY not in str(attributes.get("NAME")):
                dimensions = tuple(
                    axis.label or (axis[0].name.rpartition("/")[2] if len(axis) else "")
                    for axis in item.dims
                )
                dimensions = (last,) if item.is_scale and item.ndim == 1 else dimensions
                if item.dtype.kind in "biuf":
                    opened = Hdf5Array(path, name)
                    variable = Variable(name, item.shape, dimensions, attributes, opened)
                    contents.variables.append(variable)
    netcdf = "_NCProperties" in contents.attributes or path.suffix.lower() in (".nc", ".nc4")
    return contents._replace(format="netCDF") if netcdf else contents


def _classic(path: Path) -> Contents:
    from scipy.io import netcdf_file  # Slow to import.

    with netcdf_file(path, mmap=True) as file:
        found = [_mapped_variable(path, name, file.variables[name]) for name in file.variables]
        attributes = {name: value for name, value in _plain(vars(file)) if name[0] != "_"}
    numeric = [v for v in found if not v.shape or v.opened().dtype.kind in "iuf"]
    return Contents("netCDF", numeric, attributes)


def _mapped_variable(path: Path, name: str, variable: Any) -> Variable:
    """Note where SciPy's view lies in the file, so that each read can map it and let it go."""
    view = whole = variable.data
    while isinstance(whole.base, np.ndarray):
        whole = whole.base
    attributes, dtype = dict(_plain(vars(variable))), view.dtype
    if attributes.get("_Unsigned") == "true" and dtype.kind == "i":
        dtype = np.dtype(dtype.str.replace("i", "u"))
        if "_FillValue" in attributes:
            attributes["_FillValue"] = np.array(attributes["_FillValue"]).astype(dtype)
    offset = view.ctypes.data - whole.ctypes.data
    opened = partial(_mapped, path, view.shape, dtype, offset, view.strides)
    return Variable(name, view.shape, variable.dimensions, attributes, opened)


def _mapped(path: Path, shape: Any, dtype: np.dtype, offset: int, strides: Any) -> np.ndarray:
    return np.ndarray(shape, dtype, np.memmap(path, np.uint8, "r"), offset, strides)


def _plain(attributes: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the attributes that are text or numbers."""
    for name in attributes:
        if name in ("DIMENSION_LIST", "REFERENCE_LIST", "data"):
            continue
        value = attributes[name]
        if isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind in "OS":
            value = value.item()
        if isinstance(value, bytes):
            yield name, value.decode(errors="replace")
        elif isinstance(value, str | np.ndarray | np.number):
            yield name, value
