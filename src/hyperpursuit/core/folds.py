"""Cut training pixels into folds that keep their distance from one another."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from hyperpursuit.core.labels import Labels, patches_of

N_FOLDS = 5
# A fold trains on no pixel within this many rows and columns of one that it holds out.
BUFFER = 2
# Scattered pixels are held out by squares of this side.
_SQUARE = 8
# A class needs this many pixels for a mean and a spread.
_FEWEST = 2


class Fold(NamedTuple):
    """Masks of the training pixels that one round learns from, and that it is scored on."""

    kept: np.ndarray
    held: np.ndarray


def spatial_blocks(training: Labels) -> np.ndarray:
    """Number each pixel's block: its whole patch, and all others centred in the same square."""
    patches = patches_of(training)
    down, across = (
        (np.bincount(patches, places) / np.bincount(patches))[patches] // _SQUARE
        for places in (training.rows, training.columns)
    )
    return np.unique(down * 2.0**32 + across, return_inverse=True)[1]


def halved_blocks(training: Labels, blocks: np.ndarray) -> np.ndarray:
    """Cut in two, across its longer side, each class that lies in a single block."""
    halved = blocks.copy()
    for index in range(len(training.counts)):
        own = np.flatnonzero(training.class_index == index)
        if np.ptp(blocks[own]) == 0:
            along = max(training.rows[own], training.columns[own], key=np.ptp)
            halved[own[along > np.median(along)]] = halved.max() + 1
    return halved


def spatial_folds(
    training: Labels, blocks: np.ndarray, buffer: int = BUFFER, n_folds: int = N_FOLDS
) -> list[Fold]:
    """Deal whole blocks to folds, with each class spread as evenly as it can be.

    A class that a fold would leave too small is not held out there, so some pixels may never be.
    """
    n_classes = len(training.counts)
    shares = sparse.csr_array(
        (1 / training.counts[training.class_index], (blocks, training.class_index))
    )
    shares = shares.toarray()
    dealt, places = np.zeros((n_folds, n_classes)), np.empty(len(shares), int)
    for block in np.argsort(-shares.max(axis=1), kind="stable"):
        places[block] = np.argmin(np.round(dealt @ shares[block] + 1e-6 * dealt.sum(axis=1), 12))
        dealt[places[block]] += shares[block]
    first, second = _pairs_within(training, buffer)
    folds = []
    for place in range(n_folds):
        held = places[blocks] == place
        while held.any():
            kept = ~held
            kept[second[held[first]]] = False
            small = np.bincount(training.class_index[kept], minlength=n_classes) < _FEWEST
            if not small.any():
                folds.append(Fold(kept, held))
                break
            held[first[small[training.class_index[second]]]] = False
    return folds


def _pairs_within(training: Labels, distance: int) -> tuple[np.ndarray, np.ndarray]:
    """Return all ordered pairs of pixels at most `distance` rows and columns apart."""
    keys = training.rows.astype(np.int64) * 2**32 + training.columns
    order, offsets = np.argsort(keys), np.arange(-distance, distance + 1)
    wanted = keys[:, None] + (offsets[:, None] * 2**32 + offsets).ravel()
    found = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    first, which = np.nonzero(keys[found] == wanted)
    return first, found[first, which]
