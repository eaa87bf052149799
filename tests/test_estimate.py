"""The accuracy estimate, its folds, and the calibration of the confidence."""

import numpy as np
import pytest
from scipy import ndimage

from hyperpursuit.core import labels as label_records
from hyperpursuit.core.folds import spatial_blocks
from hyperpursuit.core.labels import gather_training, labels_at, patches_of
from hyperpursuit.core.scene import Scene


def labels_of(plane):
    return labels_at(plane.shape, np.flatnonzero(plane), plane[plane > 0])


def same_groups(first, second):
    return len({*zip(first, second, strict=True)}) == len({*first}) == len({*second})


@pytest.mark.parametrize("seed", range(5))
def test_patches_are_scipys_connected_regions(seed):
    plane = np.random.default_rng(seed).choice(3, (17, 13), p=[0.4, 0.35, 0.25])
    regions = sum(ndimage.label(plane == c, np.ones((3, 3)))[0] * 1000**c for c in (1, 2))
    assert same_groups(patches_of(labels_of(plane)), regions[plane > 0])


def test_thinning_leaves_each_polygon_in_one_block(monkeypatch):
    monkeypatch.setattr(label_records, "_MOST_VALUES", 20_000)
    polygons = np.kron(np.arange(1, 7).reshape(2, 3), np.pad(np.ones((26, 26), int), 2))
    plane = np.where(polygons, polygons % 2 + 1, 0)
    cube = np.random.default_rng(0).normal(size=(*plane.shape, 3))
    training, omitted = gather_training(Scene(cube), labels_of(plane))
    assert omitted.surplus > 10 * len(training)
    assert same_groups(spatial_blocks(training), polygons[training.rows, training.columns])
