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


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a kernel's helper, which allocates nothing and so need not count references."""
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True}
    return njit(forceinline=True, error_model="numpy", **options)(function)


def read_only(array: np.ndarray) -> np.ndarray:
    """Return a locked view, so that one compiled version serves memory maps too."""
    view = array.view()
    view.flags.writeable = False
    return view
