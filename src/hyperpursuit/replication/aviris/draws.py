"""The training and test pixels of one experiment, for every split and seed."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.splits import ClassPlan, Scene, Split, field_split, random_split

# The split's name and the seed.
Key = tuple[str, int]


class Draws(NamedTuple):
    """An experiment's classes, in the paper's order, and its splits, the headline one first."""

    names: list[str]
    plans: list[ClassPlan]
    splits: dict[Key, Split]

    @property
    def labels(self) -> list[int]:
        return [plan.label for plan in self.plans]

    @property
    def first(self) -> Key:
        """The draw that maps and other single examples show."""
        return next(iter(self.splits))

    def training_classes(self, scene: Scene) -> list[np.ndarray]:
        """Return each class's training spectra in the first draw."""
        X, y = scene.samples(self.splits[self.first].train)
        return [X[y == label].astype(float) for label in self.labels]


def draw(
    scene: Scene,
    classes: Sequence[Mapping[str, Any]],
    seeds: Sequence[int],
    guard: int,
    train: int | None = None,
) -> Draws:
    """Draw both splits for each seed. `train` replaces every class's training count."""
    plans = [ClassPlan(**{key: c[key] for key in c if key != "name"}) for c in classes]
    plans = [plan._replace(train=train or plan.train) for plan in plans]
    splits: dict[Key, Split] = {}
    for seed in seeds:
        splits["fields", seed] = field_split(
            scene.labels, plans, np.random.default_rng(seed), guard
        )
    for seed in seeds:
        splits["random", seed] = random_split(scene.labels, plans, np.random.default_rng(seed))
    return Draws([c["name"] for c in classes], plans, splits)
