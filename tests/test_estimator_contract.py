"""What holds for every estimator: scikit-learn's API and the policy for singular covariances."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.covariance import OAS, LedoitWolf
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from hyperpursuit import (
    DecisionBoundaryFeatures,
    DiagonalShrinkage,
    DiscriminantFeatures,
    EllipticalClassifier,
    GaussianClassifier,
    LeaveOneOutCovariance,
    NonparametricWeightedFeatures,
    ProjectionPursuit,
    SingularCovarianceError,
)
from hyperpursuit.core.statistics import sample_covariance

EXTRACTORS = [
    ProjectionPursuit,
    DiscriminantFeatures,
    DecisionBoundaryFeatures,
    NonparametricWeightedFeatures,
]
ESTIMATORS = [*EXTRACTORS, GaussianClassifier, EllipticalClassifier]


def output(model, X):
    return model.transform(X) if hasattr(model, "transform") else model.predict_log_proba(X)


@pytest.mark.parametrize("kind", [*ESTIMATORS, DiagonalShrinkage, LeaveOneOutCovariance])
def test_check_estimator(kind):
    check_estimator(kind(), on_skip=None)


@pytest.mark.parametrize("kind", EXTRACTORS)
def test_grid_search_over_a_pipeline(kind, spectra):
    X, y = spectra()
    grid = {f"{kind.__name__.lower()}__n_components": [1, 2]}
    search = GridSearchCV(make_pipeline(kind(), GaussianClassifier()), grid, error_score="raise")
    assert search.fit(X, y).best_score_ > 0.8


@pytest.mark.parametrize(
    "model", [GaussianClassifier(), DecisionBoundaryFeatures(), ProjectionPursuit(8)], ids=repr
)
def test_a_small_class_is_refused_by_name_and_the_way_out_works(model, spectra):
    X, y = spectra(counts=(40, 8, 40))
    names = np.array(["hay", "corn", "woods"])[y]
    with pytest.raises(SingularCovarianceError, match=r"corn has 8 samples.*covariance_estimator"):
        model.fit(X, names)
    for remedy in (DiagonalShrinkage(), LedoitWolf(), LeaveOneOutCovariance()):
        model.set_params(covariance_estimator=remedy).fit(X, names)
        assert len(model.classes_) == 3
        assert np.isfinite(output(model, X)).all()


@pytest.mark.parametrize(
    "model", [GaussianClassifier(), DecisionBoundaryFeatures(), ProjectionPursuit(5)], ids=repr
)
def test_repeated_samples_are_refused(model, spectra):
    X, y = spectra()
    X[y == 1] = np.tile(X[y == 1][:5], (10, 1))
    with pytest.raises(SingularCovarianceError, match="Class 1 has 50 samples"):
        model.fit(X, y)


def test_a_band_that_saturates_in_one_class_is_named(spectra):
    X, y = spectra()
    X[y == 2, 5] = 0.1
    with pytest.raises(SingularCovarianceError, match=r"Class 2.*Feature 5.*OAS"):
        GaussianClassifier().fit(X, y)
    assert GaussianClassifier(covariance_estimator=OAS()).fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_a_class_of_one_is_not_dropped(kind, spectra):
    with pytest.raises(SingularCovarianceError, match="Class 2 has 1 sample"):
        kind().fit(*spectra(counts=(30, 30, 1)))


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_dead_bands_change_nothing(kind, spectra):
    X, y = spectra()
    padded = np.insert(X, [0, 4, 4, 8], -32768, axis=1)
    assert_allclose(output(kind().fit(padded, y), padded), output(kind().fit(X, y), X), atol=1e-9)


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_units_change_nothing(kind, spectra):
    X, y = spectra()
    plain = output(kind().fit(X, y), X)
    for unit in (1e-6, 1e6):
        scaled = output(kind().fit(X * unit, y), X * unit)
        assert_allclose(scaled / (unit if kind in EXTRACTORS else 1), plain, atol=1e-7)


def test_input_past_the_limits_is_refused():
    with pytest.raises(ValueError, match="limits are 256 and 5000"):
        GaussianClassifier().fit(np.zeros((4, 5001)), [0, 0, 1, 1])


def test_covariance_of_integers_does_not_depend_on_the_order_of_summation(scene):
    pixels = scene.cube[scene.labels == 2].astype(float)
    assert_allclose(sample_covariance(pixels), np.cov(pixels.T), rtol=1e-9, atol=1e-9)
    assert_array_equal(sample_covariance(pixels), sample_covariance(pixels[::-1]))
    shrunk = DiagonalShrinkage(0.25).fit(pixels).covariance_
    expected = 0.75 * np.cov(pixels.T) + 0.25 * np.diag(pixels.var(axis=0, ddof=1))
    assert_allclose(shrunk, expected, atol=1e-8)
