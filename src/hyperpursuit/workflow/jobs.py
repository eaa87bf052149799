"""What every script does around its call of the library."""

import atexit
import gc
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from typing import Any


def library_function(name: str) -> Callable[..., Any]:
    """Return the function that a rule names, such as "plots.geometry.shells"."""
    module, _, function = name.rpartition(".")
    return resolve_name(f"hyperpursuit.{module}:{function}")


@contextmanager
def logged(log_file: str) -> Iterator[None]:
    """Send output to the log. Bad input shows its message, and leaves its traceback there."""
    # Jobs are short, and a fifth of their start and end would go to scanning imported modules.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    with Path(log_file).open("w", encoding="utf-8") as log, redirect_stdout(log):
        try:
            yield
        except Exception as error:
            traceback.print_exc(file=log)
            if isinstance(error, ValueError | OSError):
                sys.exit(f"Error: {error}")
            raise
