"""Figs 3 and 4: how far random points lie from the origin."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from hyperpursuit.geometry import radius_moments


def concentration(
    dimensions: Sequence[int], samples: int, bins: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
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

    return histograms("normal"), histograms("uniform")
