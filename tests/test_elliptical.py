import csv
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from hyperpursuit.elliptical import Custom, Gamma, Normal, PearsonII, PearsonVII
from hyperpursuit.elliptical.approximations import (
    bahadur_bounds,
    binomial_radius_cdf,
    wilson_hilferty,
)

REFERENCE = Path(__file__).parents[2] / "shared/data/elliptical_reference.csv"
FORMS = [
    Normal(),
    PearsonVII(6),
    Gamma(0.5),
    Gamma(3),
    PearsonII(2),
    Custom(lambda u: np.exp(-(u**3))),
]
mp.mp.dps = 40


def twin(form):
    """The same f, for the quadrature to work out."""
    match form:
        case Normal():
            return Custom(log_f=lambda u: -(u**2) / 2)
        case PearsonVII(m):
            return Custom(log_f=lambda u: -m * np.log1p(u**2))
        case Gamma(k):
            return Custom(log_f=lambda u: (k - 1) * np.log(u) - u)
        case PearsonII(m):
            return Custom(log_f=lambda u: m * np.log((1 - u) * (1 + u)), support=1)


def gamma_log_error(k, n, t):
    """Integrate over the angle, where the library integrates over the radius."""
    a = mp.mpf(n) - 1 + k
    if n == 1:
        return mp.log(mp.gammainc(a, t, regularized=True) / 2)

    def log_integrand(angle):
        tail = mp.gammainc(a, t / mp.cos(angle), regularized=True)
        return (n - 2) * mp.log(mp.sin(angle)) + mp.log(tail)

    with mp.workdps(20):
        grid = [mp.pi / 2 * x for x in np.geomspace(1e-4, 0.5, 40)]
        grid += [mp.pi / 2 - x for x in grid[-2::-1]]
        heights = [log_integrand(x) for x in grid]
        top = max(heights)
        high = [i for i, height in enumerate(heights) if height > top - 40]
        edges = [0, *grid, mp.pi / 2][high[0] : high[-1] + 3]
        area = mp.quad(
            lambda x: mp.exp(log_integrand(x) - top), edges, method="gauss-legendre", maxdegree=4
        )
        return top + mp.log(area / mp.beta(mp.mpf(n - 1) / 2, 0.5))


def exact(form, n, r0):
    """ln c, Pr(R ≤ t) and ln e in 40 digits."""
    t, h = mp.mpf(r0) / 2, mp.mpf(n) / 2

    def beta(a, b, x):
        return mp.betainc(a, b, 0, x, regularized=True)

    match form:
        case Normal():
            cdf = 1 - mp.gammainc(h, t**2 / 2, regularized=True)
            return -h * mp.log(2 * mp.pi), cdf, mp.log(mp.ncdf(-t))
        case PearsonVII(m):
            log_c = mp.loggamma(m) - mp.loggamma(m - h) - h * mp.log(mp.pi)
            x = 1 / (1 + t**2)
            return log_c, 1 - beta(m - h, h, x), mp.log(beta(m - h, 0.5, x) / 2)
        case Gamma(k):
            a = mp.mpf(n) - 1 + k
            log_c = mp.loggamma(h) - mp.log(2) - h * mp.log(mp.pi) - mp.loggamma(a)
            return log_c, 1 - mp.gammainc(a, t, regularized=True), gamma_log_error(k, n, t)
        case PearsonII(m):
            m = mp.mpf(m)
            log_c = mp.loggamma(m + h + 1) - mp.loggamma(m + 1) - h * mp.log(mp.pi)
            return log_c, beta(h, m + 1, t**2), mp.log(beta(m + h + 0.5, 0.5, 1 - t**2) / 2)


HARD = [
    (Normal(), 2000, 90), (Normal(), 2000, 1e-9), (Normal(), 1, 2000), (Normal(), 7, 1e7),
    (PearsonVII(1003), 2000, 40), (PearsonVII(1000.25), 2000, 1e9), (PearsonVII(3000), 2000, 1.4),
    (PearsonVII(3000), 2000, 50), (PearsonVII(4), 3, 1e-8), (PearsonVII(4), 3, 1e120),
    (PearsonVII(50_000), 2, 0.3),
    (Gamma(1), 2000, 100), (Gamma(2.5), 2000, 4000), (Gamma(0.5), 2000, 30_000),
    (Gamma(0.1), 1, 1e-6), (Gamma(3), 1, 5000), (Gamma(1), 2, 1e5), (Gamma(-0.5), 2, 0.01),
    (Gamma(400), 3, 700),
    (PearsonII(0), 2000, 0.05), (PearsonII(3), 2000, 1.998), (PearsonII(-0.5), 5, 1.5),
    (PearsonII(-0.5), 1, 1e-7), (PearsonII(5000), 2000, 0.8), (PearsonII(2), 30, 2 - 1e-5),
]  # fmt: skip


@pytest.mark.parametrize(("form", "n", "r0"), HARD, ids=str)
def test_hard_cases_match_mpmath(form, n, r0):
    log_c, cdf, log_error = exact(form, n, r0)
    expected = [log_c, (1 + cdf) / 2, 1 - mp.exp(log_error), log_error]
    for f in (form, twin(form)):
        found = [
            f.log_normalizer(n),
            f.accuracy_bound(n, r0),
            f.accuracy(n, r0),
            f.log_error(n, r0),
        ]
        assert_allclose(found, np.array(expected, dtype=float), rtol=1e-9)


