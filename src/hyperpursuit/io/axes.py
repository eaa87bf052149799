"""Tell which axes of an array are its rows, columns and bands, and read it in that order."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.core.scene import Window
from hyperpursuit.errors import InputError
from hyperpursuit.io.memory_map import TALL

_NAMES = {
    "rows": r"y(dim)?|n?rows?|lat(itude)?|northing|height|(number_of_)?(line|scan)s?"
    r"|(down|along)_?track",
    "columns": r"x(dim)?|n?col(umn)?s?|lon(gitude)?|easting|width|samples?|pixels(_per_line)?"
    r"|a?cross_?track",
    "bands": r".*(band|wave|channel|spectr).*|wl|wvl|lambda",
}
_TURN_VALUES = 2**24


class Clues(NamedTuple):
    """What the caller knows of a scene's axes: the option, the labels' shape, a model's bands."""

    band_axis: int | str | None = None
    grid: tuple[int, ...] | None = None
    n_bands: int | None = None


def kind_of(name: str) -> str | None:
    """Return "rows", "columns" or "bands", if an axis of this name commonly holds them."""
    return next((kind for kind in _NAMES if re.fullmatch(_NAMES[kind], name.lower())), None)


def image_axes(
    source: Any,
    shape: Sequence[int],
    clues: Clues,
    names: Sequence[str] = (),
    own_clues: Iterable[Clues] = (),
    bands_last: bool = False,
) -> tuple[int, int]:
    """Return the axes of the rows and of the columns. Any other holds bands, or has length 1.

    The option comes first, then the axes' `names`, the file's `own_clues`, and the caller's. If
    doubt remains, the bands are last in a format where that is the custom.
    """
    kinds = {kind: [a for a, name in enumerate(names) if kind_of(name) == kind] for kind in _NAMES}
    named = (*kinds["rows"], *kinds["columns"])
    both_named = len(kinds["rows"]) == len(kinds["columns"]) == 1
    axes = [axis for axis, size in enumerate(shape) if size > 1 or len(shape) <= 3]
    if both_named and (clues.band_axis is None or len(axes) != 3):
        return named[0], named[1]
    if len(axes) not in (2, 3):
        raise InputError(
            f"Cannot use {source}, of shape {tuple(shape)}. Give rows × columns × bands."
        )
    if len(axes) == 3:
        if bands_last:  # A band count is too weak a clue to go against the custom.
            clues = clues._replace(n_bands=None)
        possible = set(axes)
        if clues.band_axis is not None:
            possible = {_given_axis(source, clues.band_axis, axes, names)}
        for fitting in (kinds["bands"], possible - set(named)):
            possible = possible & set(fitting) or possible
        for clue in (*own_clues, clues):
            on_grid = {b for b in axes if tuple(shape[a] for a in axes if a != b) == clue.grid}
            for found in (on_grid, {b for b in axes if shape[b] == clue.n_bands}):
                possible = possible & found or possible
        if len(possible) > 1 and not (bands_last and axes[2] in possible):
            possible = {axis for axis in possible if shape[axis] == 1}
        if not possible:
            raise InputError(
                f"Nothing says which axis of {source}, of shape {tuple(shape)}, holds the bands. "
                "Give `band_axis`: 0, 1 or 2."
            )
        axes.remove(max(possible))
    turned = axes[0] in kinds["columns"] or axes[1] in kinds["rows"]
    return (axes[1], axes[0]) if turned else (axes[0], axes[1])


def _given_axis(source: Any, given: int | str, axes: list[int], names: Sequence[str]) -> int:
    known = {str(n): axes[n] for n in range(-3, 3)} | {"first": axes[0], "last": axes[2]}
    known |= {name: axis for axis, name in enumerate(names) if name and axis in axes}
    if str(given) not in known:
        raise InputError(f"{source} has no axis {given!r}. Give `band_axis` as 0, 1 or 2.")
    return known[str(given)]


def as_cube(array: np.ndarray, axes: tuple[int, int]) -> np.ndarray:
    """Return an array whose rows and columns lie on these `axes` as rows × columns × bands."""
    moved = np.moveaxis(array, axes, (0, 1))
    return moved.reshape(*moved.shape[:2], prod(moved.shape[2:]))


class Reordered:
    """Slices like rows × columns × bands, whatever the order of the array that `opened` returns."""

    def __init__(
        self, opened: Callable[[], Any], axes: tuple[int, int], upside_down: bool = False
    ) -> None:
        self._opened, self._axes, self._upside_down = opened, axes, upside_down
        array = opened()
        rows, columns = (array.shape[axis] for axis in axes)
        bands = prod(size for axis, size in enumerate(array.shape) if axis not in axes)
        self.shape, self.dtype = (rows, columns, bands), np.dtype(array.dtype)
        chunks = getattr(array, "chunks", None) or (1,) * len(array.shape)
        height, width = (chunks[axis] for axis in axes)
        # Where columns are stored whole, a read should be tall.
        self.block = height * (-(-TALL // height) if axes[0] > axes[1] else 1), width
        self.compressed = bool(getattr(array, "compression", None))
        others = [axis for axis in range(array.ndim) if axis not in axes]
        self._band_axis = max(others, key=array.shape.__getitem__, default=-1)
        self._depth = chunks[self._band_axis] if array.shape[self._band_axis] == bands else bands

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        return self._read(window, slice(None))

    def planes(self, window: Window) -> Iterator[tuple[int, np.ndarray]]:
        """Read whole chunks of bands, a few at a time."""
        step = self._depth * max(1, _TURN_VALUES // (prod(window.shape) * self._depth))
        for first in range(0, self.shape[2], step):
            values = self._read(window.slices(), slice(first, first + step))
            yield first, np.moveaxis(values, 2, 0)

    def _read(self, window: tuple[slice, slice], bands: slice) -> np.ndarray:
        rows, array = window[0], self._opened()
        if self._upside_down:
            rows = slice(self.shape[0] - rows.stop, self.shape[0] - rows.start)
        wanted = {self._band_axis: bands, self._axes[0]: rows, self._axes[1]: window[1]}
        try:
            stored = array[tuple(wanted.get(axis, slice(None)) for axis in range(array.ndim))]
        except OSError as error:
            raise InputError(f"The scene is damaged ({error}). Copy it again.") from error
        return as_cube(np.asarray(stored), self._axes)[:: -1 if self._upside_down else 1]


class Joined:
    """Several cubes on one grid as one, with the bands that `order` picks from all of theirs."""

    def __init__(self, parts: Sequence[Reordered], order: np.ndarray) -> None:
        self._parts, self._order = parts, order
        self.shape = (*parts[0].shape[:2], len(order))
        self.dtype = np.result_type(*(part.dtype for part in parts))
        self.block = parts[0].block
        self.compressed = any(part.compressed for part in parts)

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        planes = np.concatenate([np.moveaxis(part[window], 2, 0) for part in self._parts])
        return np.moveaxis(planes[self._order], 0, 2)

    def planes(self, window: Window) -> Iterator[tuple[int, np.ndarray]]:
        places, start = {band: place for place, band in enumerate(self._order.tolist())}, 0
        for part in self._parts:
            for first, planes in part.planes(window):
                for band, plane in enumerate(planes, start + first):
                    if band in places:
                        yield places[band], plane[None]
            start += part.shape[2]
