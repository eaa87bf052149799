"""Matrix routines whose results do not hang on rounding: one test of singularity, fixed signs."""

import numpy as np
from scipy import linalg

from hyperpursuit.kernels.constants import SINGULAR_SHARE

# An eigenvalue below this share of the largest is rounding error.
ZERO_EIGENVALUE = 1e-12


def regular_whitener(covariance: np.ndarray) -> np.ndarray | None:
    """Return the inverse of the lower Cholesky factor, or None if the covariance is singular."""
    factor, failed = linalg.lapack.dpotrf(covariance, lower=True)
    if failed:
        return None
    whitener = inverse_factor(factor)
    inflation = np.einsum("ij,ij->j", whitener, whitener) * covariance.diagonal()
    return whitener if inflation.max() < 1 / SINGULAR_SHARE else None


def half_log_det(whiteners: np.ndarray) -> np.ndarray:
    """Return ½·ln|Σ| from Σ's triangular whitener, or from each of a stack of them."""
    return -np.log(np.einsum("...ii->...i", whiteners)).sum(axis=-1)


def inverse_factor(factor: np.ndarray) -> np.ndarray:
    """Return L⁻¹, which whitens data whose covariance is LLᵀ."""
    return linalg.lapack.dtrtri(factor, lower=True)[0]


def positive_eigenpairs(
    matrix: np.ndarray, most: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return up to `most` nonzero eigenvalues, largest first, and their eigenvectors as columns."""
    if most and most < len(matrix):
        values, vectors = linalg.eigh(
            matrix,
            subset_by_index=[len(matrix) - most, len(matrix) - 1],
            driver="evx",
            check_finite=False,
        )
    else:
        values, vectors = linalg.eigh(matrix, driver="evd")
    kept = np.flatnonzero(values > ZERO_EIGENVALUE * max(values[-1], 0))[::-1]
    return values[kept], vectors[:, kept]


def range_whitener(covariance: np.ndarray) -> np.ndarray:
    """Return W (d × rank) with WᵀΣW = I and WWᵀ the pseudo-inverse of Σ."""
    if (triangular := regular_whitener(covariance)) is not None:
        return triangular.T
    # The rank is read from the correlations, so that it does not depend on the bands' units.
    scales = np.sqrt(np.diag(covariance))
    scales[scales == 0] = 1
    values, vectors = positive_eigenpairs(covariance / np.outer(scales, scales))
    whitener = vectors / np.sqrt(values) / scales[:, None]
    if len(values) in (0, len(covariance)):
        return whitener
    span = linalg.qr(vectors * scales[:, None], mode="economic")[0]
    return span @ (span.T @ whitener)


def unit_rows(directions: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, with its first large entry positive."""
    sizes = abs(directions)
    first_large = np.argmax(sizes > 0.6 * sizes.max(axis=1, keepdims=True), axis=1)
    signs = np.sign(directions[np.arange(len(directions)), first_large])
    return directions * (signs / np.sqrt((directions**2).sum(axis=1)))[:, None]
