"""An experiment's training and test pixels for every split and seed, and what is fitted to them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from hyperpursuit.errors import InputError
from hyperpursuit.splits import ClassPlan, LabelledCube, Split, field_split, random_split

if TYPE_CHECKING:
    from hyperpursuit.core.pursuit.search import Pursuit

# The split's name and the seed.
Key = tuple[str, int]
# Half of a class may train, and the curve of the Hughes effect needs three of those.
_FEWEST = 6


class Draws(NamedTuple):
    """An experiment's classes, in the paper's order, and its splits, the leading one first."""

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

    def counts(self, scene: LabelledCube, split: str, part: str) -> np.ndarray:
        """Return each class's "train" or "test" pixels in one split, one row a seed."""
        pixels = [getattr(found, part) for key, found in self.splits.items() if key[0] == split]
        return np.array(
            [(scene.labels.flat[p][:, None] == self.labels).sum(axis=0) for p in pixels]
        )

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
    """Draw each split for each seed. Only classes with test fields give the split `within`.

    A user's scene lists no `classes`, but has `names`, and asks for `per_class` training pixels.
    `train` replaces every class's training count.
    """
    classes = classes or own_classes(scene, names, per_class)
    plans = [ClassPlan(**{key: c[key] for key in c if key != "name"}) for c in classes]
    plans = [plan._replace(train=train or plan.train) for plan in plans]
    by_fields = partial(field_split, guard=guard)
    ways: dict[str, Any] = {"fields": by_fields, "random": random_split}
    if any(plan.test_fields for plan in plans):
        ways = {"within": partial(by_fields, within=True)} | ways
    splits = {
        (name, seed): way(scene.labels, plans, np.random.default_rng(seed))
        for name, way in ways.items()
        for seed in seeds
    }
    return Draws([c["name"] for c in classes], plans, splits)


class Fit(NamedTuple):
    """Each chain's projection for one draw, from the bands to its final features."""

    # By the features (DB, DA, PPDB or PPDA), and how many are kept (a number, or "reduced").
    matrices: dict[tuple[str, str], np.ndarray]
    pursuit: "Pursuit | None" = None


def sample_counts(scene: LabelledCube, draws: Draws) -> pd.DataFrame:
    """Return table1 or table2: each class's counts in the paper, beside those of the draws."""

    def with_total(counts: Any) -> np.ndarray:
        return np.column_stack([counts, np.sum(counts, axis=1)])

    train, test = with_total(np.transpose([(plan.train, plan.test or 0) for plan in draws.plans]))
    columns = {
        "class": [*draws.names, "Total"],
        "train_paper": train,
        "train_used": with_total(draws.counts(scene, "fields", "train")).min(axis=0),
        "test_paper": test,
        "test_random": with_total(draws.counts(scene, "random", "test")).min(axis=0),
    }
    for split in dict.fromkeys(["fields", draws.first[0]]):
        tested = with_total(draws.counts(scene, split, "test"))
        columns |= {
            f"test_{split}_min": tested.min(axis=0),
            f"test_{split}_max": tested.max(axis=0),
        }
    table = pd.DataFrame(columns | {"label": [*draws.labels, 0]})
    return table.drop(columns=[] if test.any() else ["train_paper", "test_paper"])


def _spared(count: int) -> int:
    """A quarter, as the buffer takes many more; of a small class, up to half."""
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
