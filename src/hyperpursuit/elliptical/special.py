"""The symmetric beta tail in log space, which SciPy only offers until it underflows."""

import numpy as np
from scipy import special

_NODES, _WEIGHTS = special.roots_laguerre(16)
_LOG_UNDERFLOW = -500.0


def log_beta_tail(a: float, log_x: np.ndarray) -> np.ndarray:
    """Return ln(½·I_x(a, ½)) from ln x ≤ 0, keeping the digits of both x and 1 − x."""
    result = np.empty(log_x.shape)
    deep = max(a, 1) * log_x < _LOG_UNDERFLOW
    near_one = ~deep & (log_x > -np.log(2))
    middle = ~deep & ~near_one
    result[near_one] = np.log(special.betaincc(0.5, a, -np.expm1(log_x[near_one])))
    result[middle] = np.log(special.betainc(a, 0.5, np.exp(log_x[middle])))
    # With s = x·exp(−v/a) the integral is xᵃ/a · ∫ exp(−v)·(1 − s)^(−½) dv, whose second
    # factor is nearly flat here: Gauss–Laguerre quadrature is exact to rounding.
    flat = (-np.expm1(log_x[deep][:, None] - _NODES / a)) ** -0.5
    result[deep] = a * log_x[deep] - np.log(a) - special.betaln(a, 0.5) + np.log(flat @ _WEIGHTS)
    return result - np.log(2)
