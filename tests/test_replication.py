import struct

import numpy as np
import pandas as pd
import pytest
from conftest import write_tiff
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn.metrics import cohen_kappa_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline

from hyperpursuit import (
    DiscriminantFeatures,
    Echo,
    GaussianClassifier,
    InputError,
    ProjectionPursuit,
    load_indian_pines,
)
from hyperpursuit.assessment.agreement import (
    confusion_counts,
    kappa,
    overall_accuracy,
)
from hyperpursuit.elliptical import PearsonVII
from hyperpursuit.studies.haralick import forms
from hyperpursuit.studies.haralick.tables import lattice_constants
from hyperpursuit.studies.intervals import mean_interval
from hyperpursuit.studies.jimenez.comparisons import COMPARISONS
from hyperpursuit.studies.jimenez.diagnostics import normal_rejection
from hyperpursuit.studies.jimenez.draws import draw
from hyperpursuit.studies.jimenez.fits import fit
from hyperpursuit.studies.jimenez.plan import Plan
from hyperpursuit.studies.jimenez.projections import normal_mixtures
from hyperpursuit.studies.jimenez.radii import distance_from_normal, fit_pearson7, left_out
from hyperpursuit.studies.jimenez.scenes import listed_scene, own_scene, setting
from hyperpursuit.studies.jimenez.scores import score


def test_no_pixel_outside_the_training_set_steers_a_fit(scene, config):
    scene, plan = scene._replace(cube=scene.cube[..., ::8]), Plan(config | {"n_features": 9})
    draws = draw(scene, **plan.draws("indian_pines", 1) | {"seeds": [0]})
    draws = draws._replace(splits={draws.first: draws.splits[draws.first]})
    trained = np.isin(np.arange(145 * 145), draws.splits[draws.first].train).reshape(145, 145)
    blanked = scene._replace(cube=scene.cube * trained[..., None], labels=scene.labels * trained)
    for family in ("direct", "pursuit"):
        whole, blind = (
            fit(s, draws, [0], **plan.fit(1, family, "fixed")) for s in (scene, blanked)
        )
        assert len(whole[draws.first].matrices) == 4
        for chain, matrix in whole[draws.first].matrices.items():
            assert_array_equal(blind[draws.first].matrices[chain], matrix)


def test_no_chain_keeps_more_features_than_the_classifier_can_take(scene, config):
    plan = Plan(config)
    draws = draw(scene, train=6, **plan.draws("indian_pines", 1) | {"seeds": [0]})
    fits = fit(scene, draws, [0], **plan.fit(1, "direct", "shrinkage=0.1"))
    assert {len(matrix) for one in fits.values() for matrix in one.matrices.values()} == {5}


def test_with_all_22_kept_ppda_and_ppdb_equal_projection_pursuit_alone(scene, config):
    plan = Plan(config)
    draws = draw(scene, **plan.draws("indian_pines", 1) | {"seeds": [0]})
    fits = fit(scene, draws, [0], **plan.fit(1, "pursuit", "fixed"))
    for one in fits.values():
        one.matrices["PP", "22"] = one.pursuit.components
    scores = score(scene, draws, fits, **config["classifiers"]).query("kept == '22'")
    table = scores.pivot(index=["split", "classifier"], columns="features", values="accuracy")
    assert table.shape == (8, 3)
    assert_array_equal(table["PPDA"], table["PP"])
    assert_array_equal(table["PPDB"], table["PP"])


def test_figs_18_and_19_have_their_columns_and_20_seeds(references):
    columns = ["split", "seed", "features", "classifier", "accuracy"]
    assert list(references["jimenez/fig18"]) == [*columns, "kept"]
    assert list(references["jimenez/fig19"]) == columns
    assert len(references["jimenez/fig18"]) == 2 * 20 * 4 * 4 * 2
    assert len(references["jimenez/fig19"]) == 3 * 20 * 2 * 4


