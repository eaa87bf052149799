"""Decode each block of a compressed scene once, however often and in whatever shape it is read."""

import mmap
import shutil
import tempfile
import threading
import weakref
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from hyperpursuit.core.scene import Scene, Window

# Small blocks are decoded together, up to this many values.
_UNIT_VALUES = 2**22
# Wide strips are kept in cells of this width, so that a narrow window touches little of them.
_CELL_WIDTH = 512
# The bytes of all the blocks that are being decoded at one time.
_MOST_IN_HAND = 2**28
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


class _Kept:
    """Pixels in a file with no name: a grid of cells, each of which holds its bands as planes."""

    def __init__(self, source: Any) -> None:
        self._source, self.shape = source, source.shape
        self.dtype = source.dtype.newbyteorder("=")
        rows, columns, bands = self.shape
        height, width = np.minimum(source.block, (rows, columns)).tolist()
        width = min(columns, width * max(1, _UNIT_VALUES // (height * width * bands)))
        height = min(rows, height * max(1, _UNIT_VALUES // (height * width * bands)))
        self._unit = height, width
        self._units = Window(0, rows, 0, columns).cut(height, width)
        self._state = np.full((-(-rows // height), -(-columns // width)), _NEW)
        if width == columns:
            width = -(-columns // -(-columns // _CELL_WIDTH))
        self._layout = (len(self._state), -(-columns // width), bands, height, width)
        # Reads of this shape are long in each band, and yet small.
        self.block = max(1, min(32, _UNIT_VALUES // (width * bands))), width
        block_bytes = prod(source.block) * bands * self.dtype.itemsize
        self._most_busy = max(1, _MOST_IN_HAND // block_bytes)
        self._changed = threading.Condition()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Kept, (self._source,)

    def __getitem__(self, where: tuple[slice, slice]) -> np.ndarray:
        window = Window(where[0].start, where[0].stop, where[1].start, where[1].stop)
        if window.shape == self.shape[:2] and len(self._units) > 1 and not self._state.any():
            return self._source[where]  # Whoever reads it whole has no need of a copy.
        parts, (height, width) = window.cut(*self._layout[3:]), self._layout[3:]
        self._keep(*np.array([(part.top, part.left) for part in parts]).T)
        planes = np.empty((self.shape[2], *window.shape), self.dtype)
        for part in parts:
            row, column = part.top // height, part.left // width
            inside = part.slices(Window(row * height, 0, column * width, 0))
            planes[:, *part.slices(window)] = self._cells()[row, column, :, *inside]
        return planes.transpose(1, 2, 0)

    def pick(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        self._keep(rows, columns)
        row, down = np.divmod(rows, self._layout[3])
        column, across = np.divmod(columns, self._layout[4])
        return self._cells()[row, column, :, down, across]

    @cached_property
    def _file(self) -> Any:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        file.truncate(prod(self._layout) * self.dtype.itemsize)
        return file

    def _cells(self) -> np.ndarray:
        """Map the file anew, so that its pages do not pile up in the process."""
        with self._changed:  # On Windows this rewinds the file, which must not mislead a writer.
            mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        return np.ndarray(self._layout, self.dtype, mapped)

    def _keep(self, rows: np.ndarray, columns: np.ndarray) -> None:
        """See that these pixels are in the file. Idle threads decode the blocks that come next."""
        places = rows // self._unit[0] * self._state.shape[1] + columns // self._unit[1]
        wanted = np.unique(places[self._state.flat[places] != _KEPT])
        if len(wanted) and len(self._units) > 1:
            from hyperpursuit.kernels.threads import ordered_map, thread_count  # Slow to import.

            list(ordered_map(self._work, [wanted] * min(thread_count(), self._most_busy)))
        elif len(wanted):
            self._work(wanted)

    def _work(self, wanted: np.ndarray) -> None:
        state = self._state.ravel()
        while True:
            with self._changed:
                if (state[wanted] == _KEPT).all():
                    return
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
        height, width = self._layout[3:]
        for band, planes in self._source.planes(unit):
            for part in unit.cut(height, width):
                cell = planes[:, *part.slices(unit)]
                if part.shape != (height, width):
                    cell = np.pad(
                        cell, [(0, 0), (0, height - part.shape[0]), (0, width - part.shape[1])]
                    )
                place = part.top // height, part.left // width, band, 0, 0
                content = np.ascontiguousarray(cell, self.dtype).data
                with self._changed:
                    self._file.seek(
                        int(np.ravel_multi_index(place, self._layout)) * self.dtype.itemsize
                    )
                    self._file.write(content)
                    self._file.flush()
