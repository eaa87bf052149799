"""An experiment's training and test pixels for every split and seed, and what is fitted to them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hyperpursuit.errors import InputError
from hyperpursuit.splits import ClassPlan, LabelledCube, Split, field_split, random_split

if TYPE_CHECKING:
    from hyperpursuit.core.pursuit.search import Pursuit

# The split's name and the seed.
Key = tuple[str, int]
# In place of a number of features: as many as a method finds informative.
REDUCED = "reduced"
# Half of a class may train, and the curve of the Hughes effect needs three of those.
_FEWEST = 6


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

    def training_classes(self, scene: LabelledCube) -> list[np.ndarray]:
        """Return each class's training spectra in the first draw."""
        X, y = scene.samples(self.splits[self.first].train)
        return [X[y == label].astype(float) for label in self.labels]


def draw(
    scene: LabelledCube,
    seeds: Sequence[int],
    guard: int,
    classes: Sequence[Mapping[str, Any]] = (),
    names: Mapping[int, str] = {},
    per_class: int = 0,
    train: int | None = None,
) -> Draws:
    """Draw both splits for each seed.

    A user's scene lists no `classes`, but has `names`, and asks for `per_class` training pixels.
    `train` replaces every class's training count.
    """
    classes = classes or own_classes(scene, names, per_class)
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


class Fit(NamedTuple):
    """Each chain's projection for one draw, from the bands to its final features."""

    # By the features (DB, DA, PPDB or PPDA), and how many are kept (a number, or REDUCED).
    matrices: dict[tuple[str, str], np.ndarray]
    pursuit: "Pursuit | None" = None


def _spared(count: int) -> int:
    """A quarter, as the guard of the fields split takes many more; of a small class, up to half."""
    return max(count // 4, min(count // 2, 10))


def own_classes(scene: LabelledCube, names: Mapping[int, str], train: int) -> list[dict[str, Any]]:
    """Train on `train` pixels a class, or as many as it can spare; test on all the others."""
    counts = np.bincount(scene.labels.ravel(), minlength=max(names) + 1)
    for label, name in names.items():
        if counts[label] < _FEWEST:
            raise InputError(
                f"{name} (label {label}) has {counts[label]} pixels, and the comparison needs "
                f"{_FEWEST}. Label more, or list the others under the scene's `classes`."
            )
    return [
        # A spreadsheet would run a name that starts like a formula.
        {
            "label": label,
            "name": "'" * (name[0] in "=+-@") + name,
            "test": None,
            "train": min(train, _spared(int(counts[label]))),
        }
        for label, name in names.items()
    ]
