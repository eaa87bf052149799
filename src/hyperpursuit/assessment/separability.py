"""The pairs of classes that are hard to tell apart, and the bands that best separate them."""

from typing import NamedTuple

import numpy as np

from hyperpursuit.core.labels import Labels

_PAIRS, _BANDS = 5, 3
# At a gap of this many standard deviations, one band alone puts 98% of two normal classes right.
_EASY_GAP = 4


class Pair(NamedTuple):
    """Two class indices; the gap between their means in each band, in standard deviations."""

    first: int
    second: int
    confused: float | None
    gaps: np.ndarray

    @property
    def best_bands(self) -> list[int]:
        """The places of the widest gaps, far enough apart to be different parts of the spectrum."""
        chosen: list[int] = []
        for band in np.argsort(-self.gaps, kind="stable").tolist():
            clear = all(abs(band - other) > len(self.gaps) // 20 for other in chosen)
            if clear and self.gaps[band] > self.gaps.max() / 2:
                chosen.append(band)
        return chosen[:_BANDS]


def hard_pairs(labels: Labels, confusion: np.ndarray | None) -> list[Pair]:
    """Return the pairs that are confused most, and then those whose best band has the least gap.

    `confusion` is square, in the order of the legend. A pair is confused in the share of its two
    classes' pixels that is taken for the other class.
    """
    present = np.flatnonzero(labels.counts >= 2)
    if len(present) < 2:
        return []
    groups = [labels.spectra[labels.class_index == index] for index in present]
    means = np.array([group.mean(axis=0) for group in groups])
    variances = np.array([group.var(axis=0, ddof=1) for group in groups])
    # Two or three pixels can agree by chance, so each class borrows two from the average class.
    freedom = labels.counts[present, None] - 1
    variances = (freedom * variances + 2 * variances.mean(axis=0)) / (freedom + 2)

    def gaps(i: int, j: int) -> np.ndarray:
        spread = np.sqrt((variances[i] + variances[j]) / 2)
        return abs(means[i] - means[j]) / np.where(spread > 0, spread, np.inf)

    def confused(i: int, j: int) -> float | None:
        both = present[[i, j]]
        if confusion is None or not confusion[both].any():
            return None
        return float(confusion[both, both[::-1]].sum() / confusion[both].sum())

    pairs = [(i, j) for j in range(len(present)) for i in range(j)]
    pairs.sort(key=lambda pair: (-(confused(*pair) or 0), gaps(*pair).max()))
    found = [Pair(present[i], present[j], confused(i, j), gaps(i, j)) for i, j in pairs[:_PAIRS]]
    return [pair for pair in found if pair.confused or pair.gaps.max() < _EASY_GAP] or found[:1]
