"""Section II.E: accuracy against the number of features, for several training sizes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.core.scores import gaussian_labels
from hyperpursuit.replication.aviris.draws import draw
from hyperpursuit.splits import Scene


def hughes(
    scene: Scene, train: Sequence[int], features: Sequence[int], **plan: Any
) -> pd.DataFrame:
    """Score ML on sums of equally many adjacent bands, a reduction that uses no labels."""
    n_bands, rows = scene.cube.shape[2], []
    for size in train:
        for (name, seed), split in draw(scene, train=size, **plan).splits.items():
            (X, y), (test_X, test_y) = scene.samples(split.train), scene.samples(split.test)
            for count in (count for count in features if count < size and count <= n_bands):
                starts = np.arange(count) * n_bands // count
                sums, test_sums = (
                    np.add.reduceat(x, starts, axis=1, dtype=float) for x in (X, test_X)
                )
                predicted = gaussian_labels(sums, y, test_sums)
                rows.append((name, seed, size, count, np.mean(predicted == test_y)))
    return pd.DataFrame(rows, columns=["split", "seed", "train", "n_features", "accuracy"])
