"""The accuracy estimate, its folds, and the calibration of the confidence."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, special, stats
from scipy.spatial.distance import cdist

import hyperpursuit as hp
from hyperpursuit.assessment import estimate, held_out
from hyperpursuit.assessment.chips import Chips, read_chips
from hyperpursuit.assessment.spacing import Ground, match_spacing
from hyperpursuit.core import labels as label_records
from hyperpursuit.core import mapping
from hyperpursuit.core.folds import spatial_blocks
from hyperpursuit.core.labels import gather_training, labels_at, patches_of
from hyperpursuit.core.mapping import class_numbers, map_strips
from hyperpursuit.core.scene import Scene
from hyperpursuit.methods import Fitter
from hyperpursuit.studies.fieldwork.estimates import calibration_error

SIDE = 10


def farm(own=0.0, noise=1.0, across=9, seed=0):
    """Square fields of three classes. Each field departs from its class's spectrum by `own`."""
    rng = np.random.default_rng(seed)
    classes = 1 + rng.permutation(across**2).reshape(across, across) % 3
    spectra = 50 + 3 * np.eye(4, 5)[classes] + own * rng.normal(size=(across, across, 5))
    cube, truth, fields = (
        plane.repeat(SIDE, 0).repeat(SIDE, 1)
        for plane in (spectra, classes, np.arange(across**2).reshape(across, across))
    )
    return cube + noise * rng.normal(size=cube.shape), truth, fields


def visits(truth, fields, counts, points=12):
    """Label scattered pixels in as many fields of each class as `counts` says."""
    rng, plane = np.random.default_rng(1), np.zeros_like(truth)
    for label, count in enumerate(counts, start=1):
        for field in rng.choice(np.unique(fields[truth == label]), count, replace=False):
            plane.flat[rng.choice(np.flatnonzero(fields == field), points, replace=False)] = label
    return plane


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


def test_blocks_grow_only_as_far_as_the_ground_lies_from_the_labels():
    _, truth, fields = farm(across=36)
    ground = Ground(np.argwhere(truth), truth.ravel() - 1)
    clustered = labels_of(visits(truth, fields, [4, 4, 4]))
    blocks = match_spacing(clustered, ground).blocks
    own = fields[clustered.rows, clustered.columns]
    assert len({*zip(own, blocks, strict=True)}) == 12  # No field is cut.
    scattered = labels_of(truth * (np.random.default_rng(0).random(truth.shape) < 0.005))
    assert same_groups(match_spacing(scattered, ground).blocks, patches_of(scattered))


def test_the_ground_beyond_reach_is_what_brute_force_finds():
    plane = np.zeros((40, 40), int)
    plane[[0, 0, 0, 0], [0, 1, 6, 7]], plane[30:33, 30:34] = 1, 2
    places = np.argwhere(plane >= 0)
    spacing = match_spacing(labels_of(plane), Ground(places, (places[:, 0] >= 20).astype(int)))
    for index, gap in enumerate([5, np.hypot(2, 3)]):
        ground = places[(places[:, 0] >= 20) == index]
        nearest = cdist(ground, np.argwhere(plane == index + 1)).min(axis=1)
        assert spacing.beyond[index] == pytest.approx(np.mean(nearest > 2 * gap))
    assert spacing.one_place.tolist() == [False, True]


def test_one_visit_a_class_gets_advice_and_no_number():
    cube, truth, fields = farm(own=2)
    result = hp.classify(cube, visits(truth, fields, [1, 1, 1]))
    assert result.accuracy is None
    assert "Label other, distant places of class" in str(result)
    assert not result.model.calibration.measured


@pytest.mark.parametrize("method", ["auto", "da"])
def test_points_in_a_few_fields_do_not_flatter_the_map(method):
    errors = []
    for seed in range(4):  # One draw of 30 fields can be lucky by 10 points.
        cube, truth, fields = farm(own=2.5, noise=0.5, across=18, seed=seed)
        result = hp.classify(cube, visits(truth, fields, [10, 10, 10], points=6), method=method)
        right = np.mean((result.map == truth)[result.map > 0])
        assert right < 0.8  # Labels held out within their fields would nearly all be right.
        errors.append(result.accuracy.overall - right)
    assert abs(np.mean(errors)) < 0.1


