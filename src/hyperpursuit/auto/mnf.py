"""Features that put signal before noise, found without labels."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from hyperpursuit.core.matrices import unit_rows
from hyperpursuit.core.statistics import shrink_to_diagonal

# Neighbours' differences hold signal too where the scene is fine-grained. A band's own noise,
# which the other bands cannot predict, does not, so it counts this many times more.
_SENSOR_WEIGHT = 3
# Keeps bands that were interpolated from others, and so have no noise of their own, regular.
_FLOOR = 1e-7


def noise_ordered(
    patches: Sequence[np.ndarray], extra: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return `count` features as rows, in units of the noise, and their variances.

    This is the minimum noise fraction transform of `patches` (rows, columns, bands), NaN where
    there is no data. The `extra` spectra count as signal, so that no rare class is lost.
    """
    spectra = _finite_rows([*patches, extra])
    total = np.atleast_2d(np.cov(spectra.T))
    total += np.diag(np.diag(total)) * (_FLOOR if len(spectra) > 2 * len(total) else 0.01)
    sensor = 1 / np.diag(linalg.inv(total / np.outer(*[np.sqrt(np.diag(total))] * 2)))
    # Every other pair of neighbours is plenty.
    steps = _finite_rows(
        [step for p in patches for step in (np.diff(p[::2], axis=1), np.diff(p[:, ::2], axis=0))]
    )
    local = steps.T @ steps / max(2 * len(steps), 1)
    local = shrink_to_diagonal(local, 0 if len(steps) > 2 * len(total) else 0.5)
    noise = local + np.diag(_SENSOR_WEIGHT * sensor * np.diag(total))
    leading = [max(len(total) - count, 0), len(total) - 1]
    variances, vectors = linalg.eigh(total, noise, subset_by_index=leading)
    rows = vectors.T[::-1]
    return unit_rows(rows) * np.linalg.norm(rows, axis=1, keepdims=True), variances[::-1]


def _finite_rows(parts: Sequence[np.ndarray]) -> np.ndarray:
    rows = np.concatenate([part.reshape(-1, part.shape[-1]) for part in parts])
    known = ~np.isnan(rows[:, 0])
    return rows if known.all() else rows[known]