def test_comparisons_are_paired_by_seed_and_not_by_row():
    rng = np.random.default_rng(0)
    plain = rng.random(10)
    better = plain + rng.normal(0.02, 0.01, 10)
    scores = pd.concat(
        pd.DataFrame({"seed": range(10), "features": name, "classifier": "ML", "accuracy": values})
        for name, values in [("DA", plain), ("PPDA", better)]
    )
    estimate = COMPARISONS[0].estimate(scores.sample(frac=1, random_state=0))
    assert_allclose(estimate[1:], stats.ttest_rel(better, plain).confidence_interval())
    with pytest.raises(ValueError, match="missing"):
        mean_interval([1, 2, np.nan])


def test_agreement_against_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.choice([7, 2, 5], 500)
    predicted = np.where(rng.random(500) < 0.6, truth, rng.choice([7, 2, 5, -1], 500))
    counts = confusion_counts(truth, predicted, [7, 2, 5])
    assert counts[0, -1] == np.sum((truth == 7) & (predicted == -1))
    assert overall_accuracy(counts) == np.mean(truth == predicted)
    assert_allclose(kappa(counts), cohen_kappa_score(truth, predicted))


def test_left_out_distances_match_refitting(spectra):
    X, y = spectra()
    refitted = [
        GaussianClassifier().fit(np.delete(X, i, 0), np.delete(y, i)).mahalanobis(X[[i]])[0, 0]
        for i in range(40)
    ]
    assert_allclose(left_out(GaussianClassifier().fit(X, y).mahalanobis(X[:40])[:, 0]), refitted)


def test_normal_rejection_matches_simulation():
    rng = np.random.default_rng(0)
    train, fresh = rng.normal(size=(2, 2000, 30, 6))
    centred, offsets = (x - train.mean(axis=1, keepdims=True) for x in (train, fresh))
    precision = np.linalg.inv(centred.mT @ centred / 29)
    rejected = np.sum(offsets @ precision * offsets, axis=2) > stats.chi2.ppf(0.98, 6)
    assert normal_rejection(np.array(30), 6, 0.02) == pytest.approx(rejected.mean(), rel=0.05)


def test_fit_pearson7_recovers_its_parameters():
    form, scale = fit_pearson7(np.sum((3 * PearsonVII(8).sample(10, 100_000, 0)) ** 2, axis=1), 10)
    assert_allclose([form.m, scale], [8, 3], rtol=0.02)


def test_the_replication_scores_what_the_public_estimators_predict(scene, config):
    plan = Plan(config)
    draws = draw(scene, **plan.draws("indian_pines", 2) | {"seeds": [0]})
    fits = fit(scene, draws, [0], **plan.fit(2, "pursuit", "fixed"))
    scores = score(scene, draws, fits, **config["classifiers"]).set_index(["split", "classifier"])
    train, test = draws.splits["within", 0]
    steps = ProjectionPursuit(21), DiscriminantFeatures(shrinkage=0), GaussianClassifier()
    model = make_pipeline(*steps).fit(*scene.samples(train))
    assert scores.loc[("within", "ML"), "accuracy"] == model.score(*scene.samples(test))
    right = np.asarray(Echo(model).predict(scene.cube)).flat[test] == scene.labels.flat[test]
    assert scores.loc[("within", "ECHO"), "accuracy"] == right.mean()


def test_the_damaged_cube_gives_the_numbers_of_release_0_2_0(references):
    fig18, fig19 = (references[f"jimenez/fig{n}_damaged"] for n in (18, 19))
    assert fig18["accuracy"].mean() == pytest.approx(0.6526312, abs=1e-6)
    assert fig19.query("split != 'within'")["accuracy"].mean() == pytest.approx(0.3652092, abs=1e-6)


def test_within_trains_inside_the_test_fields_and_fields_outside(scene, config):
    plan = Plan(config).draws("indian_pines", 2)
    draws = draw(scene, **plan | {"seeds": [0, 1]})
    assert draws.first == ("within", 0)
    for entry in plan["classes"]:
        boxes = np.zeros(scene.labels.shape, bool)
        for top, bottom, left, right in entry["test_fields"]:
            boxes[top - 1 : bottom, left - 1 : right] = True
        for (name, _), (train, test) in draws.splits.items():
            own, tested = (p[scene.labels.flat[p] == entry["label"]] for p in (train, test))
            assert len(own) == entry["train"]
            if name == "within":
                assert boxes.flat[own].all() and boxes.flat[tested].all()
            elif name == "fields" and entry["name"] != "Corn":
                assert not boxes.flat[own].all()


