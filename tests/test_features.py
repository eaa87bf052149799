from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from plain import plain_dbfe
from scipy import linalg, optimize, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

from hyperpursuit import (
    DecisionBoundaryFeatures,
    DiagonalShrinkage,
    DiscriminantFeatures,
    GaussianClassifier,
    ProjectionPursuit,
)
from hyperpursuit.splits import ClassPlan, random_split


def assert_parallel(rows, columns):
    assert_allclose(abs(np.sum(rows * columns.T, axis=1)), np.linalg.norm(columns, axis=0))


def test_da_is_scikit_learns(spectra):
    X, y = spectra(counts=(50,) * 4)
    reference = LinearDiscriminantAnalysis(solver="eigen").fit(X, y)
    assert_parallel(DiscriminantFeatures().fit(X, y).components_, reference.scalings_[:, :3])


def test_da_uses_the_pseudo_inverse_of_a_singular_scatter(spectra):
    X, y = spectra(counts=(5, 6, 7), bands=30)
    within = np.mean([np.cov(X[y == c].T) for c in range(3)], axis=0)
    between = np.cov(np.array([X[y == c].mean(0) for c in range(3)]).T, bias=True)
    values, vectors = np.linalg.eig(np.linalg.pinv(within, 1e-10) @ between)
    top = np.argsort(-values.real)[:2]
    model = DiscriminantFeatures(shrinkage=0).fit(X, y)
    assert_allclose(model.eigenvalues_, values[top].real)
    assert_parallel(model.components_, vectors[:, top].real)


@pytest.mark.parametrize("per_class", [45, 51, 56])
def test_da_by_default_survives_as_many_samples_as_bands(per_class, scene):
    plans = [ClassPlan(label, per_class, 300) for label in (2, 3, 10, 11)]
    split = random_split(scene.labels, plans, np.random.default_rng(1))
    train, test = map(scene.samples, split)
    default, textbook = (
        make_pipeline(DiscriminantFeatures(**options), GaussianClassifier())
        .fit(*train)
        .score(*test)
        for options in ({}, {"shrinkage": 0})
    )
    assert default > 0.6 > textbook


def test_shrinking_the_pooled_scatter_equals_shrinking_each_class(spectra):
    pooled = DiscriminantFeatures(shrinkage=0.3).fit(*spectra())
    each = DiscriminantFeatures(covariance_estimator=DiagonalShrinkage(0.3)).fit(*spectra())
    assert_allclose(pooled.components_, each.components_)


def test_features_past_the_rank_need_a_request(spectra):
    with pytest.raises(ValueError, match=r"finds 2 informative.*completion="):
        DiscriminantFeatures(5).fit(*spectra())


@pytest.mark.parametrize("completion", ["random", "largest_variance", "smallest_variance"])
def test_completed_features_are_uncorrelated_and_stable_under_rounding(completion, spectra):
    X, y = spectra()
    model = DiscriminantFeatures(5, completion=completion).fit(X, y)
    features = model.transform(X)
    within = np.mean([np.cov(features[y == c].T) for c in range(3)], axis=0)
    assert_allclose(within, np.diag(np.diag(within)), atol=1e-10)
    means = np.array([features[y == c].mean(0) for c in range(3)])
    assert_allclose(np.ptp(means[:, 2:], axis=0), 0, atol=1e-10)
    if completion != "random":
        assert np.all((np.diff(np.diag(within)[2:]) < 0) == (completion == "largest_variance"))
    shuffled = DiscriminantFeatures(5, completion=completion).fit(X[::-1] + 1e3, y[::-1])
    assert_allclose(shuffled.components_, model.components_, atol=1e-8)


def plain_boundary_scatter(a, b, truncate):
    """One pair's matrix, a sample at a time, with SciPy's densities and root finder."""
    groups = a, b
    laws = [stats.multivariate_normal(g.mean(0), np.cov(g.T)) for g in groups]
    limit = stats.chi2.ppf(0.95, a.shape[1])

    def slope(x, c):
        return np.linalg.solve(laws[c].cov, x - laws[c].mean)

    def distance(x, c):
        return (x - laws[c].mean) @ slope(x, c)

    def h(u, x, z):
        return laws[1].logpdf(x + u * (z - x)) - laws[0].logpdf(x + u * (z - x))

    def accuracy(basis):
        p, q = (stats.multivariate_normal(w.mean @ basis, basis.T @ w.cov @ basis) for w in laws)
        return np.sum(p.logpdf(a @ basis) > q.logpdf(a @ basis)) + np.sum(
            q.logpdf(b @ basis) > p.logpdf(b @ basis)
        )

    kept = [
        [x for x in groups[c] if (h(0, x, x) > 0) == c and distance(x, c) < limit] for c in (0, 1)
    ]
    normals = []
    for c in (0, 1):
        ranked = sorted(kept[1 - c], key=lambda z: distance(z, c))
        targets = ranked[: max(5, sum(distance(z, c) < limit for z in ranked))]
        for x in kept[c]:
            z = min(targets, key=lambda z: np.linalg.norm(z - x))
            point = x + optimize.brentq(h, 0, 1, (x, z)) * (z - x)
            normal = slope(point, 0) - slope(point, 1)
            normals.append(normal / np.linalg.norm(normal))
    values, vectors = linalg.eigh(np.transpose(normals) @ normals / len(normals))
    values, vectors, n = values[::-1], vectors[:, ::-1], 1
    while n < len(values) and not (
        truncate and accuracy(vectors[:, :n]) >= 0.95 * accuracy(vectors)
    ):
        n += 1
    return vectors[:, :n] * values[:n] @ vectors[:, :n].T


@pytest.mark.parametrize(("classes", "separation"), [(2, 0.3), (3, 0.2), (3, 2)])
def test_dbfe_matches_brute_force(classes, separation, spectra):
    X, y = spectra(counts=(40,) * classes, bands=10, separation=separation)
    pairs = combinations([X[y == c] for c in range(classes)], 2)
    scatter = sum(plain_boundary_scatter(a, b, classes > 2) for a, b in pairs) / classes**2
    values, vectors = linalg.eigh(scatter)
    model = DecisionBoundaryFeatures().fit(X, y)
    assert_allclose(model.eigenvalues_, values[::-1][: model.rank_], atol=1e-9)
    assert_allclose(plain_dbfe(X, y)[0], values[::-1], atol=1e-9)
    assert model.n_components_ == 1 + np.argmax(np.cumsum(values[::-1]) >= 0.99 * values.sum())
    assert_parallel(model.components_, vectors[:, ::-1][:, : model.n_components_])


@pytest.mark.parametrize("second_stage", [DiscriminantFeatures, DecisionBoundaryFeatures])
def test_a_second_stage_that_keeps_every_feature_changes_no_decision(second_stage, spectra):
    X, y = spectra(bands=20, separation=0.2)
    alone = make_pipeline(ProjectionPursuit(6), GaussianClassifier(0.02)).fit(X, y)
    both = make_pipeline(
        ProjectionPursuit(6), second_stage(6, completion="random"), GaussianClassifier(0.02)
    )
    assert_array_equal(both.fit(X, y).predict(X * 1.1), alone.predict(X * 1.1))
