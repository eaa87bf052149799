"""A scene, read one window at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np

from hyperpursuit.errors import InputError

# A read holds about this many values, to stay in cache, unless the file's own blocks are larger.
_READ_VALUES = 2**21
# No sensor gives such values: they are a no-data marker that the file forgot to declare.
_HUGE = 1e30
# A pixel that holds one of these in every band is fill, wherever it lies.
_FILLS = (-9999.0, -32_768.0)
# This many pixels in a row on the border make a fill, where one might be saturated or black.
_FILL_RUN = 3

# Wraps a loop, given its length and a word for it, to show how far it has come.
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]


def silently(items: Iterable[Any], _count: int, _task: str) -> Iterable[Any]:
    return items


class Window(NamedTuple):
    """Rows top … bottom − 1 and columns left … right − 1."""

    top: int
    bottom: int
    left: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def slices(self, within: "Window | None" = None) -> tuple[slice, slice]:
        top, _, left, _ = within or (0, 0, 0, 0)
        return slice(self.top - top, self.bottom - top), slice(self.left - left, self.right - left)

    def grown(self, margin: int, bounds: "Window") -> "Window":
        return Window(
            max(self.top - margin, bounds.top), min(self.bottom + margin, bounds.bottom),
            max(self.left - margin, bounds.left), min(self.right + margin, bounds.right),
        )  # fmt: skip

    def holds(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        down = (self.top <= rows) & (rows < self.bottom)
        return down & (self.left <= columns) & (columns < self.right)

    def cut(self, height: int, width: int) -> list["Window"]:
        """Cut along the image's grid of this size, row by row."""
        tops = range(self.top - self.top % height, self.bottom, height)
        lefts = range(self.left - self.left % width, self.right, width)
        return [Window(t, t + height, j, j + width).grown(0, self) for t, j in product(tops, lefts)]


def around(rows: np.ndarray, columns: np.ndarray) -> Window:
    """Return the smallest window that holds these pixels."""
    return Window(int(rows.min()), int(rows.max()) + 1, int(columns.min()), int(columns.max()) + 1)


def grouped(
    rows: np.ndarray, columns: np.ndarray, height: int, width: int
) -> Iterator[tuple[Window, np.ndarray]]:
    """Group pixels by a grid; yield the window around each group, and its members' indices."""
    cells = rows.astype(np.int64) // height * 2**32 + columns // width
    order = np.argsort(cells, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(cells[order])) + 1):
        yield around(rows[members], columns[members]), members


def nanometres(centres: np.ndarray | None) -> np.ndarray | None:
    """Files often misname their unit. Light that is imaged lies between 0.1 and 100 µm."""
    if centres is None or not np.isfinite(centres).all() or centres.max() <= 0:
        return None
    return centres.astype(float) * (1000 if centres.max() < 100 else 1)


