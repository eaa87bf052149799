"""Score maps on the comparison's cases. Nothing here depends on our own methods."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.splits import LabelledCube, Split
from hyperpursuit.studies.comparison import baselines, names
from hyperpursuit.studies.comparison.cases import draw_case

# Each method's name and map.
Maps = Iterator[tuple[str, np.ndarray]]
# Every method's accuracies on each seed, and the first seed's maps.
Contest = tuple[pd.DataFrame, dict[str, np.ndarray]]


def baseline_contest(
    scene: LabelledCube, case: Mapping[str, Any], split: str, seeds: Sequence[int], guard: int
) -> Contest:
    def maps(own: LabelledCube, pixels: Split, seed: int) -> Maps:
        wanted = np.arange(own.labels.size) if seed == seeds[0] else pixels.test
        return baselines.Baselines(own).usual_maps(pixels.train, seed, wanted)

    return contest(maps, scene, case, split, seeds, guard)


def contest(
    maps: Callable[[LabelledCube, Split, int], Maps],
    scene: LabelledCube,
    case: Mapping[str, Any],
    split: str,
    seeds: Sequence[int],
    guard: int,
) -> Contest:
    name, rows, shown = case["name"], [], dict[str, np.ndarray]()
    draw = {"group": name if "simulated" in case else names.REAL, "case": name, "split": split}
    for seed in seeds:
        own, pixels = draw_case(scene, case, split, seed, guard)
        found = dict(maps(own, pixels, seed))
        for method, labels in found.items():
            scores = scored(labels.flat[pixels.test], own.labels.flat[pixels.test])
            rows.append({**draw, "seed": seed, "method": method, **scores})
        if not shown:
            training = np.zeros_like(own.labels)
            training.flat[pixels.train] = own.labels.flat[pixels.train]
            shown = {names.LABELS: own.labels, names.TRAINING: training, **found}
    return pd.DataFrame(rows), shown


def scored(found: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """Return the overall accuracy, and the average over the classes. No class is an error."""
    right = found == truth
    by_class = [right[truth == label].mean() for label in np.unique(truth)]
    return {"accuracy": right.mean(), "average": float(np.mean(by_class))}
