"""How a saved model fares on another date, simulated by changing a part of its own scene."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from hyperpursuit.api.classify import apply, classify
from hyperpursuit.errors import InputError
from hyperpursuit.splits import ClassPlan, LabelledCube, random_split

_TRAINING_PIXELS = 30


def other_dates(scene: LabelledCube, name: str, seeds: Sequence[int]) -> pd.DataFrame:
    """Train on the whole scene; score its lower half after each change, with and without `adapt`.

    A scene that is refused has no accuracy.
    """
    rows, lower = [], np.s_[len(scene.labels) // 2 :]
    classes = np.unique(scene.labels[scene.labels > 0])
    plans = [ClassPlan(label, _TRAINING_PIXELS, None) for label in classes]
    for seed in seeds:
        rng, train = np.random.default_rng(seed), np.zeros_like(scene.labels)
        chosen = random_split(scene.labels, plans, rng).train
        train.flat[chosen] = scene.labels.flat[chosen]
        model, test = classify(scene.cube, train, estimate=False).model, scene.labels - train
        for change, cube in _changes(scene.cube[lower].astype(np.float32), rng):
            for adapt in (False, True):
                try:
                    accuracy = apply(model, cube, test=test[lower], adapt=adapt).summary["accuracy"]
                except InputError:
                    accuracy = {"overall": np.nan}
                rows.append((name, seed, change, adapt, accuracy["overall"]))
    return pd.DataFrame(rows, columns=["scene", "seed", "change", "adapt", "accuracy"])


def mean_accuracies(draws: Sequence[pd.DataFrame]) -> pd.DataFrame:
    wide = pd.concat(draws).set_index(["scene", "change", "seed", "adapt"])["accuracy"]
    table = pd.DataFrame(
        {"uncorrected": wide.xs(False, level=3), "corrected": wide.xs(True, level=3)}
    )
    table["refused"] = table["corrected"].isna()
    return table.groupby(["scene", "change"], sort=False).mean().reset_index()


def _changes(cube: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray]]:
    """The last three lie outside the family that the correction fits."""
    bands, level = np.arange(cube.shape[2]), cube.mean()
    t = bands / bands[-1]
    yield "None", cube
    yield "Gain 0.7", 0.7 * cube
    yield "Gain 1.4", 1.4 * cube
    yield "Tilt of ±10%, and haze", cube * (0.9 + 0.2 * t) + 0.08 * level * np.exp(-4 * t)
    yield "A random gain of 3% in each band", cube * rng.normal(1, 0.03, len(bands))
    # Only narrow, adjacent bands can shift into one another.
    narrow = np.median(np.diagonal(np.corrcoef(cube.reshape(-1, len(bands)).T), 1)) > 0.99
    if narrow:
        yield "Shift of 0.3 band", 0.7 * cube + 0.3 * cube[..., np.minimum(bands + 1, bands[-1])]
        yield (
            "Shift of −0.25 band, by a spline",
            CubicSpline(bands, cube, 2)((bands - 0.25).clip(0)),
        )
    yield "Gamma of 1.08", 0.9 * cube * abs(cube / level) ** 0.08
    yield "Gain 0.85, and noise of 0.3%", 0.85 * cube + rng.normal(0, 0.003 * level, cube.shape)
