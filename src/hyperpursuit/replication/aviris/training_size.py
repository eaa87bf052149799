"""Accuracy of each chain against the size of the training set."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.core.scores import gaussian_labels
from hyperpursuit.replication.aviris.chains import fit_direct
from hyperpursuit.replication.aviris.draws import draw
from hyperpursuit.replication.aviris.pursuit_chains import fit_pursuit
from hyperpursuit.splits import Scene


def score_size(
    scene: Scene,
    experiment: int,
    train: int,
    plan: Mapping[str, Any],
    extraction: Mapping[str, Any],
    pursuit: Mapping[str, Any],
    control_shrinkage: float,
) -> pd.DataFrame:
    """Score ML on every reduced chain with `train` pixels a class, and on regularised DA."""
    draws = draw(scene, train=train, **plan)
    shared: dict[str, Any] = {
        "scene": scene,
        "draws": draws,
        "seeds": plan["seeds"],
        "keep_all": False,
        **extraction,
    }
    # DBFE inverts each class's covariance in all the bands.
    direct = ["DB", "DA"] if train > scene.cube.shape[2] or extraction["shrinkage"] else ["DA"]
    control: dict[str, Any] = {**shared, "shrinkage": control_shrinkage}
    families = [
        ("", fit_direct(methods=direct, **shared)),
        ("", fit_pursuit(methods=["DB", "DA"], **shared, **pursuit)),
        (" shrunk", fit_direct(methods=["DA"], **control)),
    ]
    rows = []
    for (name, seed), split in draws.splits.items():
        (X, y), (test_X, test_y) = scene.samples(split.train), scene.samples(split.test)
        for suffix, fits in families:
            for (features, _), matrix in fits[name, seed].matrices.items():
                predicted = gaussian_labels(X @ matrix.T, y, test_X @ matrix.T)
                accuracy = np.mean(predicted == test_y)
                rows.append(
                    (experiment, len(draws.plans), name, seed, train, features + suffix, accuracy)
                )
    return pd.DataFrame(
        rows, columns=["experiment", "classes", "split", "seed", "train", "features", "accuracy"]
    )
