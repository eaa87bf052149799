"""The errata of Jimenez & Landgrebe (1998), each put to a numerical test."""

import numpy as np
import pandas as pd

from hyperpursuit.geometry import ellipsoid_shell_fraction
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.jimenez.draws import Draws
from hyperpursuit.studies.jimenez.simulations import case2, counter_example
from hyperpursuit.studies.verdicts import Erratum


def errata(
    scene: LabelledCube, first: Draws, second: Draws, n_features: int, seed: int
) -> pd.DataFrame:
    """Return one row an erratum. Ranks come from the first draw of each experiment."""
    fitted, fresh = np.random.default_rng(seed).standard_normal((2, 10_000, 220))
    leading = np.linalg.eigh(np.cov(fitted.T))[1][:, -22:]
    ratio, printed_bound, bound = counter_example(10_000)
    means_ratio, _, means_bound = case2(np.ones(10**6), np.resize([0.9, 1.1], 10**6))
    classes = first.training_classes(scene)
    smallest = min(second.training_classes(scene), key=len)[
        :, :: scene.cube.shape[2] // n_features or 1
    ]
    rows = [
        Erratum(
            "J1", "Projection on a diagonal, section II.D",
            "Projection on a diagonal sends the data to zero",
            "It tends to 0", "A round cloud keeps its spread, as on any line", "no",
            "the variance of N(0, I) along a diagonal at d = 220",
            0.0, 1.0, np.var(fresh.sum(axis=1) / np.sqrt(220)),
            tolerance=4 * np.sqrt(2 / len(fresh)),
        ),
        Erratum(
            "J2", "Case 1's bound when few variances differ",
            "One unequal variance makes the covariance term grow with the dimension",
            r"$\mu_C\ge\frac{d}{2}g_0$", r"$\mu_C\ge\frac{n}{2}g_0$, if $n$ variances differ",
            "unlikely",
            "a bound on mean term / covariance term at d = 10,000, with one variance ratio of 4",
            printed_bound, bound, ratio, "at least",
        ),
        Erratum(
            "J3", "Limits of the ratios in Cases 1 and 2",
            "The ratios of Cases 1 and 2 tend to zero",
            "Both are 0", r"They vanish only as $\varepsilon$ or $\delta$ does", "possible",
            "a bound on Case 2's ratio at d = 1,000,000, with variance ratios of 0.9 and 1.1",
            0.0, means_bound, means_ratio, "at least",
        ),
        Erratum(
            "J4", "Share of the inner ellipsoid, section II.C",
            "The inner ellipsoid's share always tends to zero",
            "It tends to 0", r"Only if $\sum\delta_i/\lambda_i$ diverges", "no",
            "that share at d = 1,000,000, if axis i loses 1/(i + 1)² of its length",
            0.0, 1 - ellipsoid_shell_fraction(np.arange(2, 10**6 + 2) ** -2.0),
            (10**6 + 2) / (2 * (10**6 + 1)),  # The product telescopes.
        ),
        Erratum(
            "J5", "Features of DA in Experiment 1",
            "DA gives as many informative features as Experiment 1 uses",
            f"{n_features} features", "One fewer than the classes, as the paper later notes", "no",
            "the rank of the between-class scatter of real training pixels",
            n_features, min(n_features, len(classes) - 1),
            _rank(np.array([pixels.mean(axis=0) for pixels in classes])),
        ),
        Erratum(
            "J6", "Features of projection pursuit in Experiment 2",
            "The smallest class of Experiment 2 supports as many features as are printed",
            f"{n_features} features", "One fewer than the smallest class has pixels", "no",
            f"the rank of that class's covariance in {n_features} real bands",
            n_features, min(n_features, len(smallest) - 1), _rank(smallest[:, :n_features]),
        ),
        Erratum(
            "J7", "Empty space implies structure of lower dimension, section II.C",
            "Mostly empty space implies that the data lie near a subspace",
            "A subspace keeps nearly everything", "That does not follow", "no",
            "the share of the variance of N(0, I) in its best 22 of 220 directions",
            1.0, 22 / 220, np.sum((fresh @ leading) ** 2) / np.sum(fresh**2),
            tolerance=0.4 * np.sqrt(2 / (22 * len(fresh))),
        ),
    ]  # fmt: skip
    return pd.DataFrame(rows)


def _rank(points: np.ndarray) -> int:
    return int(np.linalg.matrix_rank(points - points.mean(axis=0), rtol=1e-9))
