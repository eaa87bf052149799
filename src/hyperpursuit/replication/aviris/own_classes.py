"""Training counts for a user's scene, which the config need not list."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.io.own import NamedScene
from hyperpursuit.replication.aviris.draws import Draws, draw
from hyperpursuit.replication.aviris.hughes import hughes

# Half of a class may train, and the curve of the Hughes effect needs three of those.
_FEWEST = 6


def draw_own(scene: NamedScene, train: int, **plan: Any) -> Draws:
    """Train on `train` pixels a class, or as many as it can spare; test on all the others."""
    return draw(scene, _classes(scene, train), **plan)


def hughes_own(scene: NamedScene, train: int, features: Sequence[int], **plan: Any) -> pd.DataFrame:
    """Train on as many pixels a class as the smallest can give, on a half and on a quarter."""
    classes = _classes(scene, train)
    most = min(entry["train"] for entry in classes)
    sizes = sorted({max(3, most // part) for part in (1, 2, 4)})
    return hughes(scene, sizes, features, classes=classes, **plan)


def _spared(count: int) -> int:
    """A quarter, as the guard of the fields split takes many more; of a small class, up to half."""
    return max(count // 4, min(count // 2, 10))


def _classes(scene: NamedScene, train: int) -> list[dict[str, Any]]:
    counts = np.bincount(scene.labels.ravel())
    for label, name in scene.names.items():
        if counts[label] < _FEWEST:
            raise ValueError(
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
        for label, name in scene.names.items()
    ]
