"""Decode each block of a compressed scene once, however often and in whatever shape it is read."""

import mmap
import shutil
import tempfile
import threading
import weakref
from dataclasses import replace
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from hyperpursuit.core.scene import Scene, Window, grouped
from hyperpursuit.kernels.threads import ordered_map, thread_count

# Small blocks are decoded together, up to this many values.
_UNIT_VALUES = 2**22
# To start a read takes rasterio a time that grows with the square of the bands. So a unit has this
# many values for each pair of bands, up to this many bytes.
_VALUES_A_PAIR, _MOST_UNIT_BYTES = 8, 2**26
# Wide strips are kept in cells of this width, so that a narrow window touches little of them.
_CELL_WIDTH = 512
# The bytes of all the blocks that are being decoded at one time.
_MOST_IN_HAND = 2**28
# A scene gets one file for each of so many bytes, up to this many.
_STORE_BYTES, _MOST_STORES = 2**27, 4
_NEW, _BUSY, _KEPT = range(3)


def decoded_once(scene: Scene) -> Scene:
    """Keep what is decoded in the system's temporary folder, if that has room to spare.

    Pixels that are `compressed` have `planes(window)`, which yields the index of a band, and
    planes from that band on, until all are given.
    """
    if not getattr(scene.pixels, "compressed", False):
        return scene
    size = prod(scene.shape) * scene.dtype.itemsize
    if 2 * size > shutil.disk_usage(tempfile.gettempdir()).free:
        return scene
    return replace(scene, pixels=_Kept(scene.pixels))


class _Store:
    """A file with no name, which one thread writes at a time."""

    def __init__(self, size: int) -> None:
        self._file, self._lock = tempfile.TemporaryFile(), threading.Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.truncate(size)

    def write(self, offset: int, values: np.ndarray) -> None:
        with self._lock:
            self._file.seek(offset)
            self._file.write(values.data)
            self._file.flush()

    def mapped(self) -> mmap.mmap:
        """Map the file anew, so that its pages do not pile up in the process."""
        with self._lock:  # On Windows this rewinds the file, which must not mislead a writer.
            return mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)


class _Kept:
    """Pixels in a grid of cells, each of which holds its bands as planes in one of a few stores."""

    def __init__(self, source: Any) -> None:
        self._source, self.shape = source, source.shape
        self.dtype = source.dtype.newbyteorder("=")
        rows, columns, bands = self.shape
        height, width = np.minimum(source.block, (rows, columns)).tolist()
        values = min(_VALUES_A_PAIR * bands**2, _MOST_UNIT_BYTES // self.dtype.itemsize)
        values = max(values, _UNIT_VALUES)
        width = min(columns, width * max(1, values // (height * width * bands)))
        height = min(rows, height * max(1, values // (height * width * bands)))
        self._unit = height, width
        self._units = Window(0, rows, 0, columns).cut(height, width)
        self._state = np.full((-(-rows // height), -(-columns // width)), _NEW)
        if width == columns:
            width = -(-columns // -(-columns // _CELL_WIDTH))
        self._cell = height, width
        # Reads of this shape are long in each band, and yet small.
        self.block = max(1, min(32, _UNIT_VALUES // (width * bands))), width
        self._pixel_bytes = bands * self.dtype.itemsize
        self._most_busy = max(1, _MOST_IN_HAND // (prod(self._unit) * self._pixel_bytes))
        self._changed = threading.Condition()
        self._places: dict[tuple[int, int], tuple[Window, _Store, int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Kept, (self._source,)

    def __getitem__(self, where: tuple[slice, slice]) -> np.ndarray:
        window = Window(where[0].start, where[0].stop, where[1].start, where[1].stop)
        if window.shape == self.shape[:2] and len(self._units) > 1 and not self._state.any():
            return self._source[where]  # Whoever reads it whole has no need of a copy.
        parts = window.cut(*self._cell)
        self.prepare(*np.array([(part.top, part.left) for part in parts]).T)
        planes = np.empty((self.shape[2], *window.shape), self.dtype)
        for part in parts:
            cell, values = self._cell_around(part)
            planes[:, *part.slices(window)] = values[:, *part.slices(cell)]
        return planes.transpose(1, 2, 0)

    def pick(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        self.prepare(rows, columns)
        spectra = np.empty((len(rows), self.shape[2]), self.dtype)
        for part, members in grouped(rows, columns, *self._cell):
            cell, values = self._cell_around(part)
            spectra[members] = values[:, rows[members] - cell.top, columns[members] - cell.left].T
        return spectra

    def prepare(self, rows: np.ndarray, columns: np.ndarray) -> None:
        """See that these pixels are stored. Idle threads decode the blocks that come next."""
        places = rows // self._unit[0] * self._state.shape[1] + columns // self._unit[1]
        wanted = np.unique(places[self._state.flat[places] != _KEPT])
        if len(wanted) and len(self._units) > 1:
            list(ordered_map(self._work, [wanted] * min(thread_count(), self._most_busy)))
        elif len(wanted):
            self._work(wanted)

    def _cell_around(self, part: Window) -> tuple[Window, np.ndarray]:
        cell, store, offset = self._place_of(part)
        return cell, np.ndarray((self.shape[2], *cell.shape), self.dtype, store.mapped(), offset)

    def _place_of(self, part: Window) -> tuple[Window, _Store, int]:
        return self._places[part.top // self._cell[0], part.left // self._cell[1]]

    def _allot(self) -> None:
        """Deal the units to the stores in turn, as the system writes to one file on one core."""
        most = min(_MOST_STORES, 1 + prod(self.shape[:2]) * self._pixel_bytes // _STORE_BYTES)
        count, places = min(most, len(self._units)), {}
        for first in range(count):
            cells = [cell for unit in self._units[first::count] for cell in unit.cut(*self._cell)]
            ends = [0, *accumulate(prod(cell.shape) * self._pixel_bytes for cell in cells)]
            store = _Store(ends.pop())
            for cell, offset in zip(cells, ends, strict=True):
                places[cell.top // self._cell[0], cell.left // self._cell[1]] = cell, store, offset
        self._places = places

    def _work(self, wanted: np.ndarray) -> None:
        state = self._state.ravel()
        while True:
            with self._changed:
                if (state[wanted] == _KEPT).all():
                    return
                if not self._places:
                    self._allot()
                new = wanted[state[wanted] == _NEW]
                new = new if len(new) else wanted[0] + np.flatnonzero(state[wanted[0] :] == _NEW)
                if not len(new) or np.sum(state == _BUSY) >= self._most_busy:
                    self._changed.wait()
                    continue
                state[new[0]], outcome = _BUSY, _NEW
            try:
                self._decode(self._units[new[0]])
                outcome = _KEPT
            finally:
                with self._changed:
                    state[new[0]] = outcome
                    self._changed.notify_all()

    def _decode(self, unit: Window) -> None:
        for band, planes in self._source.planes(unit):
            for part in unit.cut(*self._cell):
                _, store, offset = self._place_of(part)
                values = np.ascontiguousarray(planes[:, *part.slices(unit)], self.dtype)
                store.write(offset + band * values[0].nbytes, values)
