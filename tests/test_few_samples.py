"""LOOC, NWFE and the elliptical classifier, against brute force and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, optimize, stats
from sklearn.covariance import OAS, ledoit_wolf_shrinkage

from hyperpursuit import (
    DiscriminantFeatures,
    EllipticalClassifier,
    GaussianClassifier,
    LeaveOneOutCovariance,
    NonparametricWeightedFeatures,
)
from hyperpursuit.core.looc import _score_of, leave_one_out_mixture
from hyperpursuit.elliptical import Custom, Gamma, Normal, PearsonII, PearsonVII


def mixture(alpha, own, common, own_diagonal, common_diagonal):
    if alpha <= 1:
        return (1 - alpha) * own_diagonal + alpha * own
    if alpha <= 2:
        return (2 - alpha) * own + (alpha - 1) * common
    return (3 - alpha) * common + (alpha - 2) * common_diagonal


def left_out_likelihood(groups, index, alpha):
    """Refit without each sample in turn, but for the diagonal terms."""
    covariances = [np.cov(group.T) for group in groups]
    diagonals = [np.diag(np.diag(c)) for c in (covariances[index], np.mean(covariances, axis=0))]
    total = 0
    for place, sample in enumerate(groups[index]):
        rest = np.delete(groups[index], place, axis=0)
        covariances[index] = np.cov(rest.T)
        matrix = mixture(alpha, covariances[index], np.mean(covariances, axis=0), *diagonals)
        if np.linalg.matrix_rank(matrix) < len(matrix):
            return -np.inf
        total += stats.multivariate_normal(rest.mean(axis=0), matrix).logpdf(sample)
    return total


@pytest.mark.parametrize("counts", [(5, 6, 4), (8, 30, 12), (60, 9, 9)])
def test_looc_picks_the_likeliest_mixture(counts, spectra):
    X, y = spectra(counts=counts)
    groups = [X[y == c] * (1 + c / 2) for c in range(3)]
    own = [np.cov(group.T) for group in groups]
    for index, group in enumerate(groups):
        found, alpha = leave_one_out_mixture(group, np.mean(own, axis=0), len(groups))
        best = max(left_out_likelihood(groups, index, a) for a in np.arange(0, 3.01, 0.25))
        assert left_out_likelihood(groups, index, alpha) > best - 1e-6
        ends = own[index], np.mean(own, axis=0)
        assert_allclose(found, mixture(alpha, *ends, *(np.diag(np.diag(c)) for c in ends)))


@pytest.mark.parametrize("alpha", [0, 0.6, 1, 1.4, 2, 2.7])
def test_loocs_closed_form_is_the_left_out_likelihood(alpha, spectra):
    X, y = spectra(counts=(12, 9, 20))
    groups = [X[y == c] for c in range(3)]
    own = [np.cov(group.T) for group in groups]
    score = _score_of(groups[0], own[0], np.mean(own, axis=0), 3)(alpha)
    assert (score - 12 * 8 * np.log(2 * np.pi)) / 2 == pytest.approx(
        left_out_likelihood(groups, 0, alpha)
    )


def test_looc_as_a_covariance_estimator_pools_the_classes(spectra):
    X, y = spectra(counts=(2, 6, 7), bands=20)
    model = GaussianClassifier(covariance_estimator=LeaveOneOutCovariance()).fit(X, y)
    pooled = np.mean([X[y == c].var(axis=0, ddof=1) for c in range(3)], axis=0)
    assert_allclose(model.covariances_[0], np.diag(pooled))


def test_das_own_shrinkage_is_ledoit_and_wolfs(spectra):
    X, y = spectra(counts=(9, 9, 9), bands=30)
    residuals = np.vstack([X[y == c] - X[y == c].mean(axis=0) for c in range(3)])
    expected = ledoit_wolf_shrinkage(residuals / residuals.std(axis=0))
    assert DiscriminantFeatures().fit(X, y).shrinkage_ == pytest.approx(expected)


def test_nwfe_matches_brute_force(spectra):
    X, y = spectra(counts=(6, 9, 7), bands=12)
    scatters = np.zeros((2, 12, 12))
    for i, j in np.ndindex(3, 3):
        gaps = []
        for x in X[y == i]:
            others = [z for z in X[y == j] if np.any(z != x)]
            gaps.append(x - np.average(others, 0, [1 / np.linalg.norm(x - z) for z in others]))
        weights = 1 / np.linalg.norm(gaps, axis=1)
        scatters[int(i == j)] += np.average([np.outer(g, g) for g in gaps], 0, weights) / 3
    between, within = scatters
    values, vectors = linalg.eigh(between, (within + np.diag(np.diag(within))) / 2)
    model = NonparametricWeightedFeatures(6).fit(X, y)
    assert_allclose(model.eigenvalues_, values[::-1])
    leading = vectors[:, :-7:-1] / np.linalg.norm(vectors[:, :-7:-1], axis=0)
    assert_allclose(abs(model.components_), abs(leading.T), atol=1e-9)


@pytest.mark.parametrize("estimator", [None, OAS(), LeaveOneOutCovariance()], ids=repr)
def test_nwfe_survives_repeated_samples_and_few_of_them(estimator, spectra):
    X, y = spectra(counts=(6, 6, 6), bands=40, separation=3)
    X[1] = X[0]
    features = NonparametricWeightedFeatures(covariance_estimator=estimator).fit_transform(X, y)
    assert GaussianClassifier().fit(features, y).score(features, y) == 1


def student_classes(degrees, count, seed=0):
    shapes = [np.eye(4), np.eye(4) * 0.5 + 0.4]
    laws = [stats.multivariate_t(np.full(4, 1.5 * c), shapes[c], degrees) for c in (0, 1)]
    X = np.vstack([law.rvs(count, random_state=seed + c) for c, law in enumerate(laws)])
    return laws, X, np.repeat([0, 1], count)


@pytest.mark.parametrize("degrees", [1.5, 4, 9])
def test_the_fitted_shape_and_posteriors_are_the_true_ones(degrees):
    laws, X, y = student_classes(degrees, 8000)
    model = EllipticalClassifier().fit(X, y)
    assert 2 * model.form_.m - 4 == pytest.approx(degrees, rel=0.1)
    densities = np.column_stack([law.pdf(X) for law in laws])
    assert abs(model.predict_proba(X) - densities / densities.sum(axis=1)[:, None]).mean() < 0.01


def test_the_fitted_classes_are_at_the_peak_of_scipys_likelihood():
    _, X, y = student_classes(3, 150)
    model = EllipticalClassifier().fit(X, y)
    degrees, whitener = 2 * model.form_.m - 4, model.scores_.whiteners[0]
    shape = np.linalg.inv(whitener.T @ whitener) / degrees

    def loss(change):
        stretch = np.eye(4) + np.diag(change[4:])
        law = stats.multivariate_t(model.means_[0] + change[:4], stretch @ shape @ stretch, degrees)
        return -law.logpdf(X[y == 0]).sum()

    assert_allclose(optimize.minimize(loss, np.zeros(8)).x, 0, atol=1e-3)


def test_a_given_form_matches_each_covariance(spectra):
    X, y = spectra(separation=0.3)
    laws = [
        stats.multivariate_t(X[y == c].mean(0), np.cov(X[y == c].T) * 4 / 6, 6) for c in range(3)
    ]
    joint = np.column_stack([law.pdf(X) for law in laws]) * [0.5, 0.3, 0.2]
    model = EllipticalClassifier(PearsonVII(7), priors=[5, 3, 2]).fit(X, y)
    assert_allclose(model.predict_proba(X), joint / joint.sum(axis=1)[:, None], atol=1e-10)
    gaussian = GaussianClassifier(0.1).fit(X, y).predict(X)
    assert_array_equal(EllipticalClassifier(Normal(), threshold=0.1).fit(X, y).predict(X), gaussian)


@pytest.mark.parametrize(
    ("named", "log_f", "support"),
    [
        (Gamma(0.5), lambda u: -np.log(u) / 2 - u, np.inf),
        (PearsonII(2), lambda u: 2 * np.log1p(-(u**2)), 1),
    ],
)
def test_named_forms_score_as_their_formulas(named, log_f, support, spectra):
    X, y = spectra(separation=0.3)
    points = np.vstack([X, 50 * X])  # The far ones lie outside every support.
    own, custom = (
        EllipticalClassifier(form).fit(X, y).predict_proba(points)
        for form in (named, Custom(log_f=log_f, support=support))
    )
    assert_allclose(own, custom, atol=1e-6)
    assert_allclose(own.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("truth", "form"),
    [(PearsonVII(4), "fit"), (Gamma(0.5), Gamma(0.5)), (PearsonII(2), PearsonII(2))],
)
def test_the_threshold_rejects_its_share_of_the_forms_own_law(truth, form):
    X = np.vstack([truth.sample(4, 10_000, c, mean=500 * c) for c in (0, 1)])
    model = EllipticalClassifier(form, threshold=0.05).fit(X, np.repeat([0, 1], 10_000))
    assert np.mean(model.predict(X) == -1) == pytest.approx(0.05, abs=0.007)


def test_with_fewer_samples_than_bands_the_threshold_still_spares_fresh_samples(spectra):
    X, y = spectra(counts=(525, 525), bands=60)
    few = np.arange(len(y)) % 21 == 0
    model = EllipticalClassifier(threshold=0.05, covariance_estimator=LeaveOneOutCovariance())
    assert 0.005 < np.mean(model.fit(X[few], y[few]).predict(X[~few]) == -1) < 0.15
