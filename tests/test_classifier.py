import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from threadpoolctl import threadpool_limits

from hyperpursuit import GaussianClassifier


@pytest.mark.parametrize("bands", [1, 4, 7, 33])
@pytest.mark.parametrize("priors", [None, [0.7, 0.2, 0.1]])
def test_posteriors_are_scipys(bands, priors, spectra):
    X, y = spectra(bands=bands, separation=0.3)
    X += 5000
    laws = [stats.multivariate_normal(X[y == c].mean(0), np.cov(X[y == c].T)) for c in range(3)]
    joint = np.column_stack([law.logpdf(X) for law in laws]) + np.log(priors or 1)
    model = GaussianClassifier(priors=priors).fit(X, y)
    assert_allclose(model.predict_log_proba(X), special.log_softmax(joint, axis=1), atol=1e-8)
    assert_array_equal(model.predict(X), joint.argmax(axis=1))


def test_the_threshold_rejects_its_share_of_normal_data_and_scores_them_as_errors(spectra):
    X, y = spectra(counts=(20_000, 20_000), separation=30)
    model = GaussianClassifier(threshold=0.02).fit(X, y)
    rejected = np.mean(model.predict(X) == -1)
    assert rejected == pytest.approx(0.02, abs=0.002)
    assert model.score(X, y) == pytest.approx(1 - rejected)


@pytest.mark.parametrize(
    ("classes", "given", "expected"),
    [
        (np.array([1, 255], np.uint8), None, -1),
        (np.array([1, 2]), 0, 0),
        (np.array(["a", "b"]), None, "rejected"),
        (np.array(["a", "b"], object), "something else", "something else"),
    ],
)
def test_the_reject_label_survives_the_classes_dtype(classes, given, expected):
    X = [[0], [1], [8], [9]]
    model = GaussianClassifier(0.02, reject_label=given).fit(X, classes.repeat(2))
    assert model.predict([[0], [100], [9]]).tolist() == [classes[0], expected, classes[1]]
    assert model.score([[0], [100]], classes) == 0.5


def test_a_reject_label_that_is_a_class_is_refused():
    with pytest.raises(ValueError, match="reject_label"):
        GaussianClassifier(0.02).fit([[0], [1], [8], [9]], [-1, -1, 1, 1])


def test_threads_blocks_and_dtype_do_not_change_the_map(scene):
    pixels, labels = scene.cube[..., ::20].reshape(-1, 10), scene.labels.ravel()
    model = GaussianClassifier().fit(pixels, labels)
    pieces = np.concatenate([model.predict(part) for part in np.array_split(pixels / 1.0, 9)])
    with threadpool_limits(2):
        assert_array_equal(model.predict(pixels), pieces)


def test_a_huge_no_data_value_gives_no_nan(spectra):
    model = GaussianClassifier().fit(*spectra())
    with pytest.raises(ValueError, match="no-data"):
        model.predict_proba(np.full((1, 8), -1e300))
