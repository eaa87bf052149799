import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from hyperpursuit import geometry
from hyperpursuit.bhattacharyya import (
    bhattacharyya,
    covariance_dominance_bound,
    diagonal_bhattacharyya,
    mean_dominance_bound,
)


def test_closed_forms():
    assert_allclose(np.exp(geometry.log_ball_volume([1, 2, 3], 2)), [4, 4 * np.pi, 32 * np.pi / 3])
    assert_allclose(geometry.ball_in_cube_fraction([2, 10]), [np.pi / 4, np.pi**5 / 120 / 1024])
    assert_allclose(geometry.shell_fraction([1, 3], 0.2), [0.2, 0.488])
    assert_allclose(geometry.ellipsoid_shell_fraction([0.5, 0.2]), 0.6)
    assert_allclose(geometry.diagonal_angle([1, 2, 4]), [0, 45, 60], atol=1e-12)


def test_radius_moments():
    for d in (1, 5, 220):
        assert_allclose(geometry.radius_moments(d, "normal")[:2], stats.chi(d).stats())
    assert_allclose(geometry.radius_moments(1, "uniform"), [1 / 2, 1 / 12, 1 / 3, 4 / 45])
    square = (np.sqrt(2) + np.arcsinh(1)) / 3
    assert_allclose(geometry.radius_moments(2, "uniform").mean_r, square)
    assert_allclose(geometry.radius_moments(2000, "uniform").variance_r, 1 / 15, rtol=1e-3)


@pytest.mark.parametrize(
    "call",
    [
        lambda: geometry.diagonal_angle(0),
        lambda: geometry.shell_fraction(3, 1.5),
        lambda: geometry.radius_moments(3, "cauchy"),
        lambda: bhattacharyya([0, 0], np.ones((2, 2)), [1, 1], np.eye(2)),
        lambda: bhattacharyya([0, 0], np.eye(3), [1, 1], np.eye(3)),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(ValueError):
        call()


def test_bhattacharyya_is_the_overlap_integral():
    first = [0, 0], [[1, 0.3], [0.3, 2]]
    second = [1, -1], [[0.5, -0.2], [-0.2, 1]]
    p, q = stats.multivariate_normal(*first), stats.multivariate_normal(*second)
    overlap = integrate.cubature(lambda x: np.sqrt(p.pdf(x) * q.pdf(x)), [-15, -15], [15, 15])
    terms = bhattacharyya(*first, *second)
    assert_allclose(terms.total, -np.log(overlap.estimate), rtol=1e-7)
    assert_allclose(terms.covariance_term, bhattacharyya(*first, first[0], second[1]).total)


def test_dominance_bounds_hold_on_random_problems():
    rng = np.random.default_rng(0)
    for _ in range(200):
        d = rng.integers(3, 30)
        k = rng.integers(1, d)
        gaps, ratios = rng.normal(size=d), rng.uniform(0.2, 1.9, d)
        ratios[1:][rng.random(d - 1) < 0.3] = 1
        terms = diagonal_bhattacharyya(gaps, ratios)
        assert_allclose(terms, bhattacharyya(0 * gaps, np.eye(d), gaps, np.diag(ratios)))
        ratio = terms.mean_term / terms.covariance_term
        assert ratio <= covariance_dominance_bound(gaps, ratios, k)
        assert 1 / ratio <= mean_dominance_bound(gaps, ratios, k)
