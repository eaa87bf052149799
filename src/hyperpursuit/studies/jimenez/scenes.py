"""Read the scenes that the experiments run on, and export the paper's as an example."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.core.damage import is_damaged, mended
from hyperpursuit.core.labels import gather_training, labels_at
from hyperpursuit.core.legend import legend_of
from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import open_scene
from hyperpursuit.io.geotiff import GeoTiff, class_map
from hyperpursuit.io.indian_pines import read_scene
from hyperpursuit.io.labels import read_labels
from hyperpursuit.splits import ClassPlan, LabelledCube, field_split
from hyperpursuit.studies.jimenez.draws import Draws

# The comparison maps the whole scene some hundred times, and so keeps it in memory.
MAX_VALUES = 2**30
_SCENE_OPTIONS = ("variable", "nodata", "mask", "band_axis")


def listed_scene(
    files: Mapping[str, Mapping[str, str]], repaired: bool = True, original: str | None = None
) -> dict[str, LabelledCube]:
    """Return the scene to judge on, and the scene as distributed.

    The first is the `original` if there is one, and else the second with any damage repaired.
    """
    distributed = read_scene(files)
    if original is None:
        return {
            "scene": distributed._replace(cube=mended(distributed.cube))
            if repaired and is_damaged(distributed.cube)
            else distributed,
            "distributed": distributed,
        }
    scene = read_scene({**files, "cube": {"path": str(Path(original).expanduser())}})
    if scene.cube.shape != distributed.cube.shape or is_damaged(scene.cube):
        raise InputError(
            f"{original} is not the scene's intact original: it is damaged too, or has other "
            "bands. Name Purdue's 220-band LAN file or GeoTIFF as `original`, or remove that key."
        )
    return {"scene": scene, "distributed": distributed}


def setting(
    scene: LabelledCube,
    distributed: LabelledCube,
    draws: Sequence[Draws],
    title: str,
    original: bool,
) -> pd.DataFrame:
    """Return what Figs 18 and 19 must name: the cube, and each split's largest class."""
    cube, before = title, title
    if not np.array_equal(scene.cube, distributed.cube):
        cube += ", original cube" if original else ", repaired cube"
        before += ", damaged cube as distributed"
    elif is_damaged(scene.cube):
        cube = before = f"{title}, damaged cube as distributed"
    rows = []
    for number, own in enumerate(draws, start=1):
        for split in dict.fromkeys(split for split, _ in own.splits):
            tested = own.counts(scene, split, "test")
            shares = np.mean(tested / tested.sum(axis=1, keepdims=True), axis=0)
            rows.append((number, split, own.names[shares.argmax()], shares.max(), cube, before))
    return pd.DataFrame(
        rows, columns=["experiment", "split", "class", "share", "cube", "before_repair"]
    )


def own_scene(
    cube: str,
    labels: str,
    drop_bands: Sequence[int] = (),
    classes: Sequence[int] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Return a user's scene in its usable bands, and the names of the wanted `classes`.

    No-data pixels become NaN and unlabelled. `drop_bands` count from 1. The `options` are those
    of `open_scene` and `read_labels`.
    """
    of_scene = {name: options.pop(name) for name in _SCENE_OPTIONS if name in options}
    scene = open_scene(cube, **of_scene)
    if np.prod(scene.shape, dtype=float) > MAX_VALUES:
        raise InputError(
            f"{cube} has over {MAX_VALUES:,} values, too many to compare methods on. Crop it, or "
            "map it with `hyperpursuit classify`, which streams."
        )
    found = read_labels(labels, scene, **options)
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
    """Return the cube, one fields split and all its classes' labels, as GeoTIFFs and sidecars."""
    plans = [ClassPlan(entry["label"], entry["train"], None) for entry in classes]
    split = field_split(scene.labels, plans, np.random.default_rng(seed), guard)
    names = {entry["label"]: entry["name"] for entry in classes}
    cube = GeoTiff(scene.cube.shape, scene.cube.dtype, predictor=2)
    cube.write(0, scene.cube)
    files = {"scene": cube.finished().image}
    legend = legend_of(sorted(names), names, {})
    truth = np.flatnonzero(np.isin(scene.labels, legend.numbers))
    for part, positions in (split._asdict() | {"truth": truth}).items():
        labels = class_map(scene.labels.shape, legend)
        plane = np.zeros(scene.labels.shape, labels.dataset.dtypes[0])
        plane.flat[positions] = scene.labels.flat[positions]
        labels.write(0, plane)
        files[part], files[f"{part}_names"] = labels.finished(legend)
    return files
