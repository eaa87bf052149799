"""Figs 7 to 10: random projections on a line, of simulated and of real classes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from hyperpursuit.assessment.agreement import ks_distance
from hyperpursuit.bhattacharyya import bhattacharyya
from hyperpursuit.errors import InputError
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.intervals import mean_interval

# Gives each class's points in d dimensions.
Source = Callable[[int, np.random.Generator], dict[str, np.ndarray]]


def simulated_projections(
    samples: int, class_gap: float, **settings: Any
) -> dict[str, pd.DataFrame]:
    """Return Fig 7 (one uniform class) and Fig 9 (two normal classes)."""

    def uniform(d: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return {"Uniform": rng.uniform(-1, 1, (samples, d))}

    def normals(d: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        first, second = rng.standard_normal((2, samples, d))
        second[:, 0] += class_gap
        return {"Class 1": first, "Class 2": second}

    return {"fig07": _project(uniform, **settings), "fig09": _project(normals, **settings)}


def scene_projections(
    scene: LabelledCube, classes: Sequence[Mapping[str, Any]], **settings: Any
) -> dict[str, pd.DataFrame]:
    """Return Fig 8 (the first class) and Fig 10 (both), on bands drawn afresh for each line."""
    pixels = {c["name"]: scene.cube[scene.labels == c["label"]].astype(float) for c in classes}
    most = max(settings["dimensions"])
    if scene.cube.shape[2] < most or min(map(len, pixels.values())) <= most:
        raise InputError(
            f"projections.dimensions goes up to {most}, which needs that many bands and more "
            "pixels in each of projected_classes. Lower it."
        )

    def source(count: int) -> Source:
        def draw(d: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
            bands = rng.choice(scene.cube.shape[2], d, replace=False)
            return {name: pixels[name][:, bands] for name in list(pixels)[:count]}

        return draw

    return {"fig08": _project(source(1), **settings), "fig10": _project(source(2), **settings)}


def _project(
    source: Source, dimensions: Sequence[int], directions: int, bins: int, seed: int
) -> pd.DataFrame:
    """Measure many projections; give the histogram of the one of median normality."""
    parts, edges = [], np.linspace(-4, 4, bins + 1)
    for d in dimensions:
        rng = np.random.default_rng([seed, d])
        lines, retained = [], []
        for _ in range(directions):
            classes, direction = source(d, rng), rng.standard_normal(d)
            lines.append({name: points @ direction for name, points in classes.items()})
            if len(classes) == 2:
                retained.append(_separation(lines[-1]) / _separation(classes))
        pooled = [np.concatenate(list(line.values())) for line in lines]
        distances = np.array([_distance_from_normal(values) for values in pooled])
        # Rounded, so that projections which differ only in scale tie on every machine.
        typical = np.argsort(distances.round(9), kind="stable")[directions // 2]
        measures = {"ks": distances} | ({"retained": np.array(retained)} if retained else {})
        summary = {
            name + suffix: number
            for name, draws in measures.items()
            for suffix, number in zip(("", "_low", "_high"), mean_interval(draws), strict=True)
        }
        everything = pooled[typical]
        for name, values in lines[typical].items():
            counts = np.histogram((values - everything.mean()) / everything.std(), edges)[0]
            columns = {
                "dimension": d,
                "class": name,
                "left": edges[:-1],
                "right": edges[1:],
                "density": counts / len(everything) / np.diff(edges),
                "normal": np.diff(special.ndtr(edges)) / np.diff(edges),
            }
            parts.append(pd.DataFrame(columns | summary))
    return pd.concat(parts)


def _separation(classes: Mapping[str, np.ndarray]) -> float:
    first, second = classes.values()
    return bhattacharyya(first.mean(0), np.cov(first.T), second.mean(0), np.cov(second.T)).total


def _distance_from_normal(values: np.ndarray) -> float:
    """Return the Kolmogorov–Smirnov distance to the normal law of the same mean and variance."""
    return ks_distance(special.ndtr((values - values.mean()) / values.std()))
