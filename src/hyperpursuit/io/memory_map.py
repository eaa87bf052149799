"""Read windows of a raw file, without its pages piling up in the process."""

from collections.abc import Callable
from typing import Any

import numpy as np

# Each band's window can pull in megabytes around it, so far-apart bands are read in turns.
_BANDS_A_TURN = 32
# The system maps at least this much at a time, so a read should use as much of each band.
_RUN_BYTES = 2**16
# Where columns are stored whole, a read should be tall.
TALL = 512


class MemoryMap:
    """Slices like the 3-D array that `opened` maps, and drops each map once it is copied from."""

    def __init__(self, opened: Callable[[], np.ndarray]) -> None:
        self._opened, view = opened, opened()
        self.shape, self.dtype = view.shape, view.dtype.newbyteorder("=")
        self._by_pixel, self._by_band = (
            view.flags.c_contiguous,
            view.strides[-1] == max(view.strides),
        )
        self.block = (1, 1)
        if view.flags.f_contiguous and not self._by_pixel:
            self.block = (TALL, 1)
        elif self._by_band and not self._by_pixel:
            self.block = (-(-_RUN_BYTES // view.strides[0]), self.shape[1])

    def pick(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self[rows, columns]

    def __getitem__(self, where: tuple[Any, Any]) -> np.ndarray:
        """Take rows and columns, as two slices or as two arrays of indices."""
        if self._by_pixel:
            return np.array(self._opened()[where], self.dtype)
        # Bands stay in planes: that copies fastest, and the kernels read it fastest.
        step, planes = _BANDS_A_TURN if self._by_band else self.shape[2], None
        for first in range(0, self.shape[2], step):
            part = np.moveaxis(self._opened()[*where, first : first + step], -1, 0)
            if planes is None:
                planes = np.empty((self.shape[2], *part.shape[1:]), self.dtype)
            planes[first : first + step] = part
        assert planes is not None
        return np.moveaxis(planes, 0, -1)
