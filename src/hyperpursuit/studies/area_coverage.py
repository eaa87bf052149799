"""How often the intervals of `assess` hold the truth, over repeated samples of real maps."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import ndimage
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from hyperpursuit.assessment.stratified import allocate, estimate
from hyperpursuit.io.indian_pines import load_indian_pines
from hyperpursuit.splits import ClassPlan, random_split

_QUANTITIES = ("overall", "areas", "users", "producers")


def coverage(counts: Sequence[int], samples: int) -> pd.DataFrame:
    """Return the share of samples whose interval holds each figure of each class."""
    rng, rows = np.random.default_rng(0), []
    for name, mapped, true in _maps(rng):
        pixels, areas = np.bincount(mapped), np.bincount(true)
        right = np.bincount(true[mapped == true], minlength=len(areas))
        truths = [right.sum(keepdims=True) / len(true), areas, right / pixels, right / areas]
        members = [np.flatnonzero(mapped == index) for index in range(len(pixels))]
        for count in counts:
            shares, held = [*zip(members, allocate(pixels, count), strict=True)], []
            for _ in range(samples):
                at = np.concatenate([rng.choice(group, share, False) for group, share in shares])
                found = estimate(mapped[at], true[at], np.ones(count), pixels, pixels.astype(float))
                _, low, high = np.vstack([getattr(found, key) for key in _QUANTITIES]).T
                # A class that the sample missed has no producer's accuracy, and is not counted.
                inside = (low <= np.hstack(truths)) & (np.hstack(truths) <= high)
                held.append(np.where(np.isnan(low), np.nan, inside))
            parts = np.split(np.nanmean(held, axis=0), np.cumsum([*map(len, truths)])[:-1])
            rows += [
                (name, truths[0][0], count, key, part.mean(), part.min())
                for key, part in zip(_QUANTITIES, parts, strict=True)
            ]
    return pd.DataFrame(rows, columns=["map", "accuracy", "points", "quantity", "share", "low"])


def _maps(rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Yield a poor and a better map's name, and the mapped and true class indices of its pixels."""
    scene = load_indian_pines()
    classes, known = np.unique(scene.labels)[1:], scene.labels > 0
    split = random_split(scene.labels, [ClassPlan(label, 15, None) for label in classes], rng)
    model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01)
    plane = model.fit(*scene.samples(split.train)).predict(scene.cube.reshape(known.size, -1))
    votes = np.equal.outer(plane.reshape(known.shape), classes).astype(int)
    for name, side in [("LDA", 1), ("LDA, majority filter", 5)]:
        mapped = ndimage.convolve(votes, np.ones((side, side, 1), int)).argmax(axis=2)
        yield name, mapped[known], scene.labels[known] - 1
