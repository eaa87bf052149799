"""Figs 7 to 10: random projections on a line, of simulated and of real classes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from hyperpursuit.bhattacharyya import bhattacharyya
from hyperpursuit.errors import InputError
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.intervals import mean_interval

# Each class's points; and a function that gives them in d dimensions.
Classes = dict[str, np.ndarray]
Source = Callable[[int, np.random.Generator], Classes]

_EM_ROUNDS, _EM_QUANTILES = 200, 200


def simulated_projections(
    samples: int, class_gap: float, **settings: Any
) -> dict[str, pd.DataFrame]:
    """Return Fig 7 (one uniform class) and Fig 9 (two normal classes)."""

    def uniform(d: int, rng: np.random.Generator) -> Classes:
        return {"Uniform": rng.uniform(-1, 1, (samples, d))}

    def normals(d: int, rng: np.random.Generator) -> Classes:
        first, second = rng.standard_normal((2, samples, d))
        second[:, 0] += class_gap
        return {"Class 1": first, "Class 2": second}

    return {"fig07": _project(uniform, **settings), "fig09": _project(normals, **settings)}


def scene_projections(
    scene: LabelledCube, classes: Sequence[Mapping[str, Any]], **settings: Any
) -> dict[str, pd.DataFrame]:
    """Return Fig 8 (the first class) and Fig 10 (both), on bands drawn afresh for each line.

    As in Fig 9, the first dimension of Fig 10 is the one that best separates the two classes.
    """
    pixels = {c["name"]: scene.cube[scene.labels == c["label"]].astype(float) for c in classes}
    most, n_bands = max(settings["dimensions"]), scene.cube.shape[2]
    if n_bands < most or min(map(len, pixels.values())) <= most:
        raise InputError(
            f"projections.dimensions goes up to {most}, which needs that many bands and more "
            "pixels in each of projected_classes. Lower it."
        )
    best = np.argmax([_separation({n: x[:, b] for n, x in pixels.items()}) for b in range(n_bands)])

    def one(d: int, rng: np.random.Generator) -> Classes:
        name = classes[0]["name"]
        return {name: pixels[name][:, rng.choice(n_bands, d, replace=False)]}

    def both(d: int, rng: np.random.Generator) -> Classes:
        bands = [best, *rng.choice(np.delete(np.arange(n_bands), best), d - 1, replace=False)]
        return {name: points[:, bands] for name, points in pixels.items()}

    labels = {c["name"]: c["label"] for c in classes}
    tables = {"fig08": _project(one, **settings), "fig10": _project(both, **settings)}
    return {key: table.assign(label=table["class"].map(labels)) for key, table in tables.items()}


def _project(
    source: Source, dimensions: Sequence[int], directions: int, bins: int, seed: int
) -> pd.DataFrame:
    """Measure many projections from each dimension, and give the histogram of the median one."""
    parts = []
    for d in dimensions:
        rng = np.random.default_rng([seed, d])
        lines, best_lines = [], []
        for _ in range(directions):
            classes, direction = source(d, rng), rng.standard_normal(d)
            lines.append({name: points @ direction for name, points in classes.items()})
            best_lines += [_on_best_line(classes)] if len(classes) == 2 else []
        if best_lines:
            apart, at_best = (np.array(list(map(_separation, x))) for x in (lines, best_lines))
            measures = {"distance": apart, "best_distance": at_best, "retained": apart / at_best}
        else:
            measures = _distances_from_normal(
                np.vstack([x for line in lines for x in line.values()])
            )
        summary = {"dimension": d, "samples": sum(map(len, classes.values()))} | {
            name + suffix: number
            for name, draws in measures.items()
            for suffix, number in zip(("", "_low", "_high"), mean_interval(draws), strict=True)
        }
        # Rounded, so that projections which differ only in scale tie on every machine.
        typical = np.argsort(next(iter(measures.values())).round(9), kind="stable")[directions // 2]
        parts.append(_histograms(lines[typical], bins).assign(line="random", **summary))
        if best_lines and d == max(dimensions):
            parts.append(_histograms(best_lines[typical], bins).assign(line="best", **summary))
    return pd.concat(parts)


def _histograms(line: Classes, bins: int) -> pd.DataFrame:
    """Return each class's density, on a scale on which all the points have unit variance."""
    edges, everything = np.linspace(-4, 4, bins + 1), np.concatenate(list(line.values()))
    return pd.concat(
        pd.DataFrame(
            {
                "class": name,
                "left": edges[:-1],
                "right": edges[1:],
                "density": np.histogram((values - everything.mean()) / everything.std(), edges)[0]
                / len(values)
                / np.diff(edges),
                "normal": np.diff(special.ndtr(edges)) / np.diff(edges),
            }
        )
        for name, values in line.items()
    )


def _on_best_line(classes: Classes) -> Classes:
    """Project two classes on Fisher's discriminant."""
    first, second = classes.values()
    scatter = np.atleast_2d(np.cov(first.T) + np.cov(second.T))
    direction = np.linalg.solve(scatter, second.mean(axis=0) - first.mean(axis=0))
    return {name: points @ direction for name, points in classes.items()}


def _separation(line: Classes) -> float:
    first, second = line.values()
    return bhattacharyya(first.mean(), first.var(ddof=1), second.mean(), second.var(ddof=1)).total


def _distances_from_normal(lines: np.ndarray) -> dict[str, np.ndarray]:
    """Return each row's Kolmogorov–Smirnov distance from its best normal, and best pair of them."""
    scaled = stats.zscore(lines, axis=1)
    weights, means, deviations = normal_mixtures(scaled)
    mixture = np.sum(weights * special.ndtr((scaled - means) / deviations), axis=0)
    return {
        name: stats.ks_1samp(levels, stats.uniform.cdf, method="asymp", axis=1).statistic
        for name, levels in [("ks", special.ndtr(scaled)), ("ks_mixture", mixture)]
    }


def normal_mixtures(scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit two normals to each standardised row by EM; return weights, means and deviations.

    All rows are fitted at once, through their quantiles, in a fixed number of rounds: that takes
    a fraction of scikit-learn's time, and has no stopping rule that rounding could tip.
    """
    x = np.quantile(scaled, (np.arange(_EM_QUANTILES) + 0.5) / _EM_QUANTILES, axis=1).T
    shares = np.array([x < 0, x >= 0], float)
    for _ in range(_EM_ROUNDS):
        weights = shares.mean(axis=2, keepdims=True)
        means = np.mean(shares * x, axis=2, keepdims=True) / weights
        squares = (x - means) ** 2
        variances = np.mean(shares * squares, axis=2, keepdims=True) / weights + 1e-6
        shares = special.softmax(np.log(weights / np.sqrt(variances)) - squares / variances / 2, 0)
    return weights, means, np.sqrt(variances)
