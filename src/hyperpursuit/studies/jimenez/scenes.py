"""Read the scenes that the experiments run on, and export the paper's as an example."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hyperpursuit.core.labels import gather_training, labels_at
from hyperpursuit.core.legend import legend_of
from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import open_scene
from hyperpursuit.io.geotiff import GeoTiff, class_map
from hyperpursuit.io.indian_pines import read_scene
from hyperpursuit.io.labels import read_labels
from hyperpursuit.repair import repair
from hyperpursuit.splits import ClassPlan, LabelledCube, field_split

# The comparison maps the whole scene some hundred times, and so keeps it in memory.
MAX_VALUES = 2**30


def listed_scene(files: Mapping[str, Mapping[str, str]]) -> LabelledCube:
    return read_scene(files)


def repaired_scene(scene: LabelledCube) -> LabelledCube:
    return repair(scene)


def own_scene(
    cube: str,
    labels: str,
    variable: str | None = None,
    layer: str | None = None,
    class_field: str | None = None,
    drop_bands: Sequence[int] = (),
    classes: Sequence[int] | None = None,
) -> dict[str, Any]:
    """Return a user's scene in its usable bands, and the names of the wanted `classes`.

    No-data pixels become NaN and unlabelled. `drop_bands` count from 1.
    """
    scene = open_scene(cube, variable)
    if np.prod(scene.shape, dtype=float) > MAX_VALUES:
        raise InputError(
            f"{cube} has over {MAX_VALUES:,} values, too many to compare methods on. Crop it, or "
            "map it with `hyperpursuit classify`, which streams."
        )
    found = read_labels(labels, scene, class_field=class_field, layer=layer)
    if 0 in found.legend.numbers:
        raise InputError(f"{labels} has a class 0, which the workflow cannot hold. Number from 1.")
    if missing := set(classes or ()) - set(found.legend.numbers):
        raise InputError(f"{labels} has no class {min(missing)}. Take it out of `classes`.")
    wanted = np.isin(found.numbers, classes or found.legend.numbers)
    found = labels_at(
        scene.shape, found.positions[wanted], found.numbers[wanted], found.legend.named
    )
    bands = gather_training(scene, found, [band - 1 for band in drop_bands])[0].bands
    pixels = np.empty((*scene.shape[:2], len(bands)), np.result_type(scene.dtype, "f4"))
    for window in scene.whole.cut(*scene.read_shape):
        pixels[window.slices()] = scene.values(window, bands)
    # Here 0 means unlabelled, so a class of that number takes the next free one.
    numbers = [number or max(found.legend.numbers) + 1 for number in found.legend.numbers]
    plane = np.zeros(scene.shape[:2], np.int64)
    plane.flat[found.positions] = np.take(numbers, found.class_index)
    plane[np.isnan(pixels[..., 0])] = 0
    names = dict(zip(numbers, found.legend.titles, strict=True))
    return {"scene": LabelledCube(pixels, plane), "names": names}


def example(
    scene: LabelledCube, classes: Sequence[Mapping], guard: int, seed: int
) -> dict[str, bytes]:
    """Return the cube and one fields split as GeoTIFFs, with the classes' names in sidecars."""
    plans = [ClassPlan(entry["label"], entry["train"], None) for entry in classes]
    split = field_split(scene.labels, plans, np.random.default_rng(seed), guard)
    names = {entry["label"]: entry["name"] for entry in classes}
    cube = GeoTiff(scene.cube.shape, scene.cube.dtype, predictor=2)
    cube.write(0, scene.cube)
    files = {"scene": cube.finished().image}
    legend = legend_of(sorted(names), names, {})
    for part, positions in split._asdict().items():
        labels = class_map(scene.labels.shape, legend)
        plane = np.zeros(scene.labels.shape, labels.dataset.dtypes[0])
        plane.flat[positions] = scene.labels.flat[positions]
        labels.write(0, plane)
        files[part], files[f"{part}_names"] = labels.finished(legend)
    return files
