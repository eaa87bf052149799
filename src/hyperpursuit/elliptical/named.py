"""The four named forms of Haralick's Tables 1 and 2, with their misprints corrected."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from hyperpursuit.elliptical.form import Form
from hyperpursuit.elliptical.special import log_beta_tail
from hyperpursuit.errors import InputError


@dataclass(frozen=True)
class Normal(Form):
    """f(u) = exp(−u²/2).

    References
    ----------
    Haralick (1977), Tables 1 and 2.

    Examples
    --------
    >>> print(Normal().accuracy(10, r0=4).round(4))
    0.9772
    """

    def log_profile(self, squares: np.ndarray) -> np.ndarray:
        return squares * -0.5

    def outer_radius(self, n: int, share: float) -> float:
        return float(np.sqrt(special.chdtri(n, share)))

    def _log_mass(self, n: int) -> float:
        return (n / 2 - 1) * np.log(2) + special.gammaln(n / 2)

    def _covariance_scale(self, n: int) -> float:
        return 1.0

    def _radius_cdf(self, n: int, r: np.ndarray) -> np.ndarray:
        return special.gammainc(n / 2, r**2 / 2)

    def _log_error(self, n: int, t: np.ndarray) -> np.ndarray:
        return special.log_ndtr(-t)

    def _sample_radii(self, n: int, size: int, rng: np.random.Generator) -> np.ndarray:
        return np.sqrt(rng.chisquare(n, size))


@dataclass(frozen=True)
class PearsonVII(Form):
    """f(u) = (1 + u²)^(−m), for m > n/2: a Student t with 2m − n degrees of freedom.

    Parameters
    ----------
    m : float

    References
    ----------
    Haralick (1977), Tables 1 and 2.

    Examples
    --------
    >>> PearsonVII(m=4).covariance_scale(2)
    0.25
    """

    m: float

    def log_profile(self, squares: np.ndarray) -> np.ndarray:
        return -self.m * np.log1p(squares)

    def _check_dimension(self, n: int) -> None:
        super()._check_dimension(n)
        if not n / 2 < self.m < np.inf:
            raise InputError(f"{self} is no density in {n} dimensions: it needs m > {n / 2:g}.")

    def _log_mass(self, n: int) -> float:
        return special.betaln(n / 2, self.m - n / 2) - np.log(2)

    def _covariance_scale(self, n: int) -> float:
        if self.m <= n / 2 + 1:
            raise InputError(
                f"{self} has no finite covariance in {n} dimensions: it needs m > {n / 2 + 1:g}."
            )
        return 1 / (2 * self.m - n - 2)

    def _radius_cdf(self, n: int, r: np.ndarray) -> np.ndarray:
        a, b, log_square = n / 2, self.m - n / 2, 2 * np.log(r)
        return np.where(
            r < 1,
            special.betainc(a, b, special.expit(log_square)),
            special.betaincc(b, a, special.expit(-log_square)),
        )

    def _log_error(self, n: int, t: np.ndarray) -> np.ndarray:
        return log_beta_tail(self.m - n / 2, special.log_expit(-2 * np.log(t)))

    def _sample_radii(self, n: int, size: int, rng: np.random.Generator) -> np.ndarray:
        return np.sqrt(rng.gamma(n / 2, size=size) / rng.gamma(self.m - n / 2, size=size))


@dataclass(frozen=True)
class Gamma(Form):
    """f(u) = u^(k−1)·exp(−u), for k > 1 − n. The linear rule is optimal only if k ≤ 1.

    Parameters
    ----------
    k : float

    References
    ----------
    Haralick (1977), Tables 1 and 2.

    Examples
    --------
    >>> Gamma(k=1).covariance_scale(2)
    3.0
    """

    k: float

    def log_profile(self, squares: np.ndarray) -> np.ndarray:
        squares = np.clip(squares, 1e-300, 1e300)  # f may have a pole at 0.
        return (self.k - 1) / 2 * np.log(squares) - np.sqrt(squares)

    def _check_dimension(self, n: int) -> None:
        super()._check_dimension(n)
        if not 1 - n < self.k < np.inf:
            raise InputError(f"{self} is no density in {n} dimensions: it needs k > {1 - n}.")

    def _log_mass(self, n: int) -> float:
        return special.gammaln(n - 1 + self.k)

    def _covariance_scale(self, n: int) -> float:
        return (n - 1 + self.k) * (n + self.k) / n

    def _radius_cdf(self, n: int, r: np.ndarray) -> np.ndarray:
        return special.gammainc(n - 1 + self.k, r)

    def _log_error(self, n: int, t: np.ndarray) -> np.ndarray:
        return self._log_error_by_quadrature(n, t, lambda r, *_: (self.k - 1) * np.log(r) - r)

    def _sample_radii(self, n: int, size: int, rng: np.random.Generator) -> np.ndarray:
        return rng.gamma(n - 1 + self.k, size=size)


@dataclass(frozen=True)
class PearsonII(Form):
    """f(u) = (1 − u²)^m on u < 1, for m > −1. The linear rule is optimal only if m ≥ 0.

    Parameters
    ----------
    m : float

    References
    ----------
    Haralick (1977), Tables 1 and 2.

    Examples
    --------
    >>> PearsonII(m=0).covariance_scale(2)
    0.25
    """

    m: float
    support = 1.0

    def __post_init__(self) -> None:
        if not -1 < self.m < np.inf:
            raise InputError(f"{self} is no density: it needs m > -1.")

    def log_profile(self, squares: np.ndarray) -> np.ndarray:
        inside = squares < 1
        return np.where(inside, self.m * np.log1p(-np.where(inside, squares, 0)), -np.inf)

    def _log_mass(self, n: int) -> float:
        return special.betaln(n / 2, self.m + 1) - np.log(2)

    def _covariance_scale(self, n: int) -> float:
        return 1 / (2 * self.m + n + 2)

    def _radius_cdf(self, n: int, r: np.ndarray) -> np.ndarray:
        a, b = n / 2, self.m + 1
        return np.where(
            r < 0.5, special.betainc(a, b, r**2), special.betaincc(b, a, (1 - r) * (1 + r))
        )

    def _log_error(self, n: int, t: np.ndarray) -> np.ndarray:
        log_x = np.where(t < 0.5, np.log1p(-(t**2)), np.log1p(-t) + np.log1p(t))
        return log_beta_tail(self.m + (n + 1) / 2, log_x)

    def _sample_radii(self, n: int, size: int, rng: np.random.Generator) -> np.ndarray:
        return np.sqrt(rng.beta(n / 2, self.m + 1, size))
