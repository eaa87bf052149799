"""Tables 1 and 2, for A = I: each entry as printed and corrected, by quadrature and sampling."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import beta, betainc, gamma, gammainc

from hyperpursuit.studies.haralick.forms import NAMES, Example, general, named_examples


class Entry(NamedTuple):
    """A printed formula, its value for an example, N and r0, and our version if that differs."""

    printed: str
    value: Callable[[Example, int, float], float]
    correction: str | None = None

    def columns(self) -> dict[str, str]:
        return {
            "printed_formula": f"${self.printed}$",
            "corrected_formula": f"${self.correction or self.printed}$",
        }


PROFILES = {
    "general": r"$f(u)$, here $e^{-u^3}$",
    "normal": r"$e^{-u^2/2}$",
    "pearson7": r"$(1+u^2)^{-m}$",
    "gamma": r"$u^{k-1}e^{-u}$",
    "pearson2": r"$(1-u^2)^m$",
}

# The gamma row prints m for k. Its values here read the one as the other.
NORMALIZERS = {
    "general": Entry(
        r"\frac{\Gamma(N/2)}{2\pi^{N/2}\int r^{N-1}f(r)\,dr}", lambda e, n, _: e.normalizer(n)
    ),
    "normal": Entry(r"(2\pi)^{-N/2}", lambda e, n, _: (2 * np.pi) ** (-n / 2)),
    "pearson7": Entry(
        r"\frac{\Gamma(m)}{\pi^{N/2}\Gamma(m-N/2)}",
        lambda e, n, _: gamma(e.shape) / (np.pi ** (n / 2) * gamma(e.shape - n / 2)),
    ),
    "gamma": Entry(
        r"\frac{\Gamma(N/2)}{2\pi^{N/2}\Gamma(N+m-1)}",
        lambda e, n, _: gamma(n / 2) / (2 * np.pi ** (n / 2) * gamma(n + e.shape - 1)),
        r"\frac{\Gamma(N/2)}{2\pi^{N/2}\Gamma(N+k-1)}",
    ),
    "pearson2": Entry(
        r"\frac{\Gamma(m+N/2+1)}{\pi^{N/2}\Gamma(m+1)}",
        lambda e, n, _: gamma(e.shape + n / 2 + 1) / (np.pi ** (n / 2) * gamma(e.shape + 1)),
    ),
}

COVARIANCE_SCALES = {
    "general": Entry(
        r"\frac{\int r^{N+1}f(r)\,dr}{N\int r^{N-1}f(r)\,dr}", lambda e, n, _: e.covariance_scale(n)
    ),
    "normal": Entry("1", lambda e, n, _: 1.0),
    "pearson7": Entry(r"\frac{1}{2m-N-2}", lambda e, n, _: 1 / (2 * e.shape - n - 2)),
    "gamma": Entry(
        r"\frac{(N+m-1)(N+m-2)}{N}",
        lambda e, n, _: (n + e.shape - 1) * (n + e.shape - 2) / n,
        r"\frac{(N+k-1)(N+k)}{N}",
    ),
    "pearson2": Entry(
        r"\frac{1}{2m+N+1}", lambda e, n, _: 1 / (2 * e.shape + n + 1), r"\frac{1}{2m+N+2}"
    ),
}


def _bound(ratio: str) -> str:
    return rf"\frac{{1}}{{2}}+\frac{{1}}{{2}}{ratio}"


def _pearson7_bound(example: Example, n: int, r0: float) -> float:
    a, b = n / 2, example.shape - n / 2
    return (1 + betainc(a, b, r0**2 / (4 + r0**2)) * beta(a, b) / beta(a, example.shape)) / 2


# P is the regularised incomplete gamma function, and B with a subscript the incomplete beta
# function. Pearson VII's limit is read with the brackets that the scan seems to have lost.
BOUNDS = {
    "general": Entry(
        _bound(r"\frac{\int_0^{r_0^2/2}r^{N-1}f(r)\,dr}{\int r^{N-1}f(r)\,dr}"),
        lambda e, n, r0: e.bound(n, r0**2 / 2),
        _bound(r"\frac{\int_0^{r_0/2}r^{N-1}f(r)\,dr}{\int r^{N-1}f(r)\,dr}"),
    ),
    "normal": Entry(
        _bound(r"P(N/2,\,r_0^2/8)"), lambda e, n, r0: (1 + gammainc(n / 2, r0**2 / 8)) / 2
    ),
    "pearson7": Entry(
        _bound(r"\frac{B_{r_0^2/(4+r_0^2)}(N/2,\,m-N/2)}{B(N/2,\,m)}"),
        _pearson7_bound,
        _bound(r"\frac{B_{r_0^2/(4+r_0^2)}(N/2,\,m-N/2)}{B(N/2,\,m-N/2)}"),
    ),
    "gamma": Entry(
        _bound(r"P(N+k-1,\,r_0^2/2)"),
        lambda e, n, r0: (1 + gammainc(n + e.shape - 1, r0**2 / 2)) / 2,
        _bound(r"P(N+k-1,\,r_0/2)"),
    ),
    "pearson2": Entry(
        _bound(r"\frac{B_{r_0^2/4}(N/2,\,m+1)}{B(N/2,\,m+1)}"),
        lambda e, n, r0: (1 + betainc(n / 2, e.shape + 1, min(r0**2 / 4, 1))) / 2,
    ),
}


def tables(
    shapes: Mapping[str, float], r0: Mapping[str, float], dimension: int, samples: int, seed: int
) -> dict[str, pd.DataFrame]:
    """Return Table 1 (constants c and s) and Table 2 (bounds on accuracy)."""
    n, rng = dimension, np.random.default_rng(seed)
    constants, bounds = [], []
    for key, example in {"general": general(), **named_examples(n, shapes)}.items():
        form, points = example.form, example.form.sample(n, samples, rng)
        head = {"form": NAMES[key], "f": PROFILES[key], "N": n, "shape": example.shape}
        # The general row is the radial formula itself, so it needs a check that does without it.
        c, s = (
            lattice_constants(example, n)
            if key == "general"
            else (example.normalizer(n), example.covariance_scale(n))
        )
        checks = {
            "c": (NORMALIZERS, np.exp(form.log_normalizer(n)), c,
                  _sampled_normalizer(example, n, samples, rng)),
            "s": (COVARIANCE_SCALES, form.covariance_scale(n), s,
                  _mean_and_error(np.mean(points**2, axis=1))),
        }  # fmt: skip
        for quantity, (entries, ours, quadrature, sampled) in checks.items():
            columns = _columns(entries[key], example, n, r0[key], ours, quadrature, sampled)
            constants.append(head | {"quantity": quantity} | columns)
        t = r0[key] / 2
        inside = _mean_and_error((1 + (np.linalg.norm(points, axis=1) <= t)) / 2)
        ours, quadrature = float(form.accuracy_bound(n, r0[key])), example.bound(n, t)
        columns = _columns(BOUNDS[key], example, n, r0[key], ours, quadrature, inside)
        other_mean = np.full(n, r0[key] / np.sqrt(n))
        nearer = np.sum(points**2, axis=1) < np.sum((points - other_mean) ** 2, axis=1)
        rule = dict(zip(("linear_rule", "linear_rule_se"), _mean_and_error(nearer), strict=True))
        bounds.append(
            head | {"r0": r0[key]} | columns | {"exact": form.accuracy(n, r0[key])} | rule
        )
    return {"table1": pd.DataFrame(constants), "table2": pd.DataFrame(bounds)}


def lattice_constants(
    example: Example, n: int, step: float = 0.01, reach: float = 4
) -> tuple[float, float]:
    """Return c and s by the trapezoid rule on a Cartesian grid, for an f that ends by `reach`."""
    side = round(reach / step)
    # counts[m] is the number of lattice points whose squared length is m steps².
    counts = 1.0 * (np.arange(side**2 + 1) == 0)
    for _ in range(n):
        lower = counts.copy()
        for k in range(1, side + 1):
            counts[k**2 :] += 2 * lower[: -(k**2)]
    squares = np.arange(len(counts)) * step**2
    masses = counts * example.f(np.sqrt(squares)) * step**n
    return 1 / masses.sum(), np.average(squares, weights=masses) / n


def _columns(
    entry: Entry,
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
