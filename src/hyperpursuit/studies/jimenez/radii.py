"""How normal the real classes are, and how Haralick's forms and accuracies fit them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from hyperpursuit.core.scores import ClassScores, moment_scores
from hyperpursuit.core.statistics import class_statistics
from hyperpursuit.elliptical import Form, Normal, PearsonVII
from hyperpursuit.errors import InputError
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.intervals import summarise
from hyperpursuit.studies.jimenez.comparisons import Runs
from hyperpursuit.studies.jimenez.draws import Draws, Fit, Key

# Tails this light cannot be told from normal ones.
_MAX_DEGREES = 1000.0


def normality(
    scene: LabelledCube, draws: Sequence[Draws], runs: Runs, fits: Sequence[Mapping[Key, Fit]]
) -> pd.DataFrame:
    """Return the classes' mean distance from normal, in each chain's features as printed.

    A class's test pixels are measured from their own mean and covariance, so that only their
    shape counts, and not how well the training pixels stood for them.
    """
    rows = []
    for run, run_fits in zip(runs, fits, strict=True):
        for (split, seed), fit in run_fits.items():
            X, y = scene.samples(draws[run["experiment"] - 1].splits[split, seed].test)
            classes, printed = (
                [X[y == label] for label in np.unique(y)],
                next(iter(fit.matrices))[1],
            )
            for (features, kept), matrix in fit.matrices.items():
                if kept == printed:
                    large = [pixels for pixels in classes if len(pixels) > len(matrix) + 2]
                    ks = np.mean([distance_from_normal(pixels @ matrix.T) for pixels in large])
                    rows.append(
                        {
                            **run,
                            "split": split,
                            "seed": seed,
                            "features": features,
                            "kept": kept,
                            "ks": ks,
                        }
                    )
    return pd.DataFrame(rows)


def distance_from_normal(points: np.ndarray) -> float:
    """Return the Kolmogorov–Smirnov distance of a sample's own radii from those of a normal one.

    In a normal sample, the leverages of the centred points follow a beta distribution.
    """
    n, q = points.shape
    leverages = np.sum(np.linalg.qr(points - points.mean(axis=0))[0] ** 2, axis=1) * n / (n - 1)
    return _ks(leverages.clip(max=1), partial(special.betainc, q / 2, (n - q - 1) / 2))


def _ks(sample: np.ndarray, cdf: Callable[[np.ndarray], np.ndarray]) -> float:
    return float(stats.ks_1samp(sample, cdf, method="asymp").statistic)


def radii(
    scene: LabelledCube, draws: Draws, fits: Mapping[Key, Fit], max_radius: float
) -> dict[str, pd.DataFrame]:
    """Return the share of test pixels past each radius beside three laws, and each law's misfit."""
    grid, curves, misfits = np.linspace(0, max_radius, 41), [], []
    for (split, seed), model, train, test in _class_features(scene, draws, fits):
        for name, label in zip(draws.names, draws.labels, strict=True):
            column, (n, q) = sorted(draws.labels).index(label), train[label].shape
            fresh = np.sqrt(model.distances(test[label])[:, column])
            if n < q + 2:
                raise InputError(f"{name} needs {q + 2} training pixels for the study of radii.")
            laws: dict[str, tuple[Form, float]] = {
                "normal": (Normal(), 1.0),
                "normal, estimated": (PearsonVII(n / 2), np.sqrt((n**2 - 1) / n)),
                "Pearson VII": fit_pearson7(left_out(model.distances(train[label])[:, column]), q),
            }
            shares = {"observed": np.mean(fresh[:, None] > grid, axis=0)}
            for law, (form, scale) in laws.items():
                shares[law] = 1 - form.radius_cdf(q, grid / scale)
                misfits.append((split, seed, law, _ks(fresh / scale, partial(form.radius_cdf, q))))
            curves += [
                pd.DataFrame(
                    {"split": split, "class": name, "law": law, "radius": grid, "share": share}
                )
                for law, share in shares.items()
            ]
    by_seed = pd.DataFrame(misfits, columns=["split", "seed", "law", "ks"])
    shares_by = pd.concat(curves).groupby(
        ["split", "class", "law", "radius"], sort=False, as_index=False
    )
    misfits_by = by_seed.groupby(["split", "seed", "law"], sort=False, as_index=False)
    return {
        "radii": shares_by.mean(),
        "radii_misfit": summarise(misfits_by.mean(), ["split", "law"], "ks"),
    }


def left_out(squared_distances: np.ndarray) -> np.ndarray:
    """Turn each training sample's D into its D from the mean and covariance of all the others."""
    n = len(squared_distances)
    return n**2 * (n - 2) * squared_distances / ((n - 1) * ((n - 1) ** 2 - n * squared_distances))


def fit_pearson7(squared_radii: np.ndarray, n: int) -> tuple[PearsonVII, float]:
    """Return the form, and the scale of its radius, that match the mean and variance of ln R²."""
    logs = np.log(squared_radii)
    excess = max(
        logs.var(ddof=1) - special.polygamma(1, n / 2), special.polygamma(1, _MAX_DEGREES / 2)
    )
    tail = optimize.brentq(lambda b: special.polygamma(1, b) - excess, 1e-3, _MAX_DEGREES)
    return PearsonVII(n / 2 + tail), np.exp(
        (logs.mean() - special.digamma(n / 2) + special.digamma(tail)) / 2
    )


def class_pairs(
    scene: LabelledCube, draws: Sequence[Draws], fits: Sequence[Mapping[Key, Fit]]
) -> pd.DataFrame:
    """Return the normal bound and exact accuracy of each pair, beside its linear rule's on test."""
    rows = []
    for number, (own, own_fits) in enumerate(zip(draws, fits, strict=True), start=1):
        for (split, _), _, train, test in _class_features(scene, own, own_fits):
            for (first, a), (second, b) in combinations(zip(own.names, own.labels, strict=True), 2):
                centre_a, centre_b = train[a].mean(axis=0), train[b].mean(axis=0)
                shared = np.atleast_2d(np.cov(train[a].T) + np.cov(train[b].T)) / 2
                normal = np.linalg.solve(shared, centre_b - centre_a)
                r0, boundary = (
                    np.sqrt(normal @ (centre_b - centre_a)),
                    normal @ (centre_a + centre_b) / 2,
                )
                measured = (
                    np.mean(test[a] @ normal <= boundary) + np.mean(test[b] @ normal > boundary)
                ) / 2
                theory = (
                    Normal().accuracy_bound(len(normal), r0),
                    Normal().accuracy(len(normal), r0),
                )
                rows.append((number, len(own.names), split, first, second, r0, *theory, measured))
    keys = ["experiment", "classes", "split", "class", "other_class"]
    table = pd.DataFrame(rows, columns=[*keys, "r0", "bound", "exact", "measured"])
    return table.groupby(keys, sort=False, as_index=False).mean()


def _class_features(
    scene: LabelledCube, draws: Draws, fits: Mapping[Key, Fit]
) -> Iterator[tuple[Key, ClassScores, dict[int, np.ndarray], dict[int, np.ndarray]]]:
    """Yield each draw's classifier, and its training and its test features by label."""
    for key, fit in fits.items():
        assert fit.pursuit is not None
        (X, y), (test_X, test_y) = map(scene.samples, draws.splits[key])
        X, test_X = X @ fit.pursuit.components.T, test_X @ fit.pursuit.components.T
        train = {label: X[y == label] for label in draws.labels}
        test = {label: test_X[test_y == label] for label in draws.labels}
        yield key, moment_scores(class_statistics(X, y)), train, test
