"""Figs 1 to 5: volumes, angles, and how far random points lie from the origin."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from hyperpursuit import geometry
from hyperpursuit.geometry import radius_moments


def volumes(
    max_dimension: int,
    max_angle_dimension: int,
    shell_thickness: float,
    ellipsoid_thicknesses: Sequence[float],
) -> dict[str, pd.DataFrame]:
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
    return {
        "fig01": pd.DataFrame({"dimension": d, "fraction": geometry.ball_in_cube_fraction(d)}),
        "fig02": pd.DataFrame(shells),
        "fig05": pd.DataFrame({"dimension": far, "degrees": geometry.diagonal_angle(far)}),
    }


def concentration(
    dimensions: Sequence[int], samples: int, bins: int, seed: int
) -> dict[str, pd.DataFrame]:
    """Return histograms of the length r and its square R, for normal and uniform points."""

    def histograms(law: Literal["normal", "uniform"]) -> pd.DataFrame:
        parts = []
        for d in dimensions:
            rng, size = np.random.default_rng([seed, d]), (samples, d)
            points = rng.standard_normal(size) if law == "normal" else rng.uniform(-1, 1, size)
            squares, exact = np.sum(points**2, axis=1), radius_moments(d, law)
            for name, values, (mean, variance) in [
                ("r", np.sqrt(squares), exact[:2]),
                ("R", squares, exact[2:]),
            ]:
                density, edges = np.histogram(values, bins, density=True)
                columns = {
                    "statistic": name,
                    "dimension": d,
                    "left": edges[:-1],
                    "right": edges[1:],
                    "density": density,
                    "sample_mean": values.mean(),
                    "exact_mean": mean,
                    "sample_sd": values.std(ddof=1),
                    "exact_sd": np.sqrt(variance),
                }
                parts.append(pd.DataFrame(columns))
        return pd.concat(parts)

    return {"fig03": histograms("normal"), "fig04": histograms("uniform")}
