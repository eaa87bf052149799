import hashlib

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from hyperpursuit.io.indian_pines import INDIAN_PINES, read_scene
from hyperpursuit.splits import ClassPlan, field_split, random_split
from hyperpursuit.studies.jimenez.draws import draw


def classes_of(config, number):
    return config["scenes"]["indian_pines"][f"experiment{number}"]["classes"]


def test_the_workflow_and_the_library_read_the_same_scene(config, scene):
    assert config["scenes"]["indian_pines"]["files"] == INDIAN_PINES
    assert scene.cube.shape == (145, 145, 200)
    assert np.count_nonzero(scene.labels) == 10_249


def test_a_changed_file_is_refused(tmp_path):
    np.save(tmp_path / "cube.npy", np.zeros((2, 3, 4)))
    cube = {"path": str(tmp_path / "cube.npy"), "sha256": INDIAN_PINES["cube"]["sha256"]}
    with pytest.raises(ValueError, match=r"cube\.npy has the sha256"):
        read_scene(INDIAN_PINES | {"cube": cube})
    cube["sha256"] = hashlib.sha256((tmp_path / "cube.npy").read_bytes()).hexdigest()
    with pytest.raises(ValueError, match=r"\(2, 3, 4\) and the labels \(145, 145\)"):
        read_scene(INDIAN_PINES | {"cube": cube})


@pytest.mark.parametrize("number", [1, 2])
def test_splits_have_the_papers_counts_and_keep_their_distance(number, config, scene):
    draws = draw(scene, range(3), 2, classes_of(config, number))
    for (name, _), (train, test) in draws.splits.items():
        found = [np.sum(scene.labels.flat[train] == label) for label in draws.labels]
        assert found == [plan.train for plan in draws.plans]
        assert len(np.unique(train)) == len(train)
        nearest = cdist(*(np.column_stack(np.divmod(p, 145)) for p in (train, test)), "chebyshev")
        assert nearest.min() == (1 if name == "random" else 3)


def test_experiment_2_is_tested_on_the_papers_fields(config, scene):
    draws = draw(scene, [0], 0, classes_of(config, 2))
    test = scene.labels.flat[draws.splits["fields", 0].test]
    assert [np.sum(test == label) for label in draws.labels] == [629, 741, 1082 + 809, 237 - 22]


def test_a_small_class_trains_on_one_compact_patch():
    labels = np.ones((9, 11), int)
    train = field_split(labels, [ClassPlan(1, 5, 10)], np.random.default_rng(0), guard=0).train
    points = np.column_stack(np.divmod(train, 11))
    assert cdist(points, points).max() < 3


@pytest.mark.parametrize("split", [field_split, random_split])
@pytest.mark.parametrize(("train", "message"), [(21, "Class 9 has 20"), (20, "no test pixel left")])
def test_a_class_that_runs_out_is_named(split, train, message, scene):
    with pytest.raises(ValueError, match=message):
        split(scene.labels, [ClassPlan(9, train, 5)], np.random.default_rng(0))
