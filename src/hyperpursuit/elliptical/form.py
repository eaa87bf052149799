"""What every functional form f shares: all results follow from the law of the radius R."""

from abc import ABC, abstractmethod
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, special

from hyperpursuit.elliptical.quadrature import LogIntegrand, RadialIntegral
from hyperpursuit.elliptical.special import log_beta_tail
from hyperpursuit.errors import InputError


class Form(ABC):
    """A density c·f(u) in `n` dimensions, where u² = (x − μ)ᵀA(x − μ).

    The accuracies are those of the linear rule for two classes that share f and A and whose
    means lie `r0` apart in the metric of A. `r0` may be an array; results take its shape.

    References
    ----------
    Haralick (1977), Tables 1 and 2.

    Examples
    --------
    >>> form = hp.elliptical.PearsonVII(m=3)
    >>> print(form.accuracy_bound(2, r0=4).round(2), form.sample(2, 500, random_state=0).shape)
    0.98 (500, 2)
    """

    support: float = np.inf

    def log_normalizer(self, n: int) -> float:
        """Return ln c for A = I. For another A, add ½·ln|A|."""
        self._check_dimension(n)
        log_sphere_area = np.log(2) + n / 2 * np.log(np.pi) - special.gammaln(n / 2)
        return float(-log_sphere_area - self._log_mass(n))

    def covariance_scale(self, n: int) -> float:
        """Return s such that the covariance is s·A⁻¹."""
        self._check_dimension(n)
        return float(self._covariance_scale(n))

    def radius_cdf(self, n: int, r: ArrayLike) -> np.ndarray:
        """Return Pr(R ≤ r), where R is the value of u at a random point."""
        self._check_dimension(n)
        radii = _distances(r, "r")
        result = np.where(radii > 0, 1.0, 0.0)
        inside = (radii > 0) & (radii < self.support)
        with np.errstate(over="ignore"):
            result[inside] = self._radius_cdf(n, radii[inside])
        return result[()]

    @abstractmethod
    def log_profile(self, squares: np.ndarray) -> np.ndarray:
        """Return ln f(u), given u²."""

    def outer_radius(self, n: int, share: float) -> float:
        """Return the r for which Pr(R > r) is `share`."""
        from scipy.optimize import brentq  # Slow to import, and the normal law does without.

        return float(np.exp(brentq(lambda t: 1 - self.radius_cdf(n, np.exp(t)) - share, -50, 50)))

    def accuracy_bound(self, n: int, r0: ArrayLike) -> np.ndarray:
        """Return Haralick's lower bound on accuracy, ½ + ½·Pr(R ≤ r0/2) (his Table 2)."""
        return 0.5 + 0.5 * self.radius_cdf(n, _distances(r0, "r0") / 2)

    def accuracy(self, n: int, r0: ArrayLike) -> np.ndarray:
        """Return the exact accuracy, which the paper only bounds."""
        return -np.expm1(self._log_error_anywhere(n, r0))

    def log_error(self, n: int, r0: ArrayLike) -> np.ndarray:
        """Return ln(1 − accuracy), which stays exact where the error itself underflows."""
        return self._log_error_anywhere(n, r0)

    def sample(
        self,
        n: int,
        size: int,
        random_state: int | np.random.Generator | None = None,
        *,
        mean: ArrayLike = 0.0,
        A: ArrayLike | None = None,
    ) -> np.ndarray:
        """Draw `size` points, as an array of shape (size, n). `A` defaults to the identity."""
        self._check_dimension(n)
        rng = np.random.default_rng(random_state)
        points = rng.standard_normal((size, n))
        points *= (self._sample_radii(n, size, rng) / np.linalg.norm(points, axis=1))[:, None]
        if A is not None:
            if np.shape(A) != (n, n) or not np.allclose(A, np.transpose(A)):
                raise InputError(f"A must be a symmetric {n} × {n} matrix.")
            points = linalg.solve_triangular(linalg.cholesky(A), points.T).T
        return points + np.asarray(mean, dtype=float)

    def _check_dimension(self, n: int) -> None:
        if not isinstance(n, Integral) or n < 1:
            raise InputError(f"The dimension n must be a positive integer, not {n!r}.")

    def _log_error_anywhere(self, n: int, r0: ArrayLike) -> np.ndarray:
        self._check_dimension(n)
        t = _distances(r0, "r0") / 2
        result = np.where(t > 0, -np.inf, -np.log(2))
        inside = (t > 0) & (t < self.support)
        result[inside] = self._log_error(n, t[inside])
        return result[()]

    def _log_error_by_quadrature(self, n: int, t: np.ndarray, log_f: LogIntegrand) -> np.ndarray:
        """Integrate, over radii r > t, the share of each sphere that lies past the boundary."""

        def log_tail(t: float) -> float:
            def log_integrand(r: np.ndarray, above: np.ndarray, below: np.ndarray) -> np.ndarray:
                if n == 1:
                    return log_f(r, above, below) - np.log(2)
                log_x = np.where(
                    above < t, np.log(above / r) + np.log1p(t / r), np.log1p(-((t / r) ** 2))
                )
                log_cap = log_beta_tail((n - 1) / 2, log_x)
                return (n - 1) * np.log(r) + log_f(r, above, below) + log_cap

            return RadialIntegral(log_integrand, t, self.support).log

        log_tails = np.array([log_tail(value) for value in t])
        return np.minimum(log_tails - self._log_mass(n), -np.log(2))

    @abstractmethod
    def _log_mass(self, n: int) -> float:
        """Return ln ∫ rⁿ⁻¹·f(r) dr."""

    @abstractmethod
    def _covariance_scale(self, n: int) -> float: ...

    @abstractmethod
    def _radius_cdf(self, n: int, r: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _log_error(self, n: int, t: np.ndarray) -> np.ndarray:
        """Return ln Pr(x₁ > t), for t strictly inside the support."""

    @abstractmethod
    def _sample_radii(self, n: int, size: int, rng: np.random.Generator) -> np.ndarray: ...


def _distances(values: ArrayLike, name: str) -> np.ndarray:
    distances = np.asarray(values, dtype=float)
    if not np.all(distances >= 0):
        raise InputError(f"{name} is a distance: it must be zero or more, and not NaN.")
    return distances