@pytest.mark.skipif(not REFERENCE.exists(), reason="the reference table is not at hand")
def test_reference_table():
    named = {"pearson7": PearsonVII, "gamma": Gamma, "pearson2": PearsonII}
    for row in csv.DictReader(REFERENCE.read_text().splitlines()):
        form = named[row["form"]](float(row["shape"])) if row["shape"] else Normal()
        n, r0 = int(row["N"]), float(row["r0"])
        expected = [
            float(row[c]) for c in ("log_c", "cov_scale", "bound", "exact", "log_exact_error")
        ]
        for f in (form, twin(form)):
            found = [f.log_normalizer(n), f.covariance_scale(n)]
            found += [f.accuracy_bound(n, r0), f.accuracy(n, r0), f.log_error(n, r0)]
            assert_allclose(found, expected, rtol=1e-10, err_msg=str(row))


def test_quadrature_agrees_with_closed_forms_on_random_problems():
    rng = np.random.default_rng(0)
    for _ in range(25):
        n = int(10 ** rng.uniform(0, 3.3))
        shape = 10 ** rng.uniform(-0.5, 2.5)
        for form in (Normal(), PearsonVII(n / 2 + 1 + shape), Gamma(shape), PearsonII(shape - 0.5)):
            r0 = 2 * np.sqrt(form.covariance_scale(n)) * 10 ** rng.uniform(-3, 2.5, 3)
            assert_allclose(twin(form).covariance_scale(n), form.covariance_scale(n), rtol=1e-9)
            assert_allclose(twin(form).log_error(n, r0), form.log_error(n, r0), rtol=1e-9)
            assert_allclose(twin(form).accuracy_bound(n, r0), form.accuracy_bound(n, r0), rtol=1e-9)


@pytest.mark.parametrize("form", FORMS, ids=lambda form: type(form).__name__)
def test_bound_lies_below_the_accuracy_and_keeps_the_shape_of_r0(form):
    r0 = np.array([[0, 0.3, 1.1], [1.9, 6, np.inf]])
    bound, accuracy = form.accuracy_bound(4, r0), form.accuracy(4, r0)
    assert bound.shape == accuracy.shape == r0.shape
    assert np.all(bound <= accuracy + 1e-15)
    assert_allclose([bound[0, 0], accuracy[0, 0], bound[1, 2], accuracy[1, 2]], [0.5, 0.5, 1, 1])
    assert_allclose(form.accuracy_bound(1, r0), form.accuracy(1, r0), rtol=1e-10)
    assert isinstance(form.accuracy(4, 1), float)


@pytest.mark.parametrize("form", FORMS, ids=lambda form: type(form).__name__)
def test_samples_have_the_stated_law(form):
    A, mean = np.array([[2, 0.9, 0], [0.9, 1, 0.2], [0, 0.2, 3]]), np.array([5, -1, 0])
    x = form.sample(3, 40_000, 0, mean=mean, A=A) - mean
    scale = form.covariance_scale(3)
    assert_allclose(np.cov(x.T) / scale, np.linalg.inv(A), atol=0.08)
    radii = np.sqrt(np.einsum("ni,ij,nj->n", x, A, x))
    levels = [0.1, 0.5, 0.9]
    assert_allclose(form.radius_cdf(3, np.quantile(radii, levels)), levels, atol=0.01)


def test_pearson_vii_is_scipys_student_t():
    student = stats.multivariate_t(shape=np.eye(3) / 5, df=5)
    assert_allclose(PearsonVII(4).log_normalizer(3), student.logpdf(np.zeros(3)))


def test_a_jump_in_f_is_integrated_without_being_declared():
    ball = Custom(lambda u: u < 0.7)
    r0 = np.array([0.2, 1.3, 1.5])
    assert_allclose(ball.log_error(6, r0), PearsonII(0).log_error(6, r0 / 0.7), rtol=1e-9)


def test_an_f_that_underflows_is_refused_only_where_that_matters():
    form = Custom(lambda u: np.exp(-(u**2) / 2))
    assert_allclose(form.log_error(200, 30), Normal().log_error(200, 30), rtol=1e-9)
    assert form.accuracy(3, 100) == 1
    for call in (lambda: form.log_normalizer(2000), lambda: form.log_error(3, 100)):
        with pytest.raises(ValueError, match="log_f"):
            call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PearsonVII(2).accuracy(4, 1), "m > 2"),
        (lambda: PearsonVII(2.5).covariance_scale(4), "m > 3"),
        (lambda: Gamma(0).log_normalizer(1), "k > 0"),
        (lambda: PearsonII(-1), "m > -1"),
        (lambda: Normal().accuracy(2.5, 1), "positive integer"),
        (lambda: Normal().accuracy(2, [1, np.nan]), "r0"),
        (lambda: Custom(log_f=lambda u: -np.log1p(u**2)).log_normalizer(2), "diverges"),
        (lambda: Custom(lambda u: 1 / (1 + u**2)).log_normalizer(3), "diverges"),
        (lambda: Custom(lambda u: u**-3.0 * np.exp(-u)).log_normalizer(2), "diverges|infinite"),
        (lambda: Custom(lambda u: u**-2.0 * np.exp(-u)).log_normalizer(2), "diverges|infinite"),
        (lambda: Custom(lambda u: 1 - u**2).log_normalizer(2), "support"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_shortcuts_against_scipy():
    x = np.linspace(100, 300, 50)
    assert_allclose(wilson_hilferty(200, x), stats.chi2.cdf(x, 200), atol=6e-5)
    assert_allclose(binomial_radius_cdf(6, 9, 0.8), PearsonVII(9).radius_cdf(6, 0.8))
    for k in range(1, 31):
        lower, upper = bahadur_bounds(30, 0.3, k)
        assert lower <= stats.binom.sf(k - 1, 30, 0.3) * (1 + 1e-12) <= upper * (1 + 2e-12)
