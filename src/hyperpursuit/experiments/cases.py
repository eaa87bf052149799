"""The cases of the comparison: a scene, its training counts, and a way to draw the pixels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hyperpursuit.experiments.simulated import simulated_scene
from hyperpursuit.splits import ClassPlan, Scene, Split, field_split, random_split


def draw_case(
    scene: Scene, case: Mapping[str, Any], split: str, seed: int, guard: int
) -> tuple[Scene, Split]:
    """Test on every other labelled pixel of the classes; with fields, outside the guard."""
    if "simulated" in case:
        scene = simulated_scene(case["simulated"], seed)
    plans = [ClassPlan(label, train, None) for label, train in case["train"]]
    rng = np.random.default_rng(seed)
    if split == "fields":
        return scene, field_split(scene.labels, plans, rng, guard)
    return scene, random_split(scene.labels, plans, rng)
