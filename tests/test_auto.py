from dataclasses import replace

import numpy as np
import pytest
from conftest import write_tiff
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, special, stats
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge

from hyperpursuit import AutoClassifier, apply, classify, open_scene, read_labels
from hyperpursuit.auto import ellipsoids
from hyperpursuit.auto.features import fit_features, mnf_components
from hyperpursuit.auto.fit import AutoFit
from hyperpursuit.auto.kernel_ridge import fit_kernel_ridge
from hyperpursuit.auto.stacking import Stacking
from hyperpursuit.cli.main import main
from hyperpursuit.core import mapping
from hyperpursuit.core.folds import Fold, spatial_blocks, spatial_folds
from hyperpursuit.core.labels import gather_training, labels_at
from hyperpursuit.core.scene import Scene
from hyperpursuit.splits import ClassPlan, field_split, random_split
from hyperpursuit.studies.comparison import baselines
from hyperpursuit.studies.comparison.cases import simulated_scene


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
    maps.append(baselines.tuned_svm(pixels[plane.ravel() > 0], plane[plane > 0], pixels))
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
    found, likeliest = fitted[0].predict(scene.cube), fitted[0].classes_[posteriors.argmax(axis=2)]
    assert_array_equal(likeliest[found > 0], found[found > 0])
    assert np.mean(found > 0) > 0.9


def test_tiles_do_not_change_the_map(scene, fitted, monkeypatch):
    model, plane, _ = fitted
    image = Scene(np.concatenate([scene.cube, scene.cube[::-1], scene.cube]))
    seeds = labels_at(image.shape, np.flatnonzero(plane), plane[plane > 0])
    maps = []
    for side in (500, 100):
        monkeypatch.setattr(mapping, "tile_side", lambda _, side=side: side)
        strips = mapping.map_strips(model.model_, image, seeds, confidence=True, novelty=True)
        maps.append(np.hstack([np.array(strip[1:]) for strip in strips]))
    assert_array_equal(*maps)


def test_no_data_stays_where_it_is_and_bears_on_nothing(scene, fitted):
    maps = []
    for hidden in (0, 9000):
        cube = scene.cube.astype(np.float32)
        cube[60:70, 20:90], cube[60:70, 20:90, 7] = hidden, np.nan
        maps.append(AutoClassifier(assign_all=True).fit_predict(cube, fitted[1]))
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
    rows, variances = mnf_components([cube], total, np.linalg.inv(total), 4)
    assert_allclose(variances, linalg.eigvalsh(total, noise)[:-5:-1], rtol=1e-3)
    assert_allclose(rows @ noise @ rows.T, np.eye(4), atol=1e-3)


def test_the_ellipsoids_are_student_t_classes_in_validation_and_in_the_map(spectra):
    X, y = spectra(bands=12, separation=0.3)
    samples = replace(labels_at((1, len(y)), np.arange(len(y)), y), spectra=X)
    held = np.arange(len(y)) % 3 == 0
    groups = [X[~held & (y == c), :6] for c in range(3)]
    scatters = np.array([np.cov(group.T, bias=True) for group in groups])
    shapes = 0.3 * scatters + 0.7 * scatters.mean(axis=0) + 0.1 * np.eye(6)
    laws = [
        stats.multivariate_t(g.mean(axis=0), s, 10) for g, s in zip(groups, shapes, strict=True)
    ]
    expected = special.softmax([law.logpdf(X[held, :6]) / 2 for law in laws], axis=0)
    (scores,) = ellipsoids.held_out_scores(
        samples, [Fold(~held, held)], np.array([6]), [(0.3, 0.1)]
    )
    assert_allclose(special.softmax(scores / 2, axis=0), expected)
    choice = ellipsoids.Hyperparameters([ellipsoids.Regularisation(6, 0.3, 0.1)], 2)
    found = ellipsoids.fit_ellipsoids(samples.subset(~held), choice)(X[held])
    assert_allclose(found, np.log(expected + 0.02) / np.log(50), atol=1e-5)


