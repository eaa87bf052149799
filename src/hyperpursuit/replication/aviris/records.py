"""Fitted projections as plain arrays, so that reading the cache needs no estimator."""

from typing import NamedTuple

import numpy as np

from hyperpursuit.core.pursuit.result import Pursuit

# The features (DB, DA, PPDB or PPDA), and how many are kept (a number, or REDUCED).
Chain = tuple[str, str]
REDUCED = "reduced"
# The run whose choices were fixed in advance, and the same run on the repaired cube.
FIXED, REPAIRED = "fixed", "repaired"


class Fit(NamedTuple):
    """Each chain's projection for one draw, from the bands to its final features."""

    matrices: dict[Chain, np.ndarray]
    pursuit: Pursuit | None = None


def choice_name(choice: str) -> str:
    """Put a run's name, such as "shrinkage=0.1", into words."""
    name, _, value = choice.partition("=")
    if name == "shrinkage":
        return f"{100 * float(value):g}% shrinkage"
    if name == "refine":
        return "refined weights" if value == "true" else "unrefined weights"
    return f"{value.replace('_', ' ')} {name}" if value else "fixed choices"
