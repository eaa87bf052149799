import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

from hyperpursuit.splits import ClassPlan, random_split
from hyperpursuit.studies.comparison import baselines
from hyperpursuit.studies.comparison.summary import error_ratio


def test_the_quick_svm_is_scikit_learns_grid_search(scene):
    plans = [ClassPlan(label, 15, None) for label in (2, 3, 11)]
    X, y = scene.samples(random_split(scene.labels, plans, np.random.default_rng(1000)).train)
    arguments = X.astype(float), y, scene.cube[::4, ::4].reshape(-1, 200)
    assert_array_equal(baselines.tuned_svm(*arguments), baselines.searched_svm(*arguments))


def test_the_majority_filter_counts_its_window():
    labels = np.random.default_rng(0).choice([2, 5, 9], (12, 14), p=[0.4, 0.3, 0.3])
    for (i, j), found in np.ndenumerate(baselines.majority_filtered(labels, 7)):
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
