"""Volumes, angles and radii in d dimensions (Jimenez & Landgrebe, sections II.A to II.D)."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, special

from hyperpursuit.errors import InputError


class RadiusMoments(NamedTuple):
    """Mean and variance of a random vector's length r, and of its square R."""

    mean_r: float
    variance_r: float
    mean_R: float
    variance_R: float


def log_ball_volume(d: ArrayLike, radius: float = 1.0) -> np.ndarray:
    """Return the logarithm of a ball's volume.

    Parameters
    ----------
    d : int or array-like
        The dimension.
    radius : float

    Returns
    -------
    float or ndarray

    References
    ----------
    Jimenez & Landgrebe (1998), equation 1.

    Examples
    --------
    >>> print(np.exp(log_ball_volume(2)).round(4))
    3.1416
    """
    d = _dimensions(d)
    if not radius > 0:
        raise InputError(f"The radius must be positive, not {radius!r}.")
    return d * np.log(radius * np.sqrt(np.pi)) - special.gammaln(d / 2 + 1)


def ball_in_cube_fraction(d: ArrayLike) -> np.ndarray:
    """Return the share of a cube that its inscribed ball fills.

    Parameters
    ----------
    d : int or array-like
        The dimension.

    Returns
    -------
    float or ndarray

    References
    ----------
    Jimenez & Landgrebe (1998), equation 3.

    Examples
    --------
    >>> ball_in_cube_fraction([2, 10]).round(4).tolist()
    [0.7854, 0.0025]
    """
    return np.exp(log_ball_volume(d, 0.5))


def shell_fraction(d: ArrayLike, thickness: float) -> np.ndarray:
    """Return the share of a ball that lies in its outer shell.

    Parameters
    ----------
    d : int or array-like
        The dimension.
    thickness : float
        As a share of the radius.

    Returns
    -------
    float or ndarray

    References
    ----------
    Jimenez & Landgrebe (1998), section II.B.

    Examples
    --------
    >>> print(shell_fraction(2, thickness=0.2).round(2))
    0.36
    """
    return -np.expm1(_dimensions(d) * _log_remainder(thickness))


def ellipsoid_shell_fraction(thicknesses: ArrayLike) -> float:
    """Return the share of an ellipsoid that lies in its outer shell.

    Parameters
    ----------
    thicknesses : array-like
        The share by which each semi-axis is shortened.

    Returns
    -------
    float

    References
    ----------
    Jimenez & Landgrebe (1998), section II.C.

    Examples
    --------
    >>> round(ellipsoid_shell_fraction([0.1, 0.2]), 2)
    0.28
    """
    return float(-np.expm1(_log_remainder(thicknesses).sum()))


def diagonal_angle(d: ArrayLike) -> np.ndarray:
    """Return the angle in degrees between a cube's diagonal and any axis.

    Parameters
    ----------
    d : int or array-like
        The dimension.

    Returns
    -------
    float or ndarray

    References
    ----------
    Jimenez & Landgrebe (1998), section II.D.

    Examples
    --------
    >>> diagonal_angle([2, 220]).round(1).tolist()
    [45.0, 86.1]
    """
    return np.degrees(np.arccos(_dimensions(d) ** -0.5))


def radius_moments(d: int, law: Literal["normal", "uniform"]) -> RadiusMoments:
    """Return the exact mean and variance of a random vector's length, and of its square.

    Parameters
    ----------
    d : int
        The dimension.
    law : {"normal", "uniform"}
        Each coordinate is N(0, 1) or U(−1, 1), independently.

    Returns
    -------
    RadiusMoments

    References
    ----------
    Jimenez & Landgrebe (1998), section II.C.

    Examples
    --------
    >>> radius_moments(220, "normal").variance_R
    440
    """
    _dimensions(d)
    if law == "normal":
        mean = float(np.sqrt(2) * special.poch(d / 2, 0.5))
        return RadiusMoments(mean, d - mean**2, d, 2 * d)
    if law != "uniform":
        raise InputError(f"law must be 'normal' or 'uniform', not {law!r}.")

    def integrand(w: float) -> float:
        # √R = π^(−½)·∫ (1 − exp(−v²R))/v² dv, and E exp(−v²R) factors over the coordinates.
        v = w / np.sqrt(d)
        return (1 - (np.sqrt(np.pi) * special.erf(v) / (2 * v)) ** d) / w**2

    mean = float(np.sqrt(d / np.pi) * integrate.quad(integrand, 0, np.inf, epsrel=1e-10)[0])
    return RadiusMoments(mean, d / 3 - mean**2, d / 3, 4 * d / 45)


def _dimensions(d: ArrayLike) -> np.ndarray:
    dimensions = np.asarray(d, dtype=float)
    if not np.all((dimensions >= 1) & (dimensions == np.floor(dimensions))):
        raise InputError("A dimension must be a whole number, 1 or more.")
    return dimensions


def _log_remainder(thickness: ArrayLike) -> np.ndarray:
    shares = np.asarray(thickness, dtype=float)
    if not np.all((shares >= 0) & (shares <= 1)):
        raise InputError("A thickness is a share of the radius: it must lie between 0 and 1.")
    return special.log1p(-shares)
