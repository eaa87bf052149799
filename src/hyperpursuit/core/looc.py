"""The leave-one-out covariance estimator (LOOC; Hoffbeck & Landgrebe, 1996)."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from hyperpursuit.core.matrices import half_log_det, regular_whitener
from hyperpursuit.core.statistics import sample_covariance

# The defaults of the authors' program, MultiSpec.
_FIRST_STEP = 0.25
_HALVINGS = 5
_CLOSE_ENOUGH = 1.0


def leave_one_out_covariances(groups: Sequence[np.ndarray]) -> np.ndarray:
    """Return each class's covariance."""
    common = common_covariance(groups)
    return np.array([leave_one_out_mixture(group, common, len(groups))[0] for group in groups])


def common_covariance(groups: Sequence[np.ndarray]) -> np.ndarray:
    return np.mean([sample_covariance(group) for group in groups], axis=0)


def leave_one_out_mixture(
    samples: np.ndarray, common: np.ndarray, n_classes: int
) -> tuple[np.ndarray, float]:
    """Return one class's covariance V(α), and its α."""
    own = sample_covariance(samples)
    alpha = _best_alpha(_score_of(samples, own, common, n_classes)) if len(samples) > 2 else 3.0
    return _mixture(own, common, alpha), alpha


def _mixture(own: np.ndarray, common: np.ndarray, alpha: float) -> np.ndarray:
    ends = np.diag(np.diag(own)), own, common, np.diag(np.diag(common))
    leg = min(int(alpha), 2)
    return (leg + 1 - alpha) * ends[leg] + (alpha - leg) * ends[leg + 1]


def _score_of(
    samples: np.ndarray, own: np.ndarray, common: np.ndarray, n_classes: int
) -> Callable[[float], float]:
    """Return twice the leave-one-out log-likelihood at α, with the diagonal terms held fixed."""
    count, centred = len(samples), samples - samples.mean(axis=0)

    @cache
    def score(alpha: float) -> float:
        own_share = np.interp(alpha, [0, 1, 2, 3], [0, 1, 1 / n_classes, 0])
        whitener = regular_whitener(_mixture(own, common, alpha) + own_share * own / (count - 2))
        if whitener is None or not 0 <= alpha <= 3:
            return -np.inf
        squares = np.sum((centred @ whitener.T) ** 2, axis=1)
        left = 1 - own_share * count / ((count - 1) * (count - 2)) * squares
        # Without its sample the matrix is singular. Rounding leaves `left` near 0, not at it.
        if left.min() < 1e-8:
            return -np.inf
        distances = (count / (count - 1)) ** 2 * squares / left
        return -float(np.sum(2 * half_log_det(whitener) + np.log(left) + distances))

    return score


def _best_alpha(score: Callable[[float], float]) -> float:
    step = _FIRST_STEP
    best = max(np.arange(3, -step, -step).tolist(), key=score)  # A tie goes to the simpler end.
    for _ in range(_HALVINGS):
        step /= 2
        near = [alpha for alpha in (best, best - step, best + step) if 0 <= alpha <= 3]
        best = max(near, key=score)
        if score(best) - min(map(score, near)) < _CLOSE_ENOUGH:
            break
    return best
