"""Figs 1, 2 and 5."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hyperpursuit import geometry


def volumes(
    max_dimension: int,
    max_angle_dimension: int,
    shell_thickness: float,
    ellipsoid_thicknesses: Sequence[float],
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the ball's share of its cube, the shells' shares, and the diagonal's angle."""
    d, far = np.arange(1, max_dimension + 1), np.arange(1, max_angle_dimension + 1)
    shells = {
        "dimension": d,
        "sphere": geometry.shell_fraction(d, shell_thickness),
        "ellipsoid": [
            geometry.ellipsoid_shell_fraction(np.resize(ellipsoid_thicknesses, n)) for n in d
        ],
        "ellipsoid_bound": geometry.shell_fraction(d, min(ellipsoid_thicknesses)),
    }
    return (
        pd.DataFrame({"dimension": d, "fraction": geometry.ball_in_cube_fraction(d)}),
        pd.DataFrame(shells),
        pd.DataFrame({"dimension": far, "degrees": geometry.diagonal_angle(far)}),
    )
