"""Figs 11 to 16: what means and covariances each add as the dimension grows."""

import numpy as np
import pandas as pd

from hyperpursuit.bhattacharyya import bhattacharyya, diagonal_bhattacharyya
from hyperpursuit.core.scores import gaussian_labels, moment_scores
from hyperpursuit.core.statistics import class_statistics


def simulation(
    mean_gap: float,
    mean_dimensions: int,
    variance_ratio: float,
    variance_dimensions: int,
    max_dimension: int,
    train: int,
    test: int,
    draws: int,
    seed: int,
    ratio: tuple[str, str],
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return each draw's accuracies, the Bhattacharyya terms, and the `ratio` of two terms."""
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
            centred = gaussian_labels(X - means[y], y, test_X - means[test_y])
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
    return (
        pd.DataFrame(accuracies),
        distances.assign(total=distances["mean"] + distances["covariance"]),
        distances[["source", "dimension"]].assign(
            **{"/".join(ratio): distances[ratio[0]] / distances[ratio[1]]}
        ),
    )