def test_the_scene_is_repaired_unless_the_config_says_otherwise(scene, config):
    files, plan = config["scenes"]["indian_pines"]["files"], Plan(config)
    draws = [draw(scene, **plan.draws("indian_pines", 2) | {"seeds": [0]})]
    repaired, damaged = listed_scene(files), listed_scene(files, repaired=False)
    assert_array_equal(repaired["scene"].cube, scene.cube)
    assert_array_equal(damaged["scene"].cube, load_indian_pines(repaired=False).cube)
    names = [
        setting(**found, draws=draws, title="X", original=False) for found in (repaired, damaged)
    ]
    assert [table["cube"][0] for table in names] == [
        "X, repaired cube",
        "X, damaged cube as distributed",
    ]
    assert names[0].set_index("split").loc["random", "share"] == pytest.approx(1910 / (3501 - 19))


@pytest.mark.parametrize("name", ["92AV3C.lan", "site3.tif"])
def test_purdues_file_takes_the_place_of_the_repair(name, scene, config, tmp_path):
    """We lack the real file, so this one is the repaired cube, marked, with 20 bands put back."""

    def write(cube):
        full = np.insert(cube, [103] * 5 + [144] * 14 + [200], 1000, axis=2).astype("<i2")
        if name.endswith(".tif"):
            return str(write_tiff(tmp_path / name, full))
        header = struct.pack("<6shh6xii", b"HEAD74", 2, 220, 145, 145).ljust(128, b"\0")
        (tmp_path / name).write_bytes(header + full.transpose(0, 2, 1).tobytes())
        return str(tmp_path / name)

    files = config["scenes"]["indian_pines"]["files"]
    assert_array_equal(
        listed_scene(files, original=write(scene.cube + 1))["scene"].cube, scene.cube + 1
    )
    with pytest.raises(InputError, match="damaged too"):
        listed_scene(files, original=write(load_indian_pines(repaired=False).cube))


def test_a_users_class_0_is_kept(tmp_path):
    cube = np.random.default_rng(0).normal(size=(6, 8, 3)).astype(np.float32)
    labels = np.repeat(np.array([0, 1, 255], np.uint8), 16).reshape(6, 8)
    files = write_tiff(tmp_path / "a.tif", cube), write_tiff(tmp_path / "b.tif", labels, nodata=255)
    found = own_scene(*map(str, files), unlabelled=255)
    sizes = {name: np.sum(found["scene"].labels == n) for n, name in found["names"].items()}
    assert sizes == {"Class 0": 16, "Class 1": 16}


def test_only_a_class_that_is_not_normal_lies_far_from_normal():
    rng = np.random.default_rng(0)
    small = [
        distance_from_normal(rng.normal(size=(100, 22)) @ rng.normal(size=(22, 22)))
        for _ in range(20)
    ]
    assert np.mean(small) < 0.09  # What 100 draws from any distribution give by chance.
    assert distance_from_normal(rng.normal(5, 3, (5000, 3))) < 0.02
    assert distance_from_normal(PearsonVII(3).sample(3, 5000, 0)) > 0.2


def test_the_mixture_of_normals_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    x = stats.zscore(np.concatenate([rng.normal(0, 1, 3000), rng.normal(4, 0.5, 1000)]))
    model = GaussianMixture(2, tol=1e-8, means_init=[[-1], [1]], random_state=0).fit(x[:, None])
    expected = [model.weights_, model.means_.ravel(), np.sqrt(model.covariances_.ravel())]
    assert_allclose(np.squeeze(normal_mixtures(x[None])), expected, atol=0.01)


@pytest.mark.parametrize("n", [1, 3, 10])
def test_the_cartesian_check_of_table_1_matches_closed_forms(n):
    assert_allclose(lattice_constants(forms.normal(), n, 0.1, 10), [(2 * np.pi) ** (-n / 2), 1])
    s = special.gamma((n + 2) / 3) / (n * special.gamma(n / 3))
    assert lattice_constants(forms.general(), n)[1] == pytest.approx(s, rel=1e-9)
