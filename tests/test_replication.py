import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from hyperpursuit import GaussianClassifier
from hyperpursuit.assessment.agreement import (
    confusion_counts,
    kappa,
    ks_distance,
    overall_accuracy,
)
from hyperpursuit.elliptical import PearsonVII
from hyperpursuit.studies.intervals import mean_interval
from hyperpursuit.studies.jimenez.comparisons import COMPARISONS
from hyperpursuit.studies.jimenez.diagnostics import normal_rejection
from hyperpursuit.studies.jimenez.draws import draw
from hyperpursuit.studies.jimenez.fits import fit
from hyperpursuit.studies.jimenez.plan import Plan
from hyperpursuit.studies.jimenez.radii import fit_pearson7, left_out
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
    assert len(references["jimenez/fig19"]) == 2 * 20 * 2 * 4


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


def test_agreement_against_scikit_learn_and_scipy():
    rng = np.random.default_rng(0)
    truth = rng.choice([7, 2, 5], 500)
    predicted = np.where(rng.random(500) < 0.6, truth, rng.choice([7, 2, 5, -1], 500))
    counts = confusion_counts(truth, predicted, [7, 2, 5])
    assert counts[0, -1] == np.sum((truth == 7) & (predicted == -1))
    assert overall_accuracy(counts) == np.mean(truth == predicted)
    assert_allclose(kappa(counts), cohen_kappa_score(truth, predicted))
    sample = rng.random(50) ** 2
    assert_allclose(ks_distance(sample), stats.kstest(sample, "uniform").statistic)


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