def test_a_class_in_one_place_is_named_and_widens_the_interval():
    cube, truth, fields = farm(noise=0.3)
    result = hp.classify(cube, visits(truth, fields, [8, 8, 1]))
    assert result.accuracy.not_held_out == [3]
    # Every held-out label is right, but a third of the ground could be half wrong.
    assert result.accuracy.low < 2 / 3 < 0.8 < result.accuracy.overall < 1 - 1 / 6 + 0.1
    assert "Class 3: too few places" in str(result)


def test_there_is_no_number_if_several_classes_with_most_of_the_ground_go_unscored():
    cube, truth, fields = farm(noise=0.3)
    train = visits(truth, fields, [20, 6, 6], points=1)  # `ml` needs 6 pixels for 5 bands.
    assert hp.classify(cube, train, method="ml").accuracy is None


def test_a_class_that_a_chain_cannot_spare_stays_whole():
    cube, truth, fields = farm(noise=0.3)
    train = visits(truth, fields, [20, 20, 6], points=1)  # `ml` needs 6 pixels for 5 bands.
    assert hp.classify(cube, train, method="ml").accuracy.not_held_out == [3]
    least = visits(truth, fields, [6, 6, 6], points=1)
    assert "needs all the labels" in hp.classify(cube, least, method="ml").summary["no_estimate"]


def test_the_interval_is_jeffreys_over_blocks_of_equal_weight():
    blocks = np.arange(20).repeat(9)
    right = blocks >= 4
    found = held_out.Predictions(0 * blocks, blocks, 1 * ~right, np.ones(len(blocks)))
    weights = estimate._in_blocks(np.ones(len(blocks)), blocks)
    assert_allclose(
        estimate._quantiles(found, 1 * right, weights, estimate._CHAIN, 1.0),
        stats.beta(16.5, 4.5).ppf([0.025, 0.1, 0.5, 0.975]),
    )


def test_labels_that_are_harder_than_the_ground_do_not_lower_the_estimate():
    blocks = np.arange(1000)
    right = blocks % 5 < 3
    found = held_out.Predictions(0 * blocks, blocks, 1 * ~right, np.full(1000, 0.6))
    figure = estimate._quantiles(found, 1 * right, np.ones(1000), estimate._AUTO, 0.95)[2]
    assert figure == pytest.approx(0.95, abs=0.001)


def test_the_shares_of_the_ground_are_recovered_from_those_of_the_map():
    confusion = np.array([[900, 100, 0], [400, 600, 0], [300, 0, 700]])
    truth, decisions = np.divmod(np.arange(9).repeat(confusion.ravel()), 3)
    found = held_out.Predictions(truth, np.arange(3000), decisions, np.ones(3000))
    shares = np.array([0.2, 0.5, 0.3])
    assert_allclose(estimate._true_shares(found, shares @ confusion / 1000), shares, atol=0.005)


@pytest.mark.parametrize("swallowed", [[1], [1, 2]])
def test_a_class_that_swallows_others_does_not_flatter_the_map(swallowed):
    cube, truth, fields = farm(noise=0.3, across=18)
    scene = Scene(cube)
    training, _ = gather_training(scene, labels_of(visits(truth, fields, [30] * 3, points=1)))
    refit = Fitter("ml").prepared(scene, training)

    def spoilt(kept):
        (scores,) = (model := refit(kept)).mixture
        means = scores.means + 1000 * np.isin(np.arange(3), swallowed)[:, None]
        return replace(model, mixture=(replace(scores, means=means),))

    right = np.mean(class_numbers(spoilt(None), scene) == truth)
    assert right == pytest.approx(1 - len(swallowed) / 3)
    found = estimate.validate(scene, training, spoilt).summary["accuracy"]
    assert found["overall"] == pytest.approx(right, abs=0.1)


@pytest.mark.parametrize(("wrong", "mended"), [(3, 0), (1, 1 - (2 / 3) ** (2 / 3))])
def test_errors_are_forgiven_only_as_far_as_the_map_beats_chance(wrong, mended):
    truth, blocks = np.arange(6) // 3, np.arange(6)
    found = held_out.Predictions(truth, blocks, truth ^ (blocks < wrong), np.ones(6))
    credit = estimate._credit(found, np.ones(6), labels_of(truth[None] + 1), blocks)
    assert_allclose(credit, np.where(blocks < wrong, mended, 1))


