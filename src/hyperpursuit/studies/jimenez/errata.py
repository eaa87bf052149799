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
            "J1", "error", "Section II.D",
            "Projection on a diagonal",
            r"$P_{diag}$ goes to 0",
            "A round cloud keeps its spread on a diagonal, as on any line",
            "the variance of N(0, I) along a diagonal at d = 220",
            0.0, 1.0, np.var(fresh.sum(axis=1) / np.sqrt(220)),
            tolerance=4 * np.sqrt(2 / len(fresh)),
        ),
        Erratum(
            "J2", "error", "Section III, Case 1",
            "The covariance term when few variances differ",
            r"$\mu_C\ge\frac{d}{2}\ln\frac{1+\alpha}{2\sqrt{\alpha}}$",
            r"$\mu_C\ge\frac{n}{2}\ln\frac{1+\alpha}{2\sqrt{\alpha}}$, if $n$ variances differ",
            "a bound on mean term / covariance term at d = 10,000, with one variance ratio of 4",
            printed_bound, bound, ratio, "at least",
        ),
        Erratum(
            "J3", "remark", "Section III, Cases 1 and 2",
            "The limits of the two bounds",
            r"$\frac{2\sigma^2(2+\delta)}{E_{min}}\ln\frac{1+\alpha}{2\sqrt{\alpha}}$ in Case 2",
            r"That is right. It is small, and reaches 0 only as $\delta$ does",
            "a bound on Case 2's ratio at d = 1,000,000, with variance ratios of 0.9 and 1.1",
            np.nan, means_bound, means_ratio, "at least",
        ),
        Erratum(
            "J4", "condition", "Section II.C",
            "The share of the inner ellipsoid",
            r"$\lim f_{d3}=0$", r"Only if $\sum\delta_i/\lambda_i$ diverges",
            "that share at d = 1,000,000, if axis i loses 1/(i + 1)² of its length",
            0.0, 1 - ellipsoid_shell_fraction(np.arange(2, 10**6 + 2) ** -2.0),
            (10**6 + 2) / (2 * (10**6 + 1)),
        ),
        Erratum(
            "J5", "remark", "Section V, Experiment 1",
            "The informative features of DA",
            "“DA 200-22”", "Only one fewer than the classes are informative, as the paper notes",
            "the rank of the between-class scatter of real training pixels",
            np.nan, min(n_features, len(classes) - 1),
            _rank(np.array([pixels.mean(axis=0) for pixels in classes])),
        ),
        Erratum(
            "J6", "condition", "Section V, Experiment 2, and Table 2",
            "The features that the smallest class supports",
            "From 200 to 22 features, with 22 samples of Corn",
            "Without regularisation, 22 samples support only 21 features",
            f"the rank of that class's covariance in {n_features} real bands",
            n_features, min(n_features, len(smallest) - 1), _rank(smallest[:, :n_features]),
        ),
        Erratum(
            "J7", "condition", "Sections II.C and IV",
            "Empty space and structure of lower dimension",
            "“mostly empty, which implies” a “lower dimensional structure”",
            "Only if the features are correlated: N(0, I) has no such structure",
            "the share of the variance of N(0, I) in its best 22 of 220 directions",
            1.0, 22 / 220, np.sum((fresh @ leading) ** 2) / np.sum(fresh**2),
            tolerance=0.4 * np.sqrt(2 / (22 * len(fresh))),
        ),
    ]  # fmt: skip
    return pd.DataFrame(rows)


def _rank(points: np.ndarray) -> int:
    return int(np.linalg.matrix_rank(points - points.mean(axis=0), rtol=1e-9))
