"""Compare rebuilt tables with their references."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_numeric_dtype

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
        f"{name}: has a reference, but is no longer built" for name in expected if name not in built
    ]
    for name, table in built.items():
        if name not in expected:
            lines.append(f"{name}: has no reference")
            continue
        own = tolerances if name in classified else tolerances._replace(accuracy_columns=())
        found = compare(table, expected[name], own)
        lines += [f"{name}: {line}" for line in found[:_SHOWN_PER_FILE]]
        if len(found) > _SHOWN_PER_FILE:
            lines.append(f"{name}: {len(found) - _SHOWN_PER_FILE} more mismatches")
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
