"""Accuracy against the number of features (section II.E) and of training pixels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.jimenez.draws import draw, own_classes
from hyperpursuit.studies.jimenez.fits import fit, ml_labels


def hughes(
    scene: LabelledCube, train: Sequence[int], features: Sequence[int], **plan: Any
) -> pd.DataFrame:
    """Score ML on sums of equally many adjacent bands, a reduction that uses no labels."""
    n_bands, rows = scene.cube.shape[2], []
    if "classes" not in plan:
        # On a user's scene: what its smallest class can give, a half of that, and a quarter.
        most = min(entry["train"] for entry in own_classes(scene, plan["names"], plan["per_class"]))
        train = sorted({max(3, most // part) for part in (1, 2, 4)})
    for size in train:
        for (name, seed), split in draw(scene, train=size, **plan).splits.items():
            (X, y), (test_X, test_y) = scene.samples(split.train), scene.samples(split.test)
            for count in (count for count in features if count < size and count <= n_bands):
                starts = np.arange(count) * n_bands // count
                sums, test_sums = (
                    np.add.reduceat(x, starts, axis=1, dtype=float) for x in (X, test_X)
                )
                predicted = ml_labels(sums, y, test_sums)
                rows.append((name, seed, size, count, np.mean(predicted == test_y)))
    return pd.DataFrame(rows, columns=["split", "seed", "train", "n_features", "accuracy"])


def score_size(
    scene: LabelledCube,
    experiment: int,
    train: int,
    plan: Mapping[str, Any],
    extraction: Mapping[str, Any],
    pursuit: Mapping[str, Any],
    control_shrinkage: float,
) -> pd.DataFrame:
    """Score ML on every reduced chain, and on shrunk DA, with `train` pixels a class."""
    draws = draw(scene, train=train, **plan)
    shared: dict[str, Any] = {
        "scene": scene,
        "draws": draws,
        "seeds": plan["seeds"],
        "keep_all": False,
        "all_splits": False,
        **extraction,
    }
    # DBFE inverts each class's covariance in all the bands.
    direct = ["DB", "DA"] if train > scene.cube.shape[2] or extraction["shrinkage"] else ["DA"]
    control: dict[str, Any] = {**shared, "shrinkage": control_shrinkage}
    families = [
        ("", fit(methods=direct, **shared)),
        ("", fit(methods=["DB", "DA"], **shared, pursuit=pursuit)),
        (" shrunk", fit(methods=["DA"], **control)),
    ]
    rows = []
    for name, seed in families[0][1]:
        (X, y), (test_X, test_y) = map(scene.samples, draws.splits[name, seed])
        for suffix, fits in families:
            for (features, _), matrix in fits[name, seed].matrices.items():
                predicted = ml_labels(X @ matrix.T, y, test_X @ matrix.T)
                accuracy = np.mean(predicted == test_y)
                rows.append(
                    (experiment, len(draws.plans), name, seed, train, features + suffix, accuracy)
                )
    return pd.DataFrame(
        rows, columns=["experiment", "classes", "split", "seed", "train", "features", "accuracy"]
    )
