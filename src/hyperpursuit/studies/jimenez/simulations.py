"""Figs 11 to 16 and Cases 1 and 2: what means and covariances add as the dimension grows."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.bhattacharyya import (
    bhattacharyya,
    covariance_dominance_bound,
    diagonal_bhattacharyya,
    mean_dominance_bound,
)
from hyperpursuit.core.scores import moment_scores
from hyperpursuit.core.statistics import class_statistics


def simulation1(**settings: Any) -> dict[str, pd.DataFrame]:
    """Simulate classes whose covariances matter most."""
    accuracies, terms = _simulate(**settings)
    return {"fig11": accuracies, "fig12": terms, "fig13": _ratio(terms, "mean", "covariance")}


def simulation2(**settings: Any) -> dict[str, pd.DataFrame]:
    """Simulate classes whose means matter most."""
    accuracies, terms = _simulate(**settings)
    return {"fig14": accuracies, "fig15": terms, "fig16": _ratio(terms, "covariance", "mean")}


def _ratio(terms: pd.DataFrame, over: str, under: str) -> pd.DataFrame:
    return terms[["source", "dimension"]].assign(**{f"{over}/{under}": terms[over] / terms[under]})


def _simulate(
    mean_gap: float,
    mean_dimensions: int,
    variance_ratio: float,
    variance_dimensions: int,
    max_dimension: int,
    train: int,
    test: int,
    draws: int,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each draw's accuracies, and the Bhattacharyya terms, exact and estimated."""
    axes = np.arange(max_dimension)
    gaps = np.where(axes < mean_dimensions, mean_gap, 0.0)
    variances = np.where(axes < variance_dimensions, variance_ratio, 1.0)
    y, test_y = np.repeat([0, 1], train), np.repeat([0, 1], test)
    accuracies, terms = [], []
    for draw in range(draws):
        rng = np.random.default_rng([seed, draw])
        points, test_points = (
            rng.standard_normal((len(labels), max_dimension)) * variances ** (labels[:, None] / 2)
            + gaps * labels[:, None]
            for labels in (y, test_y)
        )
        for d in axes + 1:
            X, test_X = points[:, :d], test_points[:, :d]
            statistics = class_statistics(X, y)
            means, covariances = statistics.means, statistics.covariances
            centred = moment_scores(class_statistics(X - means[y], y)).classify(
                test_X - means[test_y]
            )
            nearer_second = (test_X - means.mean(axis=0)) @ (means[1] - means[0]) > 0
            accuracies.append(
                {
                    "dimension": d,
                    "draw": draw,
                    "ML": np.mean(moment_scores(statistics).classify(test_X) == test_y),
                    "ML Cov": np.mean(centred == test_y),
                    "Min Dist": np.mean(nearer_second == test_y),
                }
            )
            terms.append(
                (d, "sample", *bhattacharyya(means[0], covariances[0], means[1], covariances[1]))
            )
    terms += [(d, "exact", *diagonal_bhattacharyya(gaps[:d], variances[:d])) for d in axes + 1]
    distances = pd.DataFrame(terms, columns=["dimension", "source", "mean", "covariance"])
    distances = distances.groupby(["source", "dimension"], as_index=False).mean()
    return pd.DataFrame(accuracies), distances.assign(
        total=distances["mean"] + distances["covariance"]
    )


def cases(
    dimensions: Sequence[int],
    large_gap: float,
    small_gap: float,
    variance_ratios: Sequence[float],
    variance_slack: float,
) -> pd.DataFrame:
    """Return both cases and the counter-example to Case 1, with k = √d."""
    rows = []
    for d in dimensions:
        first, varied = np.arange(d) < isqrt(d), np.resize(np.array(variance_ratios, float), d)
        near_one = 1 + variance_slack * np.resize([1, -1], d)
        rows += [
            ("Case 1", d, *case1(np.where(first, large_gap, small_gap), varied)),
            ("Counter-example", d, *counter_example(d)),
            ("Case 2", d, *case2(np.full(d, float(large_gap)), np.where(first, varied, near_one))),
        ]
    return pd.DataFrame(rows, columns=["case", "dimension", "ratio", "printed_bound", "bound"])


def case1(gaps: np.ndarray, ratios: np.ndarray) -> tuple[float, float, float]:
    """Return mean term / covariance term, its bound as printed, and its corrected bound."""
    terms = diagonal_bhattacharyya(gaps, ratios)
    bound = covariance_dominance_bound(gaps, ratios, isqrt(len(gaps)))
    return terms.mean_term / terms.covariance_term, bound * float(np.mean(ratios != 1)), bound


def case2(gaps: np.ndarray, ratios: np.ndarray) -> tuple[float, float, float]:
    """Return covariance term / mean term, and its bound in both places: it is right as printed."""
    terms = diagonal_bhattacharyya(gaps, ratios)
    bound = mean_dominance_bound(gaps, ratios, isqrt(len(gaps)))
    return terms.covariance_term / terms.mean_term, bound, bound


def counter_example(d: int) -> tuple[float, float, float]:
    """Case 1 where just one variance differs, which is all that the paper asks for."""
    return case1(1.0 * (np.arange(d) < isqrt(d)), np.where(np.arange(d) == 0, 4.0, 1.0))