def test_the_kernel_expert_is_scikit_learns_kernel_ridge(spectra):
    X, y = spectra(counts=(17, 17, 17))
    samples = replace(labels_at((1, len(y)), np.arange(len(y)), y), spectra=X)
    expert, pixels = fit_kernel_ridge(samples, np.eye(8), 0.1), spectra(seed=1)[0]
    width = 2 * np.median(cdist(X, X))
    reference = KernelRidge(0.1, kernel="precomputed")
    reference.fit((1 - cdist(X, X) / width / 32) ** 32, np.eye(3)[y] - 1 / 3)
    expected = reference.predict((1 - cdist(pixels, X) / width / 32) ** 32)
    assert_allclose(expert(pixels).T, expected, atol=3e-3)
    assert_allclose(
        expert.log_distances(pixels), np.log(cdist(pixels, X).min(axis=1) / width), 1e-4
    )


def test_weights_go_to_the_evidence_that_predicts():
    rng = np.random.default_rng(0)
    truth, evidence = rng.integers(3, size=400), rng.normal(size=(400, 3, 8))
    evidence[np.arange(400), truth, 4] += 2
    weights = Stacking().weights(evidence, truth, np.arange(400), np.arange(8) != 7)
    assert weights[4] > 1.5
    assert np.delete(weights, 4).max() < 0.5
    assert weights[7] == 0


def test_a_refit_does_not_learn_from_the_labels_left_out(farm):
    cube, truth, plane = farm
    wrong = (plane > 0) & (np.cumsum(plane > 0).reshape(plane.shape) % 5 == 0)
    scene, positions = Scene(cube), np.flatnonzero(plane)
    numbers = np.where(wrong, truth % 3 + 1, truth).flat[positions]
    fit = AutoFit(scene, gather_training(scene, labels_at(plane.shape, positions, numbers))[0])
    whole, refit = fit.model().spatial, fit.model(~wrong.flat[positions]).spatial
    polar = whole.polar(fit.features.read(scene, scene.whole)[:, wrong].T)
    scores = [
        each.kernels[0](polar)[truth[wrong] - 1, range(wrong.sum())] for each in (whole, refit)
    ]
    assert (scores[1] > scores[0] + 0.1).all()


