"""The ways in which an analyst might have labelled a scene."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import ndimage

from hyperpursuit.splits import ClassPlan, LabelledCube, Split, field_split, random_split

POINTS, PATCHES, ONE_VISIT = "points", "patches", "one visit"
_BUFFER = 2


def draw_split(labels: np.ndarray, protocol: str, seed: int) -> Split:
    """Draw the training pixels; test on all other labelled pixels, but for the patches' buffer.

    "points" is 10 random pixels a class. "patches" is 3 compact patches of 9 pixels, or one of 27
    in a class of at most 100. "one visit" is 15 random pixels in one connected region of a class.
    """
    rng = np.random.default_rng(seed)
    classes, sizes = np.unique(labels[labels > 0], return_counts=True)
    if protocol == POINTS:
        return random_split(labels, [ClassPlan(label, 10, None) for label in classes], rng)
    if protocol == PATCHES:
        patches = np.where(sizes > 100, 3, 1)
        plans = [ClassPlan(c, 27, None, count) for c, count in zip(classes, patches, strict=True)]
        return field_split(labels, plans, rng, _BUFFER)
    if protocol != ONE_VISIT:
        raise ValueError(f"There is no protocol {protocol!r}.")
    train = np.sort(np.concatenate([_one_visit(labels == label, 15, rng) for label in classes]))
    return Split(train, np.setdiff1d(np.flatnonzero(labels), train))


def draws(
    scene: LabelledCube, name: str, protocols: Sequence[str], seeds: Sequence[int]
) -> Iterator[tuple[dict[str, Any], Split]]:
    """Yield what names each draw in a table, and its pixels."""
    for protocol in protocols:
        for seed in seeds:
            draw = {"scene": name, "protocol": protocol, "seed": seed}
            yield draw, draw_split(scene.labels, protocol, seed)


def _one_visit(members: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draw from one of the regions that are large enough, or else take the whole of the largest."""
    regions = ndimage.label(members, np.ones((3, 3)))[0]
    sizes = np.bincount(regions.ravel())[1:]
    chosen = 1 + rng.choice(np.flatnonzero(sizes >= min(count, sizes.max())))
    return rng.permutation(np.flatnonzero(regions == chosen))[:count]