class Pixels(Protocol):
    """Whatever slices like an array of rows × columns × bands, and pickles.

    It may have `block`, the rows and columns that are stored and so decoded together;
    `pick(rows, columns)`, if single pixels are cheap to reach; and `prepare(rows, columns)`, if
    it helps to know all the pixels that will be picked.
    """

    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def dtype(self) -> np.dtype: ...

    def __getitem__(self, window: tuple[slice, slice], /) -> Any: ...


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """Rows × columns × bands of stored values, and what is known about them.

    `open_scene` makes one. Its pixels stay where they are until they are read.

    Parameters
    ----------
    pixels : array-like
        Anything that slices like an array of rows × columns × bands.
    format : str
    files : sequence of Path
        Every file that it is read from.
    nodata : float, tuple or None
        The value that means no data, or one for each band.
    finds_fill : bool
        Whether an undeclared fill is no data too.
    alpha : int or None
        A band that is 0 where a pixel is transparent.
    hidden : callable or None
        Returns which pixels of a window a mask hides.
    bad_bands : sequence of int
        Those that the file flags, counted from 0.
    wavelengths : ndarray or None
        In nanometres.
    band_names : sequence of str, or None
    scales, offsets : ndarray or None
        A band's physical values are its stored ones times its scale, plus its offset.
    crs, transform
        As in rasterio; None if there is none.
    control : dict
        Ground control points and rational polynomials, as rasterio's `open` takes them.
    swath : Swath or None
        In place of `crs` and `transform`: the `longitude` and `latitude` of each pixel.
    class_names, class_colours : dict
        Of a raster of labels, by class number.
    header : Path or None
        The ENVI header that describes it.
    notes : sequence of str
        What was assumed in reading it.
    variable : str or None
        The array's name in a MATLAB file.

    Attributes
    ----------
    shape, dtype

    Examples
    --------
    >>> scene = Scene(np.array([[[7, 9], [-1, -1]]], np.int16), nodata=-1)
    >>> scene
    <Scene (array): 1 × 2 pixels, 2 bands of int16>
    >>> scene.read().tolist()
    [[[7, 9], [None, None]]]
    """

    pixels: Pixels
    format: str = "array"
    files: Sequence[Any] = ()
    nodata: float | tuple[float | None, ...] | None = None
    finds_fill: bool = True
    alpha: int | None = None
    hidden: Callable[[Window], np.ndarray] | None = None
    bad_bands: Sequence[int] = ()
    wavelengths: np.ndarray | None = None
    band_names: Sequence[str] | None = None
    scales: np.ndarray | None = None
    offsets: np.ndarray | None = None
    crs: Any = None
    transform: Any = None
    control: Mapping[str, Any] = field(default_factory=dict)
    swath: Any = None
    class_names: Mapping[int, str] = field(default_factory=dict)
    class_colours: Mapping[int, Sequence[int]] = field(default_factory=dict)
    header: Any = None
    notes: Sequence[str] = ()
    variable: str | None = None

    def __repr__(self) -> str:
        rows, columns, bands = self.shape
        source = f"{self.files[0]} ({self.format})" if self.files else f"({self.format})"
        return f"<Scene {source}: {rows} × {columns} pixels, {bands} bands of {self.dtype}>"

    @property
    def name(self) -> str:
        """What a message calls it."""
        return str(self.files[0]) if self.files else f"the {self.format}"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.pixels.shape

    @property
    def dtype(self) -> np.dtype:
        return self.pixels.dtype.newbyteorder("=")

    @property
    def block(self) -> tuple[int, int]:
        return getattr(self.pixels, "block", (1, 1))

    @property
    def scaling(self) -> tuple[np.ndarray, np.ndarray]:
        """Each band's scale and offset: 1 and 0 where none is declared."""
        scales = np.ones(self.shape[2]) if self.scales is None else self.scales
        offsets = np.zeros(self.shape[2]) if self.offsets is None else self.offsets
        usable = np.isfinite(scales + offsets) & (scales != 0)
        return np.where(usable, scales, 1), np.where(usable, offsets, 0)

    @property
    def is_scaled(self) -> bool:
        scales, offsets = self.scaling
        return bool((scales != 1).any() or offsets.any())

    @property
    def whole(self) -> Window:
        return Window(0, self.shape[0], 0, self.shape[1])

    @property
    def read_shape(self) -> tuple[int, int]:
        """The rows and columns of one read: whole blocks, unless those are too large to hold."""
        pixels = max(1, _READ_VALUES // self.shape[2])
        height, width = self.block
        if height * width > 32 * pixels:
            height = max(1, 32 * pixels // width)
        width = min(self.shape[1], width * max(1, pixels // (height * width)))
        return height * max(1, pixels // (height * width)), width

    def read(self, window: Window | None = None) -> np.ndarray:
        """Return the stored values of a window, or of the whole scene.

        If any are no data, the array is a masked one, so that they cannot pass for data.
        """
        values = self.stored(window or self.whole)
        missing, masked = self.missing(values), self.masked(window or self.whole)
        mask = np.zeros(values.shape, bool) if missing is None else missing & ~np.isnan(values)
        if masked is not None:
            mask[masked] = True
        return np.ma.MaskedArray(values, mask) if mask.any() else values

    def stored(self, window: Window) -> np.ndarray:
        """Return a window's values as they are, no-data markers included."""
        return np.asarray(self.pixels[window.slices()], self.dtype)

    def masked(self, window: Window) -> np.ndarray | None:
        """Return which pixels a mask hides, if there is one."""
        return self.hidden(window) if self.hidden else None

    def missing(self, values: np.ndarray) -> np.ndarray | None:
        """Return which values of whole spectra are no data, or None if none can be."""
        found = self._declared_missing(values)
        blank = None if self.alpha is None else values[..., self.alpha] == 0
        for fill in (*_FILLS, *self.border_fills) if self.finds_fill else ():
            if (filled := self._filled(values, found, fill)).any():
                blank = filled if blank is None else blank | filled
        if blank is not None:
            found = np.zeros_like(values, bool) if found is None else found
            found[blank] = True
        return found

    @cached_property
    def border_fills(self) -> list[float]:
        """The undeclared values that every band holds over a part of the border."""
        (rows, columns, _), run = self.shape, np.arange(_FILL_RUN)
        if not self.finds_fill or min(rows, columns) < _FILL_RUN or len(self._good_bands) < 3:
            return []
        # Each place may cost the decoding of a block, so a large scene is tried in fewer.
        count = 17 if np.prod(self.shape) < 2**26 else 3
        down, across = (
            (np.linspace(0, size - _FILL_RUN, count).astype(int)[:, None] + run).ravel()
            for size in (rows, columns)
        )
        sides = [(down, 0), (down, columns - 1), (0, across), (rows - 1, across)]
        at = np.hstack([np.broadcast_arrays(*side) for side in sides])
        values = np.empty((at.shape[1], self.shape[2]), self.dtype)
        for _, members, picked in self._picks(*at):
            values[members] = picked
        missing = self._declared_missing(values)
        if self.alpha is not None:
            missing = (values[:, [self.alpha]] == 0) | (
                np.zeros_like(values, bool) if missing is None else missing
            )
        spectra = values if missing is None else np.where(missing, np.nan, values)
        runs = spectra[:, self._good_bands].reshape(4 * count, -1)
        low, high = np.fmin.reduce(runs, axis=1), np.fmax.reduce(runs, axis=1)
        return np.unique(low[(low == high) & ((low <= 0) | (low == 255) | (low >= 9999))]).tolist()

    @cached_property
    def _good_bands(self) -> np.ndarray:
        return np.setdiff1d(np.arange(self.shape[2]), self.bad_bands)

    def _declared_missing(self, values: np.ndarray) -> np.ndarray | None:
        found = None
        if (
            values.dtype.kind == "f"
            and not -_HUGE < float(values.min()) <= values.max().item() < _HUGE
        ):
            found = ~(abs(values) < np.float32(_HUGE))
        by_band = self.nodata if isinstance(self.nodata, tuple) else (self.nodata,)
        for marker in set(by_band):
            if marker is not None and abs(marker) < _HUGE:
                marked = _holds(values, marker)
                if len(by_band) > 1:
                    marked &= np.equal(np.array(by_band, float), marker)
                found = marked if found is None else found | marked
        return found

    def _filled(self, values: np.ndarray, missing: np.ndarray | None, fill: float) -> np.ndarray:
        """Return which pixels hold `fill` in every good band that they have."""
        good = self._good_bands
        # A few bands rule out nearly every pixel, far faster than all would.
        filled = np.zeros(values.shape[:-1], bool)
        for band in good[:: len(good) // 3 + 1]:
            filled |= _holds(values[..., band], fill)
        if filled.any():
            alike = _holds(values[filled], fill) | (False if missing is None else missing[filled])
            filled[filled] = alike[:, good].all(axis=1)
        return filled

    def unwanted_bands(self, named: Sequence[int] = ()) -> dict[str, Sequence[int]]:
        """Return the bands to leave out, by reason: those flagged bad, and those `named`."""
        if max(named, default=0) >= self.shape[2]:
            raise InputError(
                f"`drop_bands` names band {max(named) + 1}, but the scene has {self.shape[2]}."
            )
        return {"flagged bad": self.bad_bands, "asked for": named}

    def values(self, window: Window, bands: np.ndarray) -> np.ndarray:
        """Return floats (rows, columns, `bands`), all NaN in a pixel that lacks any."""
        stored = self.stored(window)
        used = slice(None) if len(bands) == self.shape[2] else bands
        values = np.array(stored[..., used], float, order="C")
        if (missing := self.missing(stored)) is not None:
            values[missing[..., used].any(axis=2)] = np.nan
        if (masked := self.masked(window)) is not None:
            values[masked] = np.nan
        return values

    def spectra(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return the spectra of some pixels, with NaN for each value that is no data."""
        spectra = np.empty((len(rows), self.shape[2]))
        for window, members, values in self._picks(rows, columns):
            at = rows[members] - window.top, columns[members] - window.left
            missing, masked = self.missing(values), self.masked(window)
            spectra[members] = values if missing is None else np.where(missing, np.nan, values)
            if masked is not None:
                spectra[members[masked[at]]] = np.nan
        return spectra

    def _picks(
        self, rows: np.ndarray, columns: np.ndarray
    ) -> Iterator[tuple[Window, np.ndarray, np.ndarray]]:
        """Yield, for each group of the pixels, its window, its members and their stored values."""
        if prepare := getattr(self.pixels, "prepare", None):
            prepare(rows, columns)
        for window, members in grouped(rows, columns, *self.read_shape):
            if pick := getattr(self.pixels, "pick", None):
                yield window, members, pick(rows[members], columns[members])
            else:
                at = rows[members] - window.top, columns[members] - window.left
                yield window, members, self.stored(window)[at]

    def reduced(
        self,
        window: Window,
        bands: np.ndarray,
        function: Callable[[np.ndarray], np.ndarray],
        fill: float = np.nan,
    ) -> np.ndarray:
        """Apply a function of pixels (pixels, all bands); return planes (values, rows, columns).

        A pixel that lacks any of `bands` gets `fill`.
        """
        planes = None
        for part in window.cut(*self.read_shape):
            pixels = self.stored(part).reshape(-1, self.shape[2])
            result = function(pixels).T.reshape(-1, *part.shape)
            if (missing := self.missing(pixels)) is not None:
                result[:, missing.T[bands].any(axis=0).reshape(part.shape)] = fill
            if (masked := self.masked(part)) is not None:
                result[:, masked] = fill
            if part == window:
                return np.ascontiguousarray(result)
            if planes is None:
                planes = np.empty((len(result), *window.shape), result.dtype)
            planes[:, *part.slices(window)] = result
        assert planes is not None
        return planes

    def sample_windows(self, total_side: int) -> list[Window]:
        """Return evenly spread windows that would fill a square of this side, or the image."""
        across = 8
        (rows, columns, _), side = self.shape, total_side // across
        if rows * columns <= (side * across) ** 2:
            return [self.whole]
        tops, lefts = (
            np.linspace(0, max(size - side, 0), min(across, -(-size // side))).astype(int).tolist()
            for size in (rows, columns)
        )
        return [Window(t, t + side, j, j + side).grown(0, self.whole) for t in tops for j in lefts]


def _holds(values: np.ndarray, marker: float) -> np.ndarray:
    """Compare in the values' own type, which is both faster and true to the file."""
    return values == (int(marker) if float(marker).is_integer() else float(marker))
