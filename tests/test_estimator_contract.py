"""What holds for every estimator: scikit-learn's API and the policy for singular covariances."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist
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
    InputError,
    LeaveOneOutCovariance,
    NonparametricWeightedFeatures,
    ProjectionPursuit,
    SingularCovarianceError,
    SpatialKFold,
)
from hyperpursuit.core.looc import leave_one_out_covariances
from hyperpursuit.core.statistics import sample_covariance
from hyperpursuit.elliptical import PearsonVII
from hyperpursuit.splits import ClassPlan, field_split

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


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_a_failed_refit_leaves_the_earlier_fit(kind, spectra):
    X, y = spectra()
    model = kind().fit(X, y)
    before = output(model, X)
    with pytest.raises(InputError, match="only one class"):
        model.fit(np.hstack([X, X]), 0 * y)
    assert_array_equal(output(model, X), before)
    with pytest.raises(InputError, match="16 features"):
        output(model, np.hstack([X, X]))


@pytest.mark.parametrize(
    "model",
    [
        GaussianClassifier(2),
        GaussianClassifier(priors="equal"),
        GaussianClassifier(covariance_estimator="looc"),
        EllipticalClassifier("t"),
        DiscriminantFeatures(0),
        DiscriminantFeatures(shrinkage=-1),
        DecisionBoundaryFeatures(completion="any"),
        ProjectionPursuit(refine="no"),
        ProjectionPursuit(search="up"),
        DiagonalShrinkage("auto"),
    ],
    ids=repr,
)
def test_a_bad_parameter_is_named(model, spectra):
    name = next(k for k, v in model.get_params().items() if v != getattr(type(model)(), k))
    with pytest.raises(InputError, match=name):
        model.fit(*spectra())


def test_a_subclass_of_looc_is_fitted_and_still_sees_the_other_classes(spectra):
    class Doubled(LeaveOneOutCovariance):
        def fit(self, X, y=None):
            super().fit(X).covariance_ *= 2
            return self

    X, y = spectra(counts=(6, 7, 30))
    found = GaussianClassifier(covariance_estimator=Doubled()).fit(X, y).covariances_
    assert_allclose(found, 2 * leave_one_out_covariances([X[y == c] for c in range(3)]))


@pytest.mark.parametrize(
    "model", [GaussianClassifier(), EllipticalClassifier(), EllipticalClassifier(PearsonVII(9))]
)
def test_the_attributes_describe_the_fitted_distributions(model, spectra):
    X, y = spectra()
    model.fit(X, y)
    halves = np.linalg.slogdet(model.covariances_)[1] / 2
    assert_allclose(model.intercepts_, np.log(model.priors_) - halves)
    df = 2 * model.form_.m - 8 if hasattr(model, "form_") else np.inf
    densities = [
        stats.multivariate_t(mean, covariance * (1 - 2 / df), df).logpdf(X)
        for mean, covariance in zip(model.means_, model.covariances_, strict=True)
    ]
    gaps = model.decision_function(X) - np.transpose(densities)
    assert np.ptp(gaps) < 1e-8
    two = model.fit(X[y < 2], y[y < 2])
    assert_allclose(two.decision_function(X), np.diff(two.predict_log_proba(X))[:, 0], atol=1e-9)


def test_the_spatial_splitter_keeps_its_buffer_in_a_grid_search(scene):
    plans = [ClassPlan(label, 60, None) for label in (2, 6, 11)]
    train = field_split(scene.labels, plans, np.random.default_rng(0)).train
    train = np.random.default_rng(0).permutation(train)
    (X, y), places = scene.samples(train), np.column_stack(np.divmod(train, 145))
    folds = list(SpatialKFold(4, buffer=3).split(X, y, places))
    assert sorted(np.concatenate([held for _, held in folds])) == [*range(180)]
    assert min(cdist(places[a], places[b], "chebyshev").min() for a, b in folds) > 3
    model = make_pipeline(DiscriminantFeatures(), GaussianClassifier())
    grid = {"discriminantfeatures__n_components": [1, 2]}
    search = GridSearchCV(model, grid, cv=SpatialKFold(4, buffer=3)).fit(X, y, groups=places)
    assert search.n_splits_ == len(folds)
    with pytest.raises(InputError, match="row and column"):
        SpatialKFold().get_n_splits(X, y, train)
