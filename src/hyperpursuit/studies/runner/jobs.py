"""What a job does around its call of the library: read, write whole files, and keep a log."""

import atexit
import gc
import pickle
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from hyperpursuit.errors import InputError
from hyperpursuit.io.atomic import write_together

# A class may be called "1" or "NA", and `kept` mixes a number with a word.
_TEXT_COLUMNS = ["class", "other_class", "predicted", "kept", "last_bands"]


def read(path: str | Path) -> Any:
    """Return a CSV file as a table, a cached pickle as its object, a PNG as bytes, or else text.

    A folder or a model stays a path, for the library to open.
    """
    file = Path(path)
    if file.is_dir() or file.suffix == ".npz":
        return file
    if file.suffix == ".csv":
        text = dict.fromkeys(_TEXT_COLUMNS, str)
        return pd.read_csv(file, dtype=text, keep_default_na=False, na_values=[""])
    if file.suffix == ".pickle":
        return pickle.loads(file.read_bytes())
    return file.read_bytes() if file.suffix == ".png" else file.read_text(encoding="utf-8-sig")


def key_of(path: str) -> str:
    """Return the key of a built file, its reference or that one's picture, or a template."""
    name = Path(path).with_suffix("").as_posix()
    folders = r"^(.*/)?(results/expected|results/cache/\.references|workflow/report)/|^results/"
    return re.sub(folders, "", name)


def read_inputs(inputs: Any) -> dict[str, Any]:
    """Read a rule's named inputs. One named `keyed_NAME` arrives as NAME, a dict by key."""
    found: dict[str, Any] = {}
    for name, paths in inputs.items():
        if name.startswith("keyed_"):
            found[name.removeprefix("keyed_")] = {key_of(path): read(path) for path in paths}
        else:
            found[name] = read(paths) if isinstance(paths, str) else list(map(read, paths))
    return found


def write_outputs(outputs: Any, result: Any) -> None:
    """Write a result to a rule's one output, or each of its parts to the output of that name."""
    named = dict(outputs.items())
    if named and named.keys() != result.keys():
        raise KeyError(f"The rule has the outputs {list(named)}, but got {list(result)}.")
    for name, path in named.items():
        write(path, result[name])
    if outputs and not named and result is not None:  # A function fills a folder by itself.
        (path,) = outputs
        write(path, result)


def write(path: str | Path, content: Any) -> None:
    """Write a table as CSV, any object as a pickle, or else text or bytes."""
    file = Path(path)
    if file.suffix == ".pickle":
        content = pickle.dumps(content)
    elif isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_together({file: content.encode() if isinstance(content, str) else content})


def library_function(name: str) -> Callable[..., Any]:
    """Return the function that a rule names, such as "jimenez.geometry.volumes"."""
    module, _, function = name.rpartition(".")
    return resolve_name(f"hyperpursuit.studies.{module}:{function}")


@contextmanager
def logged(log_file: str) -> Iterator[None]:
    """Send output to the log. Bad input shows only its message; a bug shows its traceback."""
    # Jobs are short, and a fifth of their start and end would go to scanning imported modules.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    with Path(log_file).open("w", encoding="utf-8") as log, redirect_stdout(log):
        try:
            yield
        except Exception as error:
            traceback.print_exc(file=log)
            if isinstance(error, InputError | OSError):
                sys.exit(f"Error: {error}")
            raise