def mosaic(scene, sources, side=1):
    """Lay real spectra of some classes out at random, in squares."""
    rng = np.random.default_rng(0)
    parts = rng.integers(len(sources), size=(60 // side,) * 2).repeat(side, 0).repeat(side, 1)
    cube = np.empty((60, 60, 200), np.uint16)
    for part, source in enumerate(sources):
        cube[parts == part] = rng.choice(scene.cube[scene.labels == source], np.sum(parts == part))
    return cube, parts + 1


def accuracy(cube, truth, plane):
    return np.mean((AutoClassifier().fit_predict(cube, plane) == truth)[plane == 0])


@pytest.fixture(scope="module")
def farm(scene):
    cube, truth = mosaic(scene, (2, 6, 14), side=10)
    return cube, truth, drawn(truth, 20)[0]


@pytest.mark.parametrize("kind", ["height", "absorption"])
def test_a_band_that_alone_tells_the_classes_apart_is_used(scene, kind):
    rng, cube = np.random.default_rng(0), scene.cube[:60, :60].astype(float)
    truth = rng.integers(1, 3, (30, 30)).repeat(2, 0).repeat(2, 1)
    if kind == "height":
        cube[..., 60] = 8 * truth + rng.normal(0, 0.3, truth.shape)
    else:
        cube[..., 60] -= 400 * truth
    plane = drawn(truth, 20)[0]
    model = AutoClassifier()
    assert np.mean(model.fit_predict(cube, plane) == truth) > 0.98
    assert 61 in model.picked_["lone_bands"]


def test_classes_of_two_materials_are_mapped_as_well_as_by_a_forest(scene):
    cube, parts = mosaic(scene, (14, 16, 8, 11, 6, 13))
    cube, truth = cube[..., [5, 15, 25, 45]], (parts + 1) // 2
    plane = truth * (drawn(parts, 60)[0] > 0)
    forest = RandomForestClassifier(random_state=0).fit(cube[plane > 0], plane[plane > 0])
    assert accuracy(cube, truth, plane) > forest.score(cube[plane == 0], truth[plane == 0]) - 0.01


@pytest.mark.parametrize("fault", ["saturated", "at the scene's top", "dead"])
def test_one_bad_value_in_a_thousand_costs_under_a_point(scene, fault):
    cube, truth = mosaic(scene, (2, 3, 8, 11, 6, 13))
    value, plane = {"saturated": 65535, "dead": 0}.get(fault, cube.max()), drawn(truth, 30)[0]
    spoilt = np.where(np.random.default_rng(1).random(cube.shape) < 1e-3, value, cube).astype("u2")
    assert accuracy(spoilt, truth, plane) > accuracy(cube, truth, plane) - 0.01


def test_a_bad_value_gets_its_conditional_mean(farm):
    cube, _, plane = farm
    training = gather_training(Scene(cube), read_labels(plane, Scene(cube)))[0]
    bad_values, pixel = fit_features(Scene(cube), training).bad_values, cube[:1, 0].astype(float)
    bad = np.isin(np.arange(200), [30, 31, 120])
    pixel[0, bad] = 65535, 0, 0
    covariance, centred = np.linalg.inv(bad_values.precision), pixel[0] - bad_values.mean
    expected = pixel[0].copy()
    expected[bad] = bad_values.mean[bad] + covariance[bad][:, ~bad] @ np.linalg.solve(
        covariance[~bad][:, ~bad], centred[~bad]
    )
    bad_values.mend(pixel)
    assert_allclose(pixel[0], expected, rtol=1e-4)


@pytest.mark.parametrize("spatial", [True, False])
@pytest.mark.parametrize("cover", ["lake", "cloud"])
def test_a_cover_that_nobody_labelled_is_left_unclassified(farm, cover, spatial):
    cube, _, plane = farm
    cube, new = cube.astype(float), np.zeros(plane.shape, bool)
    new[15:35, 25:45] = True
    lit = cube.mean(axis=(0, 1)) - 1000
    spectrum = 1000 + lit * (2.5 if cover == "cloud" else 0.7 * np.exp(-np.arange(200) / 25))
    cube[new] = spectrum + np.random.default_rng(0).normal(0, 5, (new.sum(), 200))
    result = classify(cube, plane * ~new, spatial=spatial, estimate=False)
    assert np.mean(result.map[new] == 0) > 0.95
    assert np.mean(result.map[~new] == 0) < 0.005
    assert_array_equal(result.novelty > 1, result.map == 0)
    assert result.summary["map"]["rejected"] == np.sum(result.map == 0)
    assert apply(result.model, cube, assign_all=True).map.all()


def test_novelty_and_assign_all_on_the_command_line(farm, tmp_path, monkeypatch):
    cube, _, plane = farm
    monkeypatch.chdir(tmp_path)
    odd = cube.copy()
    odd[:5, :5] = cube[:5, :5, ::-1]
    (
        write_tiff("scene.tif", odd),
        write_tiff("train.tif", plane.astype("u1") * (odd == cube)[..., 0]),
    )
    line = "classify scene.tif --train train.tif --out map.tif --no-estimate --novelty novelty.tif"
    assert main([*line.split(), "--assign-all"]) == 0
    assert np.ma.filled(open_scene("map.tif").read(), 0).all()
    assert (open_scene("novelty.tif").read()[:5, :5] > 1).all()
    assert main([*line.split(), "--method", "nwfe"]) == 2


@pytest.mark.parametrize("split", [field_split, random_split])
def test_folds_keep_their_distance_and_hold_each_pixel_out_once(split, scene):
    plane, _ = drawn(scene.labels, 40, split=split, classes=[2, 3, 11])
    training = labels_at(plane.shape, np.flatnonzero(plane), plane[plane > 0])
    folds, places = spatial_folds(training, spatial_blocks(training)), np.argwhere(plane)
    assert_array_equal(np.sum([fold.held for fold in folds], axis=0), 1)
    assert min(cdist(places[f.held], places[f.kept], "chebyshev").min() for f in folds) > 2
