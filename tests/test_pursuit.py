"""The compiled search against one that recomputes everything for every candidate."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from plain import PlainPursuit

from hyperpursuit import DiagonalShrinkage, GaussianClassifier, ProjectionPursuit
from hyperpursuit.bhattacharyya import bhattacharyya
from hyperpursuit.core.pursuit.candidates import closest_pairs
from hyperpursuit.core.pursuit.search import even_edges
from hyperpursuit.core.statistics import class_statistics
from hyperpursuit.errors import InputError
from hyperpursuit.splits import ClassPlan, random_split


@pytest.mark.parametrize("kind", ["average", "multispec", "full"])
@pytest.mark.parametrize("search", ["top-down", "hybrid"])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_search_is_exact(kind, search, seed, spectra):
    X, y = spectra(seed, counts=(9, 30, 25, 40), bands=19, separation=0.5)
    score, groups = PlainPursuit(X, y, kind).search(6, search == "hybrid")
    model = ProjectionPursuit(6, candidates=kind, search=search).fit(X, y)
    assert model.groups_.tolist() == groups
    assert_allclose(model.projection_index_, score, rtol=1e-9)


@pytest.mark.parametrize("k", [None, 1, 4])
def test_the_search_is_exact_on_real_spectra(k, scene):
    chosen = np.isin(scene.labels, [2, 3, 8, 11, 14])
    X, y = scene.cube[chosen][::8, ::10].astype(float), scene.labels[chosen][::8]
    score, groups = PlainPursuit(X, y).search(k)
    model = ProjectionPursuit(k).fit(X, y)
    assert model.groups_.tolist() == groups
    assert_allclose(model.projection_index_, score, rtol=1e-9)


def test_hybrid_search_takes_back_a_split_that_stopped_paying(scene):
    chosen = np.isin(scene.labels, [3, 4, 12])
    X, y = scene.cube[chosen][::15, ::4].astype(float), scene.labels[chosen][::15]
    hybrid, top_down = (ProjectionPursuit(8, search=s).fit(X, y) for s in ("hybrid", "top-down"))
    assert hybrid.groups_.tolist() == PlainPursuit(X, y).search(8, hybrid=True)[1]
    assert hybrid.groups_.tolist() != top_down.groups_.tolist()


def test_refinement_raises_the_index_that_the_components_really_reach(spectra):
    X, y = spectra(bands=15, separation=0.4)
    plain, refined = (ProjectionPursuit(3, refine=flag).fit(X, y) for flag in (False, True))
    assert refined.projection_index_ > 1.01 * plain.projection_index_
    for model in (plain, refined):
        features = model.transform(X)
        moments = [(features[y == c].mean(0), np.cov(features[y == c].T)) for c in range(3)]
        least = min(bhattacharyya(*a, *b).total for a, b in combinations(moments, 2))
        assert_allclose(model.projection_index_, least)
        for row, (start, stop) in zip(model.components_, model.groups_, strict=True):
            assert_allclose([np.linalg.norm(row), np.linalg.norm(row[start:stop])], 1)


def test_the_papers_22_features_from_22_samples_need_regularising(scene):
    pixels = np.concatenate([np.flatnonzero(scene.labels == c)[::9][:22] for c in (2, 4)])
    X, y = scene.samples(pixels)
    with pytest.raises(ValueError, match="at most 21 features"):
        ProjectionPursuit(22).fit(X, y)
    assert ProjectionPursuit(21).fit(X, y).n_components_ == 21
    shrunk = ProjectionPursuit(22, covariance_estimator=DiagonalShrinkage())
    assert shrunk.fit(X, y).n_components_ == 22


def test_even_edges_put_the_larger_groups_last():
    assert even_edges(11, 3) == (0, 3, 7, 11)


@pytest.mark.parametrize("refine", [False, True])
def test_the_search_stops_short_of_singular_for_the_next_stage(refine, scene):
    """With one sample more than features, flattening a class is the easiest way to raise J."""
    plans = [ClassPlan(label, 8, 1) for label in (2, 3, 10, 11)]
    for seed in range(6):
        X, y = scene.samples(random_split(scene.labels, plans, np.random.default_rng(seed)).train)
        features = ProjectionPursuit(7, refine=refine).fit_transform(X[:, ::3], y)
        for label in np.unique(y):
            assert np.diag(np.linalg.inv(np.corrcoef(features[y == label].T))).max() < 1.001e8
        GaussianClassifier().fit(features, y)


def many_classes(count, bands=12, samples=15):
    rng, y = np.random.default_rng(count), np.repeat(np.arange(count), samples)
    return (rng.normal(size=(count, bands))[y] + rng.normal(size=(len(y), bands))).cumsum(1), y


@pytest.mark.parametrize("search", ["top-down", "hybrid"])
def test_the_shortened_search_reports_all_pairs_and_beats_plain_averages(search):
    X, y = many_classes(30)
    model, plain = ProjectionPursuit(5, search=search).fit(X, y), PlainPursuit(X, y)
    assert model.n_components_ == 5
    assert_allclose(model.projection_index_, plain.index(model.components_), rtol=1e-9)
    averages = [(start <= np.arange(12)) & (np.arange(12) < stop) for start, stop in model.groups_]
    assert model.projection_index_ > plain.index(np.array(averages, float))


def test_the_closest_pairs_do_not_depend_on_units_or_fail_on_a_copied_band():
    X, y = many_classes(20)
    X[y == 17] = X[y == 3] + 0.01
    X = np.column_stack([X, X[:, 0]])
    pairs = closest_pairs(class_statistics(X, y), 10).tolist()
    assert len(pairs) == 10 and [3, 17] in pairs
    assert closest_pairs(class_statistics(X * np.geomspace(1e-4, 1e4, 13), y), 10).tolist() == pairs


def test_too_many_classes_are_refused():
    assert ProjectionPursuit(1).fit(*many_classes(128, 3)).n_components_ == 1
    with pytest.raises(InputError, match="at most 128 classes, not 129"):
        ProjectionPursuit(1).fit(*many_classes(129, 3))
