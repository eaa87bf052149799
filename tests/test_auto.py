from dataclasses import replace

import numpy as np
import pytest
from conftest import needs_samples
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, stats
from scipy.spatial.distance import cdist

from hyperpursuit import AutoClassifier, open_scene
from hyperpursuit.auto import ellipsoids
from hyperpursuit.auto.mnf import mnf_components
from hyperpursuit.auto.selection import choose_candidate
from hyperpursuit.core import mapping
from hyperpursuit.core.folds import Fold, spatial_blocks, spatial_folds
from hyperpursuit.core.labels import labels_at
from hyperpursuit.core.scene import Scene
from hyperpursuit.splits import ClassPlan, field_split, random_split
from hyperpursuit.studies.comparison import peers
from hyperpursuit.studies.comparison.cases import simulated_scene
from hyperpursuit.studies.comparison.summary import error_ratio


def drawn(labels, count, seed=1000, split=random_split, classes=None):
    plans = [ClassPlan(c, count, None) for c in classes or np.unique(labels[labels > 0])]
    train, test = split(labels, plans, np.random.default_rng(seed))
    plane = np.zeros(labels.shape, int)
    plane.flat[train] = labels.flat[train]
    return plane, test


def accuracies(cube, labels, plane, test):
    """Of auto, of auto without neighbours, and of the tuned SVM."""
    pixels = cube.reshape(labels.size, -1).astype(float)
    maps = [AutoClassifier(spatial).fit_predict(cube, plane) for spatial in (True, False)]
    maps.append(peers.tuned_svm(pixels[plane.ravel() > 0], plane[plane > 0], pixels))
    return [np.mean(found.flat[test] == labels.flat[test]) for found in maps]


@pytest.fixture(scope="module")
def fitted(scene):
    plane, _ = drawn(scene.labels, 24, split=field_split, classes=[2, 3, 6, 10, 11, 14])
    model = AutoClassifier()
    return model, plane, model.fit_predict(scene.cube, plane)


def test_on_fields_auto_uses_neighbours_and_beats_the_svm(scene, fitted):
    plane, test = drawn(scene.labels, 24, split=field_split, classes=[2, 3, 6, 10, 11, 14])
    spatial, per_pixel, svm = accuracies(*scene, plane, test)
    assert fitted[0].picked_["label_propagation"] > 0
    assert spatial > per_pixel > svm


@pytest.mark.parametrize("kind", ["thin", "mixed"])
def test_on_fine_grained_scenes_neighbours_do_no_harm(kind):
    scenes = [simulated_scene(kind, seed) for seed in (1000, 1001)]
    spatial, per_pixel, svm = np.mean(
        [accuracies(*s, *drawn(s.labels, 12)) for s in scenes], axis=0
    )
    assert spatial > per_pixel - 0.01
    assert spatial > svm


@pytest.mark.parametrize("tile", ["96_0", "192_96"])
def test_on_enmap_tiles_neighbours_do_no_harm(tile):
    stem = needs_samples() / f"enmap_potsdam/enmap_potsdam_tile_{tile}"
    cube = np.delete(open_scene(f"{stem}.tif").read(), range(129, 135), axis=2)
    labels = open_scene(f"{stem}_labels.tif").read()[..., 0].astype(int)
    draws = [accuracies(cube, labels, *drawn(labels, 10, seed)) for seed in range(20)]
    spatial, per_pixel, svm = np.mean(draws, axis=0)
    print(f"{tile}: auto {spatial:.3f}, no spatial {per_pixel:.3f}, SVM {svm:.3f}")
    assert spatial > per_pixel - 0.01
    assert spatial >= svm


def test_units_do_not_change_the_map(scene, fitted):
    found = AutoClassifier().fit_predict(scene.cube / np.float32(10_000), fitted[1])
    assert_array_equal(found, fitted[2])


def test_without_neighbours_a_pixels_class_is_its_own(scene, fitted):
    model = AutoClassifier(spatial=False).fit(scene.cube, fitted[1])
    order = np.random.default_rng(0).permutation(145 * 145)
    shuffled = scene.cube.reshape(-1, 200)[order].reshape(scene.cube.shape)
    assert_array_equal(model.predict(shuffled).ravel(), model.predict(scene.cube).ravel()[order])


def test_posteriors_lie_behind_predict(scene, fitted):
    posteriors = fitted[0].predict_proba(scene.cube)
    assert_allclose(posteriors.sum(axis=2), 1, atol=1e-4)
    assert_array_equal(fitted[0].classes_[posteriors.argmax(axis=2)], fitted[0].predict(scene.cube))


def test_tiles_do_not_change_the_map(scene, fitted, monkeypatch):
    model, plane, _ = fitted
    image = Scene(np.concatenate([scene.cube, scene.cube[::-1], scene.cube]))
    seeds = labels_at(image.shape, np.flatnonzero(plane), plane[plane > 0])
    maps = []
    for side in (500, 100):
        monkeypatch.setattr(mapping, "_tile_side", lambda _, side=side: side)
        maps.append(mapping.class_numbers(model.model_, image, seeds))
    assert_array_equal(*maps)


def test_no_data_stays_where_it_is_and_bears_on_nothing(scene, fitted):
    maps = []
    for hidden in (0, 9000):
        cube = scene.cube.astype(np.float32)
        cube[60:70, 20:90], cube[60:70, 20:90, 7] = hidden, np.nan
        maps.append(AutoClassifier().fit_predict(cube, fitted[1]))
    assert_array_equal(maps[0] == 0, np.isnan(cube[..., 7]))
    assert_array_equal(*maps)


