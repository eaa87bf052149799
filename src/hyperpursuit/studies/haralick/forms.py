"""The forms under test, each with a plain f and a quadrature that share no code with it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import integrate, special

from hyperpursuit.elliptical import Custom, Form, Gamma, Normal, PearsonII, PearsonVII

NAMES = {
    "general": "General",
    "normal": "Normal",
    "pearson7": "Pearson VII",
    "gamma": "Gamma",
    "pearson2": "Pearson II",
}


class Example(NamedTuple):
    """A form, its f written out, and its parameter m or k."""

    form: Form
    f: Callable[[Any], Any]  # Of a radius, or of an array of them.
    shape: float = np.nan

    def moment(self, power: float, upper: float = np.inf) -> float:
        """Return the integral of r^power·f(r) from 0 to `upper`."""
        end = min(upper, self.form.support)
        return integrate.quad(lambda r: r**power * self.f(r), 0, end, epsabs=0, epsrel=1e-11)[0]

    def normalizer(self, n: int) -> float:
        return special.gamma(n / 2) / (2 * np.pi ** (n / 2) * self.moment(n - 1))

    def covariance_scale(self, n: int) -> float:
        return self.moment(n + 1) / (n * self.moment(n - 1))

    def bound(self, n: int, upper: float) -> float:
        return (1 + self.moment(n - 1, upper) / self.moment(n - 1)) / 2


def general() -> Example:
    """An f outside the four families, to stand for the general row of both tables."""
    return Example(Custom(log_f=lambda u: -(u**3)), lambda u: np.exp(-(u**3)))


def normal() -> Example:
    return Example(Normal(), lambda u: np.exp(-(u**2) / 2))


def pearson7(m: float) -> Example:
    return Example(PearsonVII(m), lambda u: (1 + u**2) ** -float(m), m)


def gamma(k: float) -> Example:
    return Example(Gamma(k), lambda u: u ** (k - 1.0) * np.exp(-u), k)


def pearson2(m: float) -> Example:
    return Example(PearsonII(m), lambda u: (u < 1) * np.where(u < 1, 1 - u**2, 1.0) ** m, m)


def named_examples(n: int, shapes: Mapping[str, float]) -> dict[str, Example]:
    """Return the four named forms in `n` dimensions."""
    return {
        "normal": normal(),
        "pearson7": pearson7((shapes["pearson7_degrees"] + n) / 2),
        "gamma": gamma(shapes["gamma_k"]),
        "pearson2": pearson2(shapes["pearson2_m"]),
    }
