"""MATLAB files: v5 through SciPy, and v7.3, which is HDF5, through h5py."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy.io import matlab

from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.choice import choose
from hyperpursuit.io.memory_map import TALL

# A v5 variable is read whole. MATLAB itself needs v7.3 for one of over 2 GiB.
MAX_V5_VALUES = 2**30
_NUMERIC = ("double", "single", "int", "uint", "logical")


def open_matlab(path: Path, variable: str | None, axes: int, option: str) -> Scene:
    """Open `variable`, or else the file's only array with this many axes."""
    try:
        if h5py.is_hdf5(path):
            return _open_hdf5(path, variable, axes, option)
        listed = matlab.whosmat(str(path))
        shapes = {name: shape for name, shape, kind in listed if kind.startswith(_NUMERIC)}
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
    cube = array.reshape(
        [array.shape[axis] for axis in _kept_axes(array.shape)] + [1] * (array.ndim == 2)
    )
    return Scene(cube, "MAT v5", [path], variable=name)


class _Reversed:
    """An HDF5 dataset, with its axes back in MATLAB's order."""

    def __init__(self, path: Path, name: str) -> None:
        self._arguments, dataset = (path, name), h5py.File(path)[name]
        self._dataset, self._axes = dataset, _kept_axes(dataset.shape[::-1])
        self.shape = (*(dataset.shape[::-1][axis] for axis in self._axes), 1)[:3]
        self.dtype = dataset.dtype

    def __reduce__(self) -> tuple[Any, ...]:
        return _Reversed, self._arguments

    def __getitem__(self, slices: tuple[slice, slice]) -> np.ndarray:
        wanted = dict(zip(self._axes, (*slices, slice(None)), strict=False))
        key = tuple(wanted.get(axis, 0) for axis in range(self._dataset.ndim))
        return np.atleast_3d(self._dataset[key[::-1]].T)

    @property
    def block(self) -> tuple[int, int]:
        chunks = (self._dataset.chunks or (1,) * self._dataset.ndim)[::-1]
        height, width = (chunks[axis] for axis in self._axes[:2])
        return height * -(-TALL // height), width


def _open_hdf5(path: Path, variable: str | None, axes: int, option: str) -> Scene:
    file = h5py.File(path)
    shapes = {
        name: item.shape[::-1]
        for name, item in file.items()
        if isinstance(item, h5py.Dataset)
        and np.bytes_(item.attrs.get("MATLAB_class", "double")).decode().startswith(_NUMERIC)
    }
    name = _pick(path, shapes, variable, axes, option)
    return Scene(_Reversed(path.absolute(), name), "MAT v7.3", [path], variable=name)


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