@pytest.mark.parametrize("shape", [(1, 30, 5), (30, 1, 5), (6, 5, 1), (2, 2, 300), (6, 5, 3)])
def test_tiny_scenes_with_two_labels_a_class(shape):
    count = shape[0] * shape[1]
    truth = (1 + np.arange(count) * 2 // count).reshape(shape[:2])
    cube = truth[..., None] * 50 + np.random.default_rng(0).normal(size=shape)
    plane = np.zeros_like(truth)
    plane.flat[[0, 1, -2, -1]] = 1, 1, 2, 2
    assert_array_equal(AutoClassifier().fit_predict(cube, plane), truth)


def test_a_scene_without_noise_and_with_copied_bands():
    truth = np.repeat([1, 2, 3], 200).reshape(30, 20)
    cube = np.random.default_rng(0).uniform(size=(4, 6))[truth].repeat(2, axis=2)
    assert_array_equal(AutoClassifier().fit_predict(cube, drawn(truth, 5)[0]), truth)


def test_features_are_the_generalised_eigenvectors(scene):
    cube = scene.cube[:40, :40, ::20].astype(float)
    total = np.cov(cube.reshape(-1, 10).T)
    steps = np.vstack(
        [np.diff(cube[::2], axis=1).reshape(-1, 10), np.diff(cube[:, ::2], axis=0).reshape(-1, 10)]
    )
    noise = steps.T @ steps / len(steps) / 2 + np.diag(3 / np.diag(np.linalg.inv(total)))
    rows, variances = mnf_components([cube], np.empty((0, 10)), 4)
    assert_allclose(variances, linalg.eigvalsh(total, noise)[:-5:-1], rtol=1e-3)
    assert_allclose(rows @ noise @ rows.T, np.eye(4), atol=1e-3)


def test_validation_scores_the_model_that_is_then_fitted(spectra):
    X, y = spectra(bands=12, separation=0.3)
    samples, counts, held = (
        replace(labels_at((1, len(y)), np.arange(len(y)), y), spectra=X),
        np.bincount(y),
        np.arange(len(y)) % 3 == 0,
    )
    choice = ellipsoids.choose_hyperparameters(
        samples, [Fold(~held, held)], counts, degrees=7, count=2
    )
    mixture = ellipsoids.fit_mixture(samples.subset(~held), choice, 7)
    posteriors = np.mean(
        [m.posteriors(m.distances(X[held]), choice.temperature) for m in mixture], axis=0
    )
    brier = np.sum((posteriors - np.eye(3)[y[held]]) ** 2, axis=1)
    assert_allclose(choice.losses, brier / np.sqrt(counts[y[held]]))


def test_the_default_stands_until_it_is_clearly_beaten():
    noisy, steady = [0.0, 1.9, 0.0, 1.9], [0.5, 0.6, 0.5, 0.6]
    assert choose_candidate(np.array([[1.0] * 4, noisy]), in_fields=False) == 0
    assert choose_candidate(np.array([[1.0] * 4, steady]), in_fields=False) == 1
    assert choose_candidate(np.array([noisy, [1.0] * 4]), in_fields=True) == 1
    assert choose_candidate(np.array([steady, [1.0] * 4]), in_fields=True) == 0


@pytest.mark.parametrize("split", [field_split, random_split])
def test_folds_keep_their_distance_and_hold_each_pixel_out_once(split, scene):
    plane, _ = drawn(scene.labels, 40, split=split, classes=[2, 3, 11])
    training = labels_at(plane.shape, np.flatnonzero(plane), plane[plane > 0])
    folds, places = spatial_folds(training, spatial_blocks(training)), np.argwhere(plane)
    assert_array_equal(np.sum([fold.held for fold in folds], axis=0), 1)
    assert min(cdist(places[f.held], places[f.kept], "chebyshev").min() for f in folds) > 2


def test_the_quick_svm_is_scikit_learns_grid_search(scene):
    plane, _ = drawn(scene.labels, 15, classes=[2, 3, 11])
    arguments = (
        scene.cube[plane > 0].astype(float),
        plane[plane > 0],
        scene.cube[::4, ::4].reshape(-1, 200),
    )
    assert_array_equal(peers.tuned_svm(*arguments), peers.searched_svm(*arguments))


def test_the_majority_filter_counts_its_window():
    labels = np.random.default_rng(0).choice([2, 5, 9], (12, 14), p=[0.4, 0.3, 0.3])
    for (i, j), found in np.ndenumerate(peers.majority_filtered(labels)):
        votes = np.bincount(labels[max(i - 3, 0) : i + 4, max(j - 3, 0) : j + 4].ravel())
        assert found == (labels[i, j] if votes[labels[i, j]] == votes.max() else votes.argmax())


def test_the_reported_ratio_is_the_geometric_mean_of_the_cases(references):
    draws = references["comparison/draws"].query("group == 'Indian Pines' and split == 'fields'")
    wide = draws.pivot_table("accuracy", ["case", "seed"], "method")
    errors = 1 - wide.groupby("case").mean()
    ratio = error_ratio(wide, "auto", "SVM")
    assert ratio.value == pytest.approx(np.prod(errors["auto"] / errors["SVM"]) ** (1 / 3))
    left_out = [
        np.log(error_ratio(wide.drop(seed, level="seed"), "auto", "SVM").value)
        for seed in range(10)
    ]
    jackknife = stats.t.ppf(0.975, 9) * np.std(left_out) * 3
    assert np.log(ratio.high / ratio.value) == pytest.approx(jackknife, rel=0.05)
