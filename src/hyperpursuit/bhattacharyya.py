"""The Bhattacharyya distance of two normal laws (Jimenez & Landgrebe, section III)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hyperpursuit.core.matrices import half_log_det, regular_whitener
from hyperpursuit.errors import InputError


class Bhattacharyya(NamedTuple):
    """The distance's two terms. With equal priors the Bayes error is at most ½·exp(−total)."""

    mean_term: float
    covariance_term: float

    @property
    def total(self) -> float:
        return self.mean_term + self.covariance_term


def bhattacharyya(
    mean1: ArrayLike, covariance1: ArrayLike, mean2: ArrayLike, covariance2: ArrayLike
) -> Bhattacharyya:
    """Return ΔᵀS⁻¹Δ/8 and ½·ln(|S|/√(|Σ₁||Σ₂|)), where S = (Σ₁ + Σ₂)/2.

    Parameters
    ----------
    mean1, covariance1, mean2, covariance2 : array-like
        Of two normal distributions.

    Returns
    -------
    Bhattacharyya
        With `mean_term`, `covariance_term` and `total`.

    References
    ----------
    Jimenez & Landgrebe (1998), section III.

    Examples
    --------
    >>> bhattacharyya([0, 0], np.eye(2), [2, 0], np.eye(2)).total
    0.5
    """
    gap = np.atleast_1d(np.asarray(mean2, dtype=float) - np.asarray(mean1, dtype=float))
    first, second = (np.atleast_2d(np.asarray(c, dtype=float)) for c in (covariance1, covariance2))
    if not first.shape == second.shape == (len(gap), len(gap)):
        raise InputError(f"Means of length {len(gap)} need {len(gap)} × {len(gap)} covariances.")
    whiteners = [regular_whitener(matrix) for matrix in (first, second, (first + second) / 2)]
    regular = [whitener for whitener in whiteners if whitener is not None]
    if len(regular) < 3:
        raise InputError(
            "A covariance is singular, so the distance is not finite. "
            "Use fewer features, or shrink the covariances."
        )
    half_log1, half_log2, half_log_average = map(half_log_det, regular)
    whitened = regular[2] @ np.asarray_chkfinite(gap)
    return Bhattacharyya(
        float(whitened @ whitened / 8), float(half_log_average - (half_log1 + half_log2) / 2)
    )


def diagonal_bhattacharyya(mean_gaps: ArrayLike, variance_ratios: ArrayLike) -> Bhattacharyya:
    """Return the terms for Σ₁ = I and Σ₂ = diag(variance_ratios).

    Parameters
    ----------
    mean_gaps, variance_ratios : array-like of shape (d,)

    Returns
    -------
    Bhattacharyya

    References
    ----------
    Jimenez & Landgrebe (1998), Appendix A.

    Examples
    --------
    >>> diagonal_bhattacharyya([2, 0], [1, 1]).total
    0.5
    """
    mean_term = np.sum(np.square(mean_gaps) / (4 * (1 + np.asarray(variance_ratios))))
    return Bhattacharyya(float(mean_term), float(variance_penalty(variance_ratios).sum() / 2))


def variance_penalty(ratio: ArrayLike) -> np.ndarray:
    """Return g(α) = ln((1 + α)/(2√α)), twice the covariance term of one coordinate.

    Parameters
    ----------
    ratio : float or array-like
        α, the ratio of two variances.

    Returns
    -------
    float or ndarray

    References
    ----------
    Jimenez & Landgrebe (1998), Appendix A.

    Examples
    --------
    >>> print(np.exp(variance_penalty(4)).round(2))
    1.25
    """
    return np.log1p(ratio) - np.log(2 * np.sqrt(ratio))


def covariance_dominance_bound(mean_gaps: np.ndarray, ratios: np.ndarray, k: int) -> float:
    """Bound mean term / covariance term (Case 1), if large mean gaps lie in the first k places.

    The paper divides by the dimension. That is right only if every variance differs, so this
    divides by the number that do.

    Parameters
    ----------
    mean_gaps, ratios : ndarray of shape (d,)
        Class 1 is N(0, I). Class 2 has these means and variances.
    k : int

    Returns
    -------
    float

    References
    ----------
    Jimenez & Landgrebe (1998), section III, Case 1.

    Examples
    --------
    >>> round(covariance_dominance_bound(np.array([1, 0]), np.array([4, 4]), 1), 3)
    0.224
    """
    penalties = variance_penalty(ratios[ratios != 1])
    if penalties.size == 0:
        return np.inf
    energy = sum(len(part) * np.max(part**2, initial=0) for part in np.split(mean_gaps, [k]))
    return float(energy / (2 * (1 + ratios.min()) * len(penalties) * penalties.min()))


def mean_dominance_bound(mean_gaps: np.ndarray, ratios: np.ndarray, k: int) -> float:
    """Bound covariance term / mean term (Case 2), if ratios past the first k lie in (0, 2).

    Parameters
    ----------
    mean_gaps, ratios : ndarray of shape (d,)
        Class 1 is N(0, I). Class 2 has these means and variances.
    k : int

    Returns
    -------
    float

    References
    ----------
    Jimenez & Landgrebe (1998), section III, Case 2.

    Examples
    --------
    >>> round(mean_dominance_bound(np.array([1, 1]), np.array([4, 1]), 1), 3)
    0.638
    """
    head, tail = np.split(ratios, [k])
    slack = np.max(abs(tail - 1), initial=0)
    if slack >= 1:
        raise InputError("Case 2 needs every variance ratio past the first k to lie below 2.")
    penalty = len(head) * variance_penalty(head).max() + len(tail) * variance_penalty(1 - slack)
    weight = len(head) / (1 + head.max()) + len(tail) / (2 + slack)
    return float(2 * penalty / (np.min(mean_gaps**2) * weight))
