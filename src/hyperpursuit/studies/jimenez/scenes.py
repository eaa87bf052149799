"""The scenes that the experiments run on, and the example that is exported from the paper's."""

from collections.abc import Mapping, Sequence
from typing import Any

from hyperpursuit.io.example import example_files
from hyperpursuit.io.indian_pines import read_scene
from hyperpursuit.io.own import read_own_scene
from hyperpursuit.repair import repair
from hyperpursuit.splits import LabelledCube


def listed_scene(files: Mapping[str, Mapping[str, str]]) -> LabelledCube:
    return read_scene(files)


def repaired_scene(scene: LabelledCube) -> LabelledCube:
    return repair(scene)


def own_scene(**entry: Any) -> LabelledCube:
    return read_own_scene(**entry)


def example(
    scene: LabelledCube, classes: Sequence[Mapping], guard: int, seed: int
) -> dict[str, bytes]:
    return dict(
        zip(
            ("scene", "train", "train_names", "test", "test_names"),
            example_files(scene, classes, guard, seed),
            strict=True,
        )
    )