def test_the_calibration_recovers_a_known_line():
    rng = np.random.default_rng(0)
    odds = rng.uniform(0, 9, 20_000)
    wrong = rng.random(len(odds)) > special.expit(0.4 * odds - 1)
    found = held_out.Predictions(0 * wrong, np.arange(len(odds)), 1 * wrong, special.expit(odds))
    line = estimate._calibration(found, 1 * ~wrong, np.ones(len(odds)), estimate._AUTO)
    assert_allclose(line[:2], [-1, 0.4], atol=0.06)


def test_a_chains_confidence_is_calibrated_and_saved_whichever_way_it_is_asked_for(tmp_path):
    cube, truth, fields = farm(own=1.5, noise=0.3)
    train, model = visits(truth, fields, [20, 20, 20], points=1), tmp_path / "model.npz"
    eager = hp.classify(cube, train, method="ml", save_model=model)
    assert calibration_error(eager.confidence.ravel(), (eager.map == truth).ravel()) < 0.1
    lazy = pickle.loads(pickle.dumps(hp.classify(cube, train, method="ml", test=truth)))
    assert lazy.model.calibration is None
    assert_array_equal(lazy.confidence, eager.confidence)
    assert_array_equal(hp.apply(model, cube).confidence, eager.confidence)


def test_chips_are_mapped_as_if_each_were_a_scene():
    cube, truth, fields = farm(own=1)
    cube[3:6, 3:9] = np.nan
    scene = Scene(cube)
    training, _ = gather_training(scene, labels_of(visits(truth, fields, [6, 6, 6], points=3)))
    model = Fitter()(scene, training)
    chips = Chips(scene, np.array([[0, 0], [40, 45], [89, 20]]), 25)
    read_chips(scene, training.bands, chips)
    for corner, found in zip(
        chips.corners, chips.mapped(model, training, np.arange(3))[0], strict=True
    ):
        window = scene.whole._make([corner[0], corner[0] + 25, corner[1], corner[1] + 25])
        (alone,) = map_strips(model, Scene(cube[window.slices()]), training.within(window))
        assert_array_equal(found, alone.decisions)


@pytest.mark.parametrize("confidence", [False, True])
def test_a_wide_row_of_tiles_comes_in_pieces_that_make_the_same_map(confidence, monkeypatch):
    cube, truth, fields = farm(own=1)
    scene = Scene(cube)
    training, _ = gather_training(scene, labels_of(visits(truth, fields, [6, 6, 6], points=3)))
    model = Fitter()(scene, training)
    (whole,) = map_strips(model, scene, training, confidence=True)
    monkeypatch.setattr(mapping, "_STRIP_PIXELS", 40 * 90)
    monkeypatch.setattr(mapping, "tile_side", lambda _: 50)
    tops, decisions, shades, _ = zip(
        *map_strips(model, scene, training, confidence=confidence), strict=True
    )
    assert tops == (0, 40, 45, 85)
    assert_array_equal(np.vstack(decisions), whole.decisions)
    if confidence:
        assert_array_equal(np.vstack(shades), whole.confidence)


def test_a_large_scene_is_read_once_and_mapped_only_in_part(monkeypatch):
    monkeypatch.setattr(held_out, "_MOST_PIXELS", 12_000)
    cube, truth, fields = farm(noise=0.3, across=24)
    training, _ = gather_training(Scene(cube), labels_of(visits(truth, fields, [60] * 3, 1)))
    refit, read = Fitter("da").prepared(Scene(cube), training), np.zeros(truth.shape, int)

    class Counted:
        shape, dtype = cube.shape, cube.dtype

        def __getitem__(self, window):
            read[window] += 1
            return cube[window]

    found = estimate.validate(Scene(Counted(), finds_fill=False), training, refit).summary
    assert read.max() == 1
    assert found["accuracy"]["pixels"] < len(training) / 3
    assert found["accuracy"]["overall"] > 0.95
