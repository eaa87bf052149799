"""Damage in the distributed Indian Pines cube, and a repair that uses no labels.

The cube holds no byte 0x0D, and about twice the expected number of 0x0A: the mark of a transfer
in text mode, which turns carriage returns into line feeds. In a value's high byte that costs 768
counts. In its low byte it costs 3, too few to tell from noise, and those are left as they are.
"""

import numpy as np

from hyperpursuit.core.statistics import sample_covariance
from hyperpursuit.splits import Scene

LOST_BYTE, SUBSTITUTE = 0x0D, 0x0A
_MAX_ROUNDS = 20


def repair(scene: Scene) -> Scene:
    """Return the scene with its high bytes restored, or as it is if it shows no such damage."""
    high = scene.cube // 256
    # A gap in the high bytes alone could be real. One in the low bytes too cannot.
    intact = np.any(high == LOST_BYTE) or np.any(scene.cube % 256 == LOST_BYTE)
    if scene.cube.dtype.kind not in "iu" or intact or high.max() < LOST_BYTE:
        return scene
    pixels = scene.cube.reshape(scene.labels.size, -1)
    restored = restore(pixels, pixels // 256 == SUBSTITUTE, 256 * (LOST_BYTE - SUBSTITUTE))
    return scene._replace(cube=restored.reshape(scene.cube.shape))


def restore(pixels: np.ndarray, suspect: np.ndarray, shift: int) -> np.ndarray:
    """Add `shift` to each suspect value that its pixel's other bands predict nearer to that."""
    current = pixels.astype(float)
    for _ in range(_MAX_ROUNDS):
        previous = current.copy()
        precision = np.linalg.pinv(sample_covariance(current), hermitian=True)
        pulls = (pixels - current.mean(axis=0)) @ precision
        for row in np.flatnonzero(suspect.any(axis=1)):
            # Under a normal law: the conditional mean of the suspect bands, less their values.
            bands = np.flatnonzero(suspect[row])
            shortfall = -np.linalg.solve(precision[bands[:, None], bands], pulls[row, bands])
            current[row, bands] = pixels[row, bands] + shift * (shortfall > shift / 2)
        if np.array_equal(current, previous):
            break
    return current.astype(pixels.dtype)
