"""The committed reference numbers: compare rebuilt tables with them, or replace them."""

import io
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_numeric_dtype
from PIL import Image

from hyperpursuit.errors import InputError
from hyperpursuit.studies.report.generated import PAGES, between_markers, regenerated
from hyperpursuit.studies.runner.jobs import key_of, read, write
from hyperpursuit.studies.verdicts import Evidence

_SHOWN_PER_FILE = 5


class Tolerances(NamedTuple):
    """The config's `tolerances`."""

    accuracy: float
    accuracy_columns: Sequence[str]
    relative: float
    absolute: float


def compare_all(
    built: Mapping[str, pd.DataFrame],
    expected: Mapping[str, pd.DataFrame],
    tolerances: Tolerances,
    classified: Sequence[str],
) -> list[str]:
    """Return a line for each mismatch. Only the `classified` files get the accuracy tolerance."""
    lines = [
        f"{name}.csv: has a reference, but is no longer built"
        for name in expected
        if name not in built
    ]
    for name, table in built.items():
        if name not in expected:
            lines.append(f"{name}.csv: has no reference")
            continue
        own = tolerances if name in classified else tolerances._replace(accuracy_columns=())
        found = compare(table, expected[name], own)
        lines += [f"{name}.csv: {line}" for line in found[:_SHOWN_PER_FILE]]
        if len(found) > _SHOWN_PER_FILE:
            lines.append(f"{name}.csv: {len(found) - _SHOWN_PER_FILE} more mismatches")
    return lines


def compare(built: pd.DataFrame, expected: pd.DataFrame, tolerances: Tolerances) -> list[str]:
    """Return a line for each cell that differs by more than it may."""
    if list(built) != list(expected):
        return [f"has the columns {', '.join(built)}; expected {', '.join(expected)}"]
    if len(built) != len(expected):
        return [f"has {len(built)} rows; expected {len(expected)}"]
    same = np.column_stack([_agree(built[name], expected[name], tolerances) for name in built])
    return [
        f"row {row + 1} (line {row + 2}), column {built.columns[column]}: "
        f"got {built.iat[row, column]}, expected {expected.iat[row, column]}"
        for row, column in np.argwhere(~same)
    ]


def _agree(built: pd.Series, expected: pd.Series, tolerances: Tolerances) -> np.ndarray:
    both = built, expected
    numeric = all(is_numeric_dtype(column) and not is_bool_dtype(column) for column in both)
    if not (numeric and any(map(is_float_dtype, both))):
        if built.dtype != expected.dtype:  # One stray word turns a whole column into text.
            built, expected = (column.map(_as_text, na_action="ignore") for column in both)
        return ((built == expected) | (built.isna() & expected.isna())).to_numpy()
    if built.name in tolerances.accuracy_columns:
        return np.isclose(built, expected, 0, tolerances.accuracy, equal_nan=True)
    return np.isclose(built, expected, tolerances.relative, tolerances.absolute, equal_nan=True)


def _as_text(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


_README_IMAGE_WIDTH = 1000


def check(
    tables: Evidence, root: str, tolerances: Mapping[str, Any], counting_pixels: Sequence[str]
) -> str:
    """Raise InputError, with a line for each mismatch, unless the results have reproduced."""
    expected, others = _references(Path(root, "results", "expected"), tables)
    lines = compare_all(tables, expected, Tolerances(**tolerances), counting_pixels)
    # The pages must quote the references to the digit; the results are then within tolerance.
    lines = lines or list(_drift(Path(root), others | expected))
    if lines:
        advice = "If the change is meant, run `snakemake accept` and commit what it writes."
        raise InputError("\n".join(["The results differ from results/expected/:", *lines, advice]))
    return f"All {len(tables)} tables and the docs agree with results/expected/."


def accept(tables: Evidence, pictures: Mapping[str, bytes], root: str) -> str:
    """Replace the references with the built tables, and rewrite the docs' tables and images."""
    folder = Path(root, "results", "expected")
    replaced, others = _references(folder, tables)
    pages = {name: regenerated(read(Path(root, name)), {**others, **tables}) for name in PAGES}
    for key, table in tables.items():
        write(folder / f"{key}.csv", table)
    for stale in replaced.keys() - tables.keys():
        (folder / f"{stale}.csv").unlink()
    for name, page in pages.items():
        write(Path(root, name), page)
    for key, png in pictures.items():
        write(Path(root, "docs", "images", f"{Path(key).name}.png"), _small_png(png))
    return f"Wrote {len(tables)} tables to results/expected/, and updated the docs."


def _references(
    folder: Path, built: Evidence
) -> tuple[dict[str, pd.DataFrame], dict[str, pd.DataFrame]]:
    """Return the references of the folders that were built, and those of other targets."""
    found = {key_of(str(file)): read(file) for file in sorted(folder.rglob("*.csv"))}
    folders = {key.rpartition("/")[0] for key in built}
    own = {key: table for key, table in found.items() if key.rpartition("/")[0] in folders}
    return own, {key: table for key, table in found.items() if key not in own}


def record_timings(tables: Mapping[str, str], root: str) -> str:
    """Put the benchmark's Markdown tables into docs/speed.md, if the run is in a checkout."""
    if not Path.cwd().samefile(root):
        return "The timings are in results/benchmark/."
    page = Path(root, "docs", "speed.md")
    write(page, between_markers(read(page), list(tables), tables.__getitem__))
    return "The timings are in results/benchmark/, and now in docs/speed.md."


def _drift(root: Path, tables: Evidence) -> Iterator[str]:
    for name in PAGES:
        page = read(root / name)
        pairs = zip_longest(page.splitlines(), regenerated(page, tables).splitlines())
        for number, (found, wanted) in enumerate(pairs, start=1):
            if found != wanted:
                yield f"{name}: line {number}: got {found!r}, expected {wanted!r}"
                break


def _small_png(png: bytes) -> bytes:
    with Image.open(io.BytesIO(png)) as opened:
        image = opened.convert("RGB")
    image.thumbnail((_README_IMAGE_WIDTH, 2 * _README_IMAGE_WIDTH), Image.Resampling.LANCZOS)
    buffer = io.BytesIO()
    image.quantize(128, Image.Quantize.FASTOCTREE).save(buffer, "PNG", optimize=True)
    return buffer.getvalue()
