"""Tables 1 and 2: each entry as printed and as corrected, against quadrature and sampling."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats

from hyperpursuit.replication.haralick import printed
from hyperpursuit.replication.haralick.examples import NAMES, Example, general, named_examples


def tables(
    shapes: Mapping[str, float], r0: Mapping[str, float], dimension: int, samples: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return Table 1 (constants c and s) and Table 2 (bounds on accuracy)."""
    n, rng = dimension, np.random.default_rng(seed)
    constants, bounds = [], []
    for key, example in {"general": general(), **named_examples(n, shapes)}.items():
        form, points = example.form, example.form.sample(n, samples, rng)
        head = {"form": NAMES[key], "f": printed.PROFILES[key], "N": n, "shape": example.shape}
        checks = {
            "c": (printed.NORMALIZERS, np.exp(form.log_normalizer(n)), example.normalizer(n),
                  _sampled_normalizer(example, n, samples, rng)),
            "s": (printed.COVARIANCE_SCALES, form.covariance_scale(n), example.covariance_scale(n),
                  _mean_and_error(np.mean(points**2, axis=1))),
        }  # fmt: skip
        for quantity, (entries, ours, quadrature, sampled) in checks.items():
            columns = _columns(entries[key], example, n, r0[key], ours, quadrature, sampled)
            constants.append(head | {"quantity": quantity} | columns)
        t = r0[key] / 2
        inside = _mean_and_error((1 + (np.linalg.norm(points, axis=1) <= t)) / 2)
        ours, quadrature = float(form.accuracy_bound(n, r0[key])), example.bound(n, t)
        columns = _columns(printed.BOUNDS[key], example, n, r0[key], ours, quadrature, inside)
        other_mean = np.full(n, r0[key] / np.sqrt(n))
        nearer = np.sum(points**2, axis=1) < np.sum((points - other_mean) ** 2, axis=1)
        rule = dict(zip(("linear_rule", "linear_rule_se"), _mean_and_error(nearer), strict=True))
        bounds.append(
            head | {"r0": r0[key]} | columns | {"exact": form.accuracy(n, r0[key])} | rule
        )
    return pd.DataFrame(constants), pd.DataFrame(bounds)


def _columns(
    entry: printed.Entry,
    example: Example,
    n: int,
    r0: float,
    ours: float,
    quadrature: float,
    sampled: tuple[float, float],
) -> dict[str, str | float]:
    return {
        **entry.columns(),
        "printed": entry.value(example, n, r0),
        "corrected": ours,
        "quadrature": quadrature,
        "sampled": sampled[0],
        "sampled_se": sampled[1],
    }


def _sampled_normalizer(
    example: Example, n: int, samples: int, rng: np.random.Generator
) -> tuple[float, float]:
    """Integrate f by importance sampling from a Cauchy law, whose tails outlast every form's."""
    points = rng.standard_normal((samples, n)) / abs(rng.standard_normal((samples, 1)))
    weights = example.f(np.linalg.norm(points, axis=1)) / stats.multivariate_t(np.zeros(n)).pdf(
        points
    )
    integral, error = _mean_and_error(weights)
    return 1 / integral, error / integral**2


def _mean_and_error(values: np.ndarray) -> tuple[float, float]:
    return float(np.mean(values)), float(np.std(values, ddof=1) / np.sqrt(len(values)))
