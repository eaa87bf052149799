"""Read and write a job's files. A file appears whole or not at all."""

import pickle
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from hyperpursuit.io.atomic import write_together

# A class may be called "1" or "NA", and `kept` mixes a number with a word.
_TEXT_COLUMNS = ["class", "other_class", "predicted", "kept", "last_bands"]


def read(path: str | Path) -> Any:
    """Return a CSV file as a table, a cached pickle as its object, a PNG as bytes, or else text."""
    file = Path(path)
    if file.suffix == ".csv":
        text = dict.fromkeys(_TEXT_COLUMNS, str)
        return pd.read_csv(file, dtype=text, keep_default_na=False, na_values=[""])
    if file.suffix == ".pickle":
        return pickle.loads(file.read_bytes())
    return file.read_bytes() if file.suffix == ".png" else file.read_text(encoding="utf-8-sig")


def key_of(path: str) -> str:
    """Return the key of a built file, or of its reference or that one's picture."""
    name = Path(path).with_suffix("").as_posix()
    return re.sub(r"^(.*/)?results/(expected/|cache/\.references/)|^results/", "", name)


def read_keyed(paths: Iterable[str]) -> dict[str, Any]:
    return {key_of(path): read(path) for path in paths}


def write(path: str | Path, content: Any) -> None:
    """Write a table as CSV, any object as a pickle, or else text or bytes."""
    file = Path(path)
    if file.suffix == ".pickle":
        content = pickle.dumps(content)
    elif isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_together({file: content.encode() if isinstance(content, str) else content})
