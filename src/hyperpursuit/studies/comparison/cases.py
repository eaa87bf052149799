"""The cases of the comparison: Indian Pines, and made-up scenes where neighbours can mislead."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import ndimage, special

from hyperpursuit.splits import ClassPlan, LabelledCube, Split, field_split, random_split

_SIDE, _BANDS, _CLASSES = 96, 100, 6
# Shapes are drawn this much finer than the pixels, which then mix them along every border.
_FINER = 3


def simulated_scene(kind: str, seed: int) -> LabelledCube:
    """Return "thin" objects, "mixed" pixels, or a "farm" of wide fields with a few roads."""
    rng = np.random.default_rng(seed)
    if kind == "mixed":
        shares = special.softmax(
            2 * _smooth_noise(rng, (_SIDE, _SIDE, _CLASSES), (1, 1, 0)), axis=2
        )
    else:
        shares = _drawn(rng, *{"thin": (40, 24, 200), "farm": (20, 4, 20)}[kind])

    def curves(count: int) -> np.ndarray:
        return _smooth_noise(rng, (count, _BANDS), (0, 6))

    cube = shares @ (0.3 + 0.05 * curves(1) + (0.01 if kind == "farm" else 0.02) * curves(_CLASSES))
    for share in np.moveaxis(shares, 2, 0):
        variation = _smooth_noise(rng, (_SIDE, _SIDE, 3), (1, 1, 0)) @ curves(3)
        cube += 0.01 * share[..., None] * variation
    cube *= 1 + 0.08 * _smooth_noise(rng, (_SIDE, _SIDE, 1), (1.5, 1.5, 0))
    cube += rng.normal(0, 0.03 if kind == "farm" else 0.01, cube.shape)
    # Whole numbers, as a sensor gives, so that every machine starts from the same cube.
    return LabelledCube(
        np.round(10_000 * cube).astype(np.int16), shares.round(9).argmax(axis=2) + 1
    )


def _drawn(rng: np.random.Generator, fields: int, roads: int, houses: int) -> np.ndarray:
    """Return each class's share of each pixel: four crops, roads a pixel or so wide, and houses."""
    size = _FINER * _SIDE
    y, x = np.mgrid[:size, :size]
    down, across = rng.uniform(0, size, (2, fields))
    classes = np.argmin((y[..., None] - down) ** 2 + (x[..., None] - across) ** 2, axis=2) % 4
    for angle, top, left, width in rng.uniform(
        [0, 0, 0, 1.2], [np.pi, size, size, 2.5], (roads, 4)
    ):
        classes[abs((y - top) * np.cos(angle) + (x - left) * np.sin(angle)) < width] = 4
    for top, left, height, width in rng.integers([0, 0, 4, 4], [size, size, 9, 9], (houses, 4)):
        classes[top : top + height, left : left + width] = 5
    return np.eye(_CLASSES)[classes].reshape(_SIDE, _FINER, _SIDE, _FINER, -1).mean(axis=(1, 3))


def _smooth_noise(
    rng: np.random.Generator, shape: tuple[int, ...], widths: tuple[float, ...]
) -> np.ndarray:
    noise = ndimage.gaussian_filter(rng.normal(size=shape), widths)
    return noise / noise.std()


def draw_case(
    scene: LabelledCube, case: Mapping[str, Any], split: str, seed: int, guard: int
) -> tuple[LabelledCube, Split]:
    """Test on every other labelled pixel of the classes; with fields, outside the guard."""
    if "simulated" in case:
        scene = simulated_scene(case["simulated"], seed)
    plans = [ClassPlan(label, train, None) for label, train in case["train"]]
    rng = np.random.default_rng(seed)
    if split == "fields":
        return scene, field_split(scene.labels, plans, rng, guard)
    return scene, random_split(scene.labels, plans, rng)
