"""Classify the scene with each chain and the paper's four classifiers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.assessment.agreement import confusion_counts, overall_accuracy
from hyperpursuit.core.chain import fit_chain
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.presets import PAPER
from hyperpursuit.kernels.mahalanobis import Projector
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.jimenez.draws import Draws, Fit, Key
from hyperpursuit.studies.jimenez.plan import REDUCED

# A larger scene's maps are thinned to this many pixels a side.
_MAP_SIDE = 600


def score(
    scene: LabelledCube, draws: Draws, fits: Mapping[Key, Fit], **classifiers: Any
) -> pd.DataFrame:
    """Return the confusion counts and accuracy of each draw, chain and classifier."""
    rows = []
    for (name, seed), fit in fits.items():
        train, test = draws.splits[name, seed]
        for (features, kept), matrix in fit.matrices.items():
            for classifier, labels in _class_maps(scene, train, matrix, **classifiers).items():
                counts = confusion_counts(scene.labels.flat[test], labels.flat[test], draws.labels)
                row = name, seed, features, classifier, kept, len(matrix)
                rows.append((*row, overall_accuracy(counts), counts))
    keys = ["split", "seed", "features", "classifier", "kept", "n_features"]
    return pd.DataFrame(rows, columns=[*keys, "accuracy", "counts"])


def maps(
    scene: LabelledCube, draws: Draws, fits: Sequence[Mapping[Key, Fit]], **classifiers: Any
) -> pd.DataFrame:
    """Return the first draw's maps, an image row a line.

    Pixels hold a class's place in the experiment's table, from 1; 0 is rejected or unused.
    """
    train, test = draws.splits[draws.first]
    positions = np.arange(scene.labels.size).reshape(scene.labels.shape)
    panels = {
        ("Reference", name): np.where(np.isin(positions, pixels), scene.labels, 0)
        for name, pixels in [("All labels", positions), ("Training", train), ("Test", test)]
    }
    for family in fits:
        for (features, kept), matrix in family[draws.first].matrices.items():
            if kept == REDUCED:
                found = _class_maps(scene, train, matrix, **classifiers)
                panels |= {(features, name): labels for name, labels in found.items()}
    places = np.arange(1, len(draws.labels) + 1)
    step = -(-max(scene.labels.shape) // _MAP_SIDE)
    frames = {
        key: pd.DataFrame((labels[::step, ::step, None] == draws.labels) @ places)
        for key, labels in panels.items()
    }
    return pd.concat(frames, names=["features", "classifier", "row"]).reset_index()


def _class_maps(
    scene: LabelledCube, train: np.ndarray, matrix: np.ndarray, threshold: float, **echo: Any
) -> dict[str, np.ndarray]:
    pixels = Projector(matrix)(scene.cube.reshape(scene.labels.size, -1))
    y, columns = scene.labels.flat[train], scene.labels.shape[1]
    scores, levels = fit_chain(PAPER, pixels[train], y)[1], {"": None, "-2%": threshold}
    distances = scores.distances(pixels)
    decisions = {f"ML{name}": scores.decide(distances, level) for name, level in levels.items()}
    for name, level in levels.items():
        (decisions[f"ECHO{name}"],) = EchoStep(**echo).decide([distances], scores, level, columns)
    labels = np.append(np.unique(y), [0, 0])  # For no-data and rejected pixels.
    return {name: labels[found].reshape(scene.labels.shape) for name, found in decisions.items()}
