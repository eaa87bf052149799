"""Any user's f, by quadrature."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hyperpursuit.elliptical.form import Form
from hyperpursuit.elliptical.quadrature import EXTREME, LOG_NEGLIGIBLE, SCAN, RadialIntegral
from hyperpursuit.errors import InputError

Profile = Callable[[np.ndarray], ArrayLike]

_LOG_SMALLEST = np.log(1e-300)
# Closer than this to a finite support, u has too few digits to tell f how far away the edge is.
_EDGE = 2.0**-28


class Custom(Form):
    """The form of any piecewise smooth f ≥ 0, zero from `support` on.

    Give either `f` or `log_f`; each takes an array of u. In high dimensions and deep tails
    f underflows, and only `log_f` will do: a result that would suffer is refused. The peaks
    of f are found on a grid of u with steps of 6%, so a second peak far narrower than that
    can be missed.

    Parameters
    ----------
    f, log_f : callable
    support : float, default=inf

    References
    ----------
    Haralick (1977), Tables 1 and 2.

    Examples
    --------
    >>> round(Custom(log_f=lambda u: -u).covariance_scale(2), 9)
    3.0
    """

    def __init__(
        self, f: Profile | None = None, *, log_f: Profile | None = None, support: float = np.inf
    ) -> None:
        profile = f or log_f
        if profile is None or (f and log_f):
            raise InputError("Give exactly one of f and log_f.")
        if not support > 0:
            raise InputError(f"support must be a positive radius, not {support!r}.")
        self._profile, self._is_log, self.support = profile, f is None, float(support)

    def log_error(self, n: int, r0: ArrayLike) -> np.ndarray:
        """Return ln(1 − accuracy), which stays exact where the error itself underflows."""
        result = super().log_error(n, r0)
        inside = np.asarray(r0) / 2 < self.support
        self._refuse_underflow(n, np.asarray(result)[inside] + self._log_mass(n))
        return result

    def log_profile(self, squares: np.ndarray) -> np.ndarray:
        radii = np.sqrt(np.maximum(squares, 1e-300))
        values = self._evaluate(radii.ravel()).reshape(radii.shape)
        return np.where(radii < self.support, values, -np.inf)

    def _evaluate(self, u: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            values = np.broadcast_to(np.asarray(self._profile(u), dtype=float), u.shape)
            return values if self._is_log else np.log(values)

    def _log_f(self, r: np.ndarray, above: np.ndarray, below: np.ndarray) -> np.ndarray:
        values = self._evaluate(r).copy()
        if np.isfinite(self.support):
            # Continue f to the edge as the power law that it follows just inside.
            gap = _EDGE * self.support
            near, far = self._evaluate(self.support - np.array([gap, 2 * gap]))
            power = (far - near) / np.log(2) if np.isfinite(near + far) else 0.0
            values[below < gap] = near + power * np.log(below[below < gap] / gap)
        # Formulas such as u⁹·exp(−u) overflow at extreme u, where they hold no mass.
        values[~(values < np.inf) & (abs(np.log(r)) > EXTREME)] = -np.inf
        invalid = ~(values < np.inf)
        if invalid.any():
            raise InputError(
                f"f is negative, infinite or NaN at u = {r[invalid][0]:.6g}. "
                "If f ends there, pass `support`; if it overflows, pass `log_f`."
            )
        return values

    @cached_property
    def _underflow_radius(self) -> float | None:
        """Return where f fades out of the float64 range, if it does so rather than just end."""
        if self._is_log:
            return None
        grid = np.append(np.exp(SCAN[np.log(self.support) > SCAN]), self.support * (1 - _EDGE))
        grid = grid[np.isfinite(grid)]
        for _ in range(8):
            values = self._evaluate(grid)
            positive = np.flatnonzero(values > -np.inf)
            if positive.size == 0 or positive[-1] == len(grid) - 1:
                return None
            last = positive[-1]
            grid = np.linspace(grid[last], grid[last + 1], 33)
        return float(grid[0]) if values[last] < _LOG_SMALLEST else None

    def _refuse_underflow(self, n: int, log_integrals: ArrayLike) -> None:
        radius = self._underflow_radius
        if radius is None:
            return
        log_lost = n * np.log(radius) + np.log(np.finfo(float).smallest_subnormal)
        if np.any(log_lost > np.asarray(log_integrals) + LOG_NEGLIGIBLE):
            raise InputError(
                f"f underflows from u = {radius:.4g} on, where this result still depends on it. "
                "Pass its logarithm instead: Custom(log_f=...)."
            )

    def _moment(self, n: int, low: float = 0.0) -> RadialIntegral:
        return RadialIntegral(
            lambda r, *gaps: (n - 1) * np.log(r) + self._log_f(r, *gaps), low, self.support
        )

    def _whole(self, n: int) -> RadialIntegral:
        integral = self._moment(n)
        if integral.log == -np.inf:
            raise InputError("f is zero wherever it was tried. If it is narrow, pass `support`.")
        self._refuse_underflow(n, integral.log)
        return integral

    def _log_mass(self, n: int) -> float:
        return self._whole(n).log

    def _covariance_scale(self, n: int) -> float:
        return np.exp(self._log_mass(n + 2) - self._log_mass(n)) / n

    def _radius_cdf(self, n: int, r: np.ndarray) -> np.ndarray:
        log_tails = np.array([self._moment(n, low).log for low in r])
        return np.maximum(-np.expm1(log_tails - self._log_mass(n)), 0)

    def _log_error(self, n: int, t: np.ndarray) -> np.ndarray:
        return self._log_error_by_quadrature(n, t, self._log_f)

    def _sample_radii(self, n: int, size: int, rng: np.random.Generator) -> np.ndarray:
        return self._whole(n).sample(size, rng)
