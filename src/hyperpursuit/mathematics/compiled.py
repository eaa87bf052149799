"""How every Numba kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the result beside the code or in the user's cache folder."""
    compiled = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # Neither place can be written to.
        compiled.enable_caching()
    return compiled


def read_only(array: np.ndarray) -> np.ndarray:
    """Return a locked view, so that one compiled version serves memory maps too."""
    view = array.view()
    view.flags.writeable = False
    return view
