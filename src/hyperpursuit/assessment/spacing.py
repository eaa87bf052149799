"""Compare how far a class's labels lie from one another with how far its ground lies from them."""

from typing import NamedTuple

import numpy as np

from hyperpursuit.core.labels import Labels, evenly, patches_of

# A class's mapped ground includes its errors, which lie far off. So its labels count as clustered,
# and its ground as beyond their reach, only if it lies this many times as far as they do.
_NEARER = 2.0
# The mean shortfall in log distance that shows such clusters, and that blocks must then stay under.
_CLUSTERED, _MATCHED = 0.5, 0.05
# This many of a class's labels stand for the rest.
_MOST_CLUSTERED = 400


class Ground(NamedTuple):
    """A sample of a map's classified pixels: their places (pixels, 2), and their classes."""

    places: np.ndarray
    classes: np.ndarray


class Spacing(NamedTuple):
    """Each label's block; then two facts about each class.

    `beyond` is the share of its ground that lies farther from its labels than any could be held
    out. It is in `one_place` if that is most of it and its labels form one cluster, or if they
    form one patch.
    """

    blocks: np.ndarray
    beyond: np.ndarray
    one_place: np.ndarray


def match_spacing(training: Labels, ground: Ground) -> Spacing:
    """Join each class's patches into blocks, until those lie as far apart as its ground asks.

    This is nearest neighbour distance matching by clusters (kNNDM; Linnenbrink et al. 2024), but
    class by class, and with no patch ever cut.
    """
    from scipy.cluster.hierarchy import fcluster, ward  # Slow to import.
    from scipy.spatial import KDTree, distance

    patches, n_classes = patches_of(training), len(training.counts)
    blocks, beyond, one_place = patches.copy(), np.zeros(n_classes), np.ones(n_classes, bool)
    labelled = np.column_stack([training.rows, training.columns])
    centres = np.column_stack([np.bincount(patches, x) / np.bincount(patches) for x in labelled.T])
    for index in range(n_classes):
        own = np.flatnonzero(training.class_index == index)
        some = own[evenly(np.zeros(len(own)), _MOST_CLUSTERED)]
        gaps = distance.cdist(labelled[some], labelled[some])
        mapped = ground.places[ground.classes == index]
        wanted = KDTree(labelled[some]).query(mapped)[0].clip(1) if len(mapped) else np.ones(1)
        names, members = np.unique(patches[some], return_inverse=True)
        if len(names) == 1:
            beyond[index] = np.mean(wanted > _NEARER * gaps.max())
            continue
        tree = ward(centres[names])
        tree[:, 2] = np.arange(len(tree))  # Without ties, every number of clusters can be had.
        halves = fcluster(tree, 2, "maxclust")[members]
        together = halves[:, None] == halves
        beyond[index] = np.mean(wanted > _NEARER * gaps[~together].min())
        one_place[index] = beyond[index] > 0.5 and gaps[~together].min() < gaps[together].max()
        count, groups = len(names), np.arange(len(names))
        quantiles = np.quantile(wanted, (np.arange(len(some)) + 0.5) / len(some))
        if _shortfall(gaps, members, quantiles / _NEARER) <= _CLUSTERED:
            continue
        while count > 2 and _shortfall(gaps, groups[members], quantiles) > _MATCHED:
            count = count * 7 // 8
            groups = fcluster(tree, count, "maxclust")
        if count < len(names):
            nearest = KDTree(centres[names]).query(centres[patches[own]])[1]
            blocks[own] = blocks.max() + 1 + groups[nearest]
    return Spacing(np.unique(blocks, return_inverse=True)[1], beyond, one_place)


def _shortfall(gaps: np.ndarray, groups: np.ndarray, wanted: np.ndarray) -> float:
    """Compare, rank for rank, the labels' distances from other groups with those `wanted`.

    Labels that lie farther than they need to make up for none that lie too near.
    """
    apart = np.where(groups[:, None] == groups, np.inf, gaps).min(axis=1)
    return float(np.log(wanted / np.sort(apart)).clip(0).mean())
