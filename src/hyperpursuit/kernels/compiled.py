"""How every kernel is compiled. This is the only use of an option that Numba keeps private."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

# Numba's cache watches only a kernel's own file, but kernels inline code from the others here.
_SOURCES = hashlib.sha256(
    b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:12]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the result beside the code or in the user's cache folder."""
    function.__qualname__ += f"_{_SOURCES}"  # This names the cache's files.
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
