"""The claims in the text: the bound's curves, three shortcuts to it, and two decision rules."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from hyperpursuit.elliptical import PearsonVII
from hyperpursuit.elliptical.approximations import (
    bahadur_bounds,
    binomial_radius_cdf,
    wilson_hilferty,
)
from hyperpursuit.studies.haralick.forms import NAMES, gamma, named_examples


def curves(
    shapes: Mapping[str, float],
    r0: Mapping[str, float],
    dimensions: Sequence[int],
    points: int,
    max_dimension: int,
) -> dict[str, pd.DataFrame]:
    """Return the curves against r0, and those against N."""

    def table(ns: Sequence[int], multiples: np.ndarray) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame(
                {
                    "form": NAMES[key],
                    "N": n,
                    "r0": r0[key] * multiples,
                    "bound": example.form.accuracy_bound(n, r0[key] * multiples),
                    "exact": example.form.accuracy(n, r0[key] * multiples),
                }
            )
            for n in ns
            for key, example in named_examples(n, shapes).items()
        )

    ladder = np.unique(np.geomspace(1, max_dimension, points).round().astype(int)).tolist()
    return {
        "bound_by_distance": table(dimensions, np.linspace(0, 2, points)),
        "bound_by_dimension": table(ladder, np.ones(1)),
    }


def shortcuts(
    chi_square_degrees: Sequence[int],
    binomial_m: int,
    binomial_dimensions: Sequence[int],
    trials: int,
    probability: float,
) -> dict[str, pd.DataFrame]:
    """Return Wilson–Hilferty's error, the binomial identity and Bahadur's bounds."""
    levels, r0 = np.linspace(0, 1, 101)[:-1], np.linspace(0, 4, 41)
    normal_errors = [
        (n, level, float(wilson_hilferty(n, x)) - level)
        for n in chi_square_degrees
        for level, x in zip(levels, stats.chi2.ppf(levels, n), strict=True)
    ]
    identity = [
        (
            n,
            binomial_m,
            2 * t,
            PearsonVII(binomial_m).radius_cdf(n, t),
            binomial_radius_cdf(n, binomial_m, t),
        )
        for n in binomial_dimensions
        for t in r0 / 2
    ]
    tails = [
        (
            k,
            k > trials * probability,
            stats.binom.sf(k - 1, trials, probability),
            *bahadur_bounds(trials, probability, k),
        )
        for k in range(1, trials + 1)
    ]
    return {
        "wilson_hilferty": pd.DataFrame(normal_errors, columns=["N", "probability", "error"]),
        "binomial_identity": pd.DataFrame(identity, columns=["N", "m", "r0", "exact", "binomial"]),
        "bahadur": pd.DataFrame(tails, columns=["k", "above_mean", "exact", "lower", "upper"]),
    }


def rules(
    shapes: Mapping[str, float],
    r0: Mapping[str, float],
    samples: int,
    axis_ratio: float,
    peaked_gamma_k: float,
    features: int,
    subset_size: int,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """Return the test of the quadratic rule, and that of feature selection."""
    first, second = np.random.default_rng(seed).spawn(2)
    return {
        "quadratic_rule": _quadratic_rule(shapes, r0, samples, axis_ratio, peaked_gamma_k, first),
        "feature_selection": _feature_selection(
            shapes["pearson7_degrees"], samples, features, subset_size, second
        ),
    }


def _quadratic_rule(
    shapes: Mapping[str, float],
    r0: Mapping[str, float],
    samples: int,
    axis_ratio: float,
    peaked_gamma_k: float,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Compare three rules on two crossed ellipses, whose matrices have equal determinants."""
    axes = np.array([[axis_ratio, 1 / axis_ratio], [1 / axis_ratio, axis_ratio]])
    truth, rows = np.repeat([0, 1], samples), []
    for key, example in [*named_examples(2, shapes).items(), ("gamma", gamma(peaked_gamma_k))]:
        means = np.array([[0, 0], [r0[key] / 2, 0]])
        points = np.vstack(
            [
                example.form.sample(2, samples, rng, mean=means[c], A=np.diag(axes[c]))
                for c in (0, 1)
            ]
        )
        squares = (points[:, None] - means) ** 2
        radii = np.sqrt(np.sum(squares * axes, axis=2))
        densities = np.sqrt(axes.prod(axis=1)) * np.exp(example.form.log_profile(radii**2))
        quadratic, likelihood = radii.argmin(axis=1), densities.argmax(axis=1)
        rows.append(
            {
                "form": NAMES[key],
                "shape": example.shape,
                "monotone": bool(np.all(np.diff(example.f(np.sort(radii.ravel()))) <= 1e-12)),
                "agreement": np.mean(quadratic == likelihood),
                "likelihood_rule": np.mean(likelihood == truth),
                "quadratic_rule": np.mean(quadratic == truth),
                "linear_rule": np.mean(squares.sum(axis=2).argmin(axis=1) == truth),
            }
        )
    return pd.DataFrame(rows)


def _feature_selection(
    degrees: float, samples: int, features: int, size: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Score every subset of the features of two correlated Pearson VII classes."""
    mixing = rng.standard_normal((features, 2 * features))
    shape = mixing @ mixing.T * degrees / (2 * features)
    gap = rng.standard_normal(features)
    noise = PearsonVII((degrees + features) / 2).sample(
        features, samples, rng, A=np.linalg.inv(shape)
    )
    # Dropping features keeps the degrees of freedom.
    marginal, rows = PearsonVII((degrees + size) / 2), []
    for subset in map(list, combinations(range(features), size)):
        normal = np.linalg.solve(shape[np.ix_(subset, subset)], gap[subset])
        r0 = np.sqrt(normal @ gap[subset])
        rows.append(
            {
                "features": " ".join(str(index + 1) for index in subset),
                "r0": r0,
                "bound": marginal.accuracy_bound(size, r0),
                "exact": marginal.accuracy(size, r0),
                "linear_rule": np.mean(noise[:, subset] @ normal < r0**2 / 2),
            }
        )
    return pd.DataFrame(rows).sort_values("r0")
