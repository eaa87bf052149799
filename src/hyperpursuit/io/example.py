"""A scene and one split of its labels, as the GeoTIFFs that the README's example uses."""

from collections.abc import Mapping, Sequence

import numpy as np

from hyperpursuit.core.legend import legend_of
from hyperpursuit.io.geotiff import GeoTiff, class_map
from hyperpursuit.io.sidecar import with_names
from hyperpursuit.splits import ClassPlan, LabelledCube, field_split


def example_files(
    scene: LabelledCube, classes: Sequence[Mapping], guard: int, seed: int
) -> list[bytes]:
    """Return the cube, then the training and the test labels, each followed by its sidecar."""
    plans = [ClassPlan(entry["label"], entry["train"], None) for entry in classes]
    split = field_split(scene.labels, plans, np.random.default_rng(seed), guard)
    names = {entry["label"]: entry["name"] for entry in classes}
    cube = GeoTiff(scene.cube.shape, scene.cube.dtype, predictor=2)
    cube.write(0, scene.cube)
    files = [cube.content()]
    for positions in split:
        labels = class_map(scene.labels.shape, legend_of(sorted(names), names, {}))
        plane = np.zeros(scene.labels.shape, labels.dataset.dtypes[0])
        plane.flat[positions] = scene.labels.flat[positions]
        labels.write(0, plane)
        files += [labels.content(), with_names(names)]
    return files
