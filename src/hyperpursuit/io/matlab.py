"""MATLAB files: v5 through SciPy, and v7.3, which is HDF5, through h5py."""

import warnings
import zlib
from collections.abc import Mapping
from pathlib import Path

import h5py
import numpy as np
from scipy.io import matlab

from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.axes import Clues, Reordered, as_cube, image_axes
from hyperpursuit.io.choice import choose
from hyperpursuit.io.variables import Hdf5Array

# A v5 variable is read whole. MATLAB itself needs v7.3 for one of over 2 GiB.
MAX_V5_VALUES = 2**30
_NUMERIC = ("double", "single", "int", "uint", "logical")


def open_matlab(path: Path, variable: str | None, axes: int, option: str, clues: Clues) -> Scene:
    """Open `variable`, or else the file's only array with this many axes."""
    try:
        if h5py.is_hdf5(path):
            return _open_hdf5(path, variable, axes, option, clues)
        shapes = _v5_shapes(path)
        name = _pick(path, shapes, variable, axes, option)
        if np.prod(shapes[name], dtype=float) > MAX_V5_VALUES:
            raise InputError(
                f"{path} is a MAT v5 file, which cannot stream, and {name} has over "
                f"{MAX_V5_VALUES:,} values. Save it with -v7.3."
            )
        array = matlab.loadmat(str(path), variable_names=[name])[name]
    except InputError:
        raise
    except (matlab.MatReadError, ValueError, OSError, zlib.error, TypeError, IndexError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}). Copy it again.") from error
    order = image_axes(path, array.shape, clues, bands_last=True)
    return Scene(as_cube(array, order), "MAT v5", [path], variable=name)


def _v5_shapes(path: Path) -> dict[str, tuple[int, ...]]:
    try:
        return {
            n: shape for n, shape, kind in matlab.whosmat(str(path)) if kind.startswith(_NUMERIC)
        }
    except TypeError:  # It cannot list a file that holds an object, such as a string or a table.
        with warnings.catch_warnings(action="ignore"):
            arrays = matlab.loadmat(str(path)).items()
        numeric = {n: a for n, a in arrays if type(a) is np.ndarray and a.dtype.kind in "biuf"}
        return {name: array.shape for name, array in numeric.items() if name[0] != "_"}


def _open_hdf5(path: Path, variable: str | None, axes: int, option: str, clues: Clues) -> Scene:
    """HDF5 has MATLAB's axes in reverse."""
    with h5py.File(path) as file:
        shapes = {
            name: item.shape[::-1]
            for name, item in file.items()
            if isinstance(item, h5py.Dataset)
            and np.bytes_(item.attrs.get("MATLAB_class", "double")).decode().startswith(_NUMERIC)
        }
    name = _pick(path, shapes, variable, axes, option)
    rows, columns = image_axes(path, shapes[name], clues, bands_last=True)
    last = len(shapes[name]) - 1
    pixels = Reordered(Hdf5Array(path.absolute(), name), (last - rows, last - columns))
    return Scene(pixels, "MAT v7.3", [path], variable=name)


def _kept_axes(shape: tuple[int, ...]) -> list[int]:
    return [axis for axis, size in enumerate(shape) if size > 1 or len(shape) <= 3]


def _pick(
    path: Path, shapes: Mapping[str, tuple[int, ...]], variable: str | None, axes: int, option: str
) -> str:
    ranks = {name: len(_kept_axes(shape)) for name, shape in shapes.items()}
    usable = [name for name in shapes if ranks[name] in (2, 3) and min(shapes[name]) > 0]
    images = [name for name in usable if ranks[name] == 3 or min(shapes[name]) > 1]
    candidates = usable if variable else [n for n in images if ranks[n] == axes] or images
    described = {name: f"{name} ({' × '.join(map(str, shapes[name]))})" for name in candidates}
    return choose(path, "array", described, variable, option)
