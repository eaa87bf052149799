"""The compiled kernels against plain float64 arithmetic."""

import os
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
from conftest import ROOT
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, sparse, stats
from scipy.sparse.csgraph import dijkstra
from threadpoolctl import threadpool_info, threadpool_limits

from hyperpursuit import GaussianClassifier
from hyperpursuit.kernels import threads as parallel
from hyperpursuit.kernels.diffusion import smooth, spread, squared_steps
from hyperpursuit.kernels.mahalanobis import Projector
from hyperpursuit.kernels.pixel_loops import UNSURE


def plain_costs(model, X):
    """Return D, and D + ln|Σ|, by triangular solves."""
    factors = np.linalg.cholesky(model.covariances_)
    whitened = [
        linalg.solve_triangular(factor, (X - mean).T, lower=True)
        for factor, mean in zip(factors, model.means_, strict=True)
    ]
    distances = np.sum(np.square(whitened), axis=1).T
    return distances, distances + 2 * np.log(np.einsum("cii->ci", factors)).sum(axis=1)


def crossing(side, start, end):
    """Return points on either side of where `side` changes, from 1e-3 to 1e-8 of the way off."""
    low, high = np.zeros((len(start), 1)), np.ones((len(start), 1))
    for _ in range(45):
        middle = (low + high) / 2
        same = (side(start + middle * (end - start)) == side(start))[:, None]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    offsets = np.outer([-1, 1], 10.0 ** -np.arange(3, 9)).ravel()
    return np.vstack([start + (low + offset) * (end - start) for offset in offsets])


@pytest.mark.parametrize("bands", [2, 7, 22, 90])
@pytest.mark.parametrize("condition", [1, 1e4, 1e9])
def test_near_ties_get_the_labels_of_float64(bands, condition, spectra):
    X, y = spectra(bands, counts=(200, 200, 200), bands=bands, separation=2)
    rotation = stats.ortho_group.rvs(bands, random_state=0)
    X = 3000 + X * np.geomspace(1, condition**-0.5, bands) @ rotation
    model = GaussianClassifier().fit(X, y)
    points = crossing(lambda x: plain_costs(model, x)[1].argmin(axis=1), X[:200], X[200:400])
    assert_array_equal(model.predict(points), plain_costs(model, points)[1].argmin(axis=1))
    quick = model.scores_.distances.nearest(points, -2 * model.intercepts_, np.inf)
    assert np.mean(quick == UNSURE) > 0.2


def test_pixels_at_the_threshold_get_the_labels_of_float64(spectra):
    X, y = spectra(separation=40)
    model, limit = GaussianClassifier(0.02).fit(X, y), stats.chi2.isf(0.02, 8)

    def rejected(x):
        return plain_costs(model, x)[0].min(axis=1) > limit

    centre = np.tile(model.means_[0], (40, 1))
    points = crossing(rejected, centre, centre + 8 * (X[:40] - centre))
    assert_array_equal(model.predict(points) == -1, rejected(points))


def test_float32_settles_nearly_every_real_pixel(scene):
    pixels = scene.cube[..., ::9].reshape(-1, 23)
    model = GaussianClassifier().fit(pixels[::7], scene.labels.ravel()[::7] % 4)
    quick = model.scores_.distances.nearest(pixels, -2 * model.intercepts_, np.inf)
    sure = quick != UNSURE
    assert sure.mean() > 0.99
    assert_array_equal(quick[sure], plain_costs(model, pixels)[1].argmin(axis=1)[sure])


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_units_beyond_float32_change_nothing(unit, spectra):
    X, y = spectra(separation=0.3)
    expected = GaussianClassifier().fit(X, y).predict(X)
    assert_array_equal(GaussianClassifier().fit(X * unit, y).predict(X * unit), expected)


@pytest.mark.parametrize("count", [1, 15, 17, 130])
@pytest.mark.parametrize("dtype", ["u2", ">i2", "f2", "f4"])
def test_projections_are_numpys_in_any_layout(count, dtype):
    rng = np.random.default_rng(count)
    pixels, matrix = rng.uniform(0, 900, (count, 26)).astype(dtype), rng.normal(size=(8, 13))
    expected = Projector(matrix)(pixels[:, ::2].astype(float))
    assert_allclose(expected, pixels[:, ::2].astype(float) @ matrix.T, atol=1e-9)
    assert_array_equal(Projector(matrix)(pixels[:, ::2]), expected)
    assert_array_equal(Projector(matrix)(np.asfortranarray(pixels[:, ::2])), expected)


def test_a_kernel_is_never_given_too_few_bands():
    with pytest.raises(ValueError, match="lack bands"):
        Projector(np.ones((2, 5)))(np.ones((20, 4)))


def graph_of(steps):
    places = np.arange(steps[0].size).reshape(steps[0].shape)
    ends = np.hstack(
        [[places[:, 1:].ravel(), places[:, :-1].ravel()], [places[1:].ravel(), places[:-1].ravel()]]
    )
    weights = np.append(steps[0, :, 1:], steps[1, 1:])
    one_way = sparse.coo_array((weights, tuple(ends)), (places.size,) * 2).toarray()
    return one_way + one_way.T


@pytest.mark.parametrize("shape", [(2, 6, 9), (5, 1, 32), (9, 3, 71), (4, 40, 1)])
def test_smoothing_is_a_power_of_the_averaging_matrix(shape):
    planes = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    contrasts, flat = squared_steps(planes[:2].astype(float)) / 9, planes.reshape(len(planes), -1)
    matrix = graph_of(np.exp(-contrasts)) + np.eye(flat.shape[1]) / 4
    expected = np.linalg.matrix_power(matrix / matrix.sum(axis=1)[:, None], 5) @ flat.T
    smooth(planes, contrasts, 5)
    assert_allclose(flat, expected.T, atol=1e-6)


@pytest.mark.parametrize(
    ("shape", "sources", "far"),
    [((8, 9), [12, 60], 9), ((2, 100), [31, 66], 9), ((1, 130), [31, 66], 200)],
)
def test_spreading_finds_dijkstras_distances(shape, sources, far):
    rng = np.random.default_rng(0)
    costs, tolls = (rng.uniform(0.5, 1.5, size).astype("f4") for size in [(2, *shape), shape])
    graph = graph_of(costs)
    expected = dijkstra(graph + (graph > 0) * tolls.ravel(), indices=sources, min_only=True)
    distances = np.full(shape, far, np.float32)
    distances.flat[sources] = 0
    spread(distances, costs, tolls)
    assert_allclose(distances.ravel(), np.minimum(expected, far), rtol=1e-6)


@pytest.mark.parametrize("name", ["OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"])
def test_threads_follow_blas_and_the_environment(name, monkeypatch):
    for other in [key for key in os.environ if key.endswith("_NUM_THREADS")]:
        monkeypatch.delenv(other)
    with threadpool_limits(2):
        assert parallel.thread_count() == 2
        with parallel.one_blas_thread():
            assert parallel.thread_count() == 2
        assert list(parallel.ordered_map(lambda n: n * parallel.thread_count(), range(9))) == [
            *range(9)
        ]
        monkeypatch.setenv(name, "1")
        assert parallel.thread_count() == 1


@pytest.mark.parametrize("has_home", [True, False])
def test_kernels_work_from_a_read_only_install(has_home, tmp_path):
    """A file in a cache folder's place blocks even root from writing there."""
    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(ROOT / "src/hyperpursuit", tmp_path / "hyperpursuit", ignore=ignored)
    (package / "kernels/__pycache__").touch()
    (tmp_path / "home").mkdir() if has_home else (tmp_path / "home").touch()
    code = (
        "import numpy as np; from hyperpursuit.kernels.diffusion import spread\n"
        "d = np.array([[0, 9]], 'f4'); spread(d, np.ones((2, 1, 2), 'f4'), 0 * d)\n"
        "print(d[0, 1], len(spread.stats.cache_hits))"
    )
    environment = {"PYTHONPATH": str(tmp_path), "HOME": str(tmp_path / "home")}
    runs = [subprocess.check_output([sys.executable, "-c", code], env=environment) for _ in "12"]
    assert [run.split() for run in runs] == [[b"1.0", b"0"], [b"1.0", b"1" if has_home else b"0"]]


def test_an_edit_to_an_inlined_helper_reaches_the_kernel(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(ROOT / "src/hyperpursuit", tmp_path / "hyperpursuit", ignore=ignored)
    code = (
        "import numpy as np; from hyperpursuit.kernels.pixel_loops import winners\n"
        "print(winners(np.zeros((1, 1)), np.ones((1, 1)), 0.5)[0])"
    )

    def decision():
        command = [sys.executable, "-B", "-c", code]
        return int(subprocess.check_output(command, env={"PYTHONPATH": str(tmp_path)}))

    assert decision() == -1
    constants = package / "kernels/constants.py"
    constants.write_text(constants.read_text().replace("= -1, -2", "= -7, -2"))
    assert decision() == -7


def test_the_wide_vectors_of_avx512_give_the_same_bits_as_the_narrow(tmp_path):
    """The compiler splits a vector to fit the processor, so any machine can run both widths."""
    code = """
import sys, numpy as np
from hyperpursuit.kernels import simd
simd.VECTOR_BYTES = int(sys.argv[1])
from hyperpursuit.kernels.mahalanobis import Distances, Projector
rng = np.random.default_rng(0)
own = Distances(np.arange(22), rng.normal(size=(5, 22)), np.tril(rng.normal(size=(5, 22, 22))))
for X in (rng.normal(size=(count, 22)) for count in (1, 31, 33, 1001)):
    print(own.nearest(X, np.zeros(5), 400.0).tolist(), Projector(X[:7])(X).tolist())
"""
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", code, width],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / width)},
        )
        for width in ("64", "128")
    ]
    assert outputs[0] == outputs[1]


def test_fits_that_overlap_in_threads_give_blas_its_threads_back():
    def hold(holding, ends):
        with parallel.one_blas_thread():
            holding.set()
            ends.wait()

    with threadpool_limits(2):
        events = [(threading.Event(), threading.Event()) for _ in range(2)]
        threads = [threading.Thread(target=hold, args=pair) for pair in events]
        with parallel.one_blas_thread():
            for thread, (holding, _) in zip(threads, events, strict=True):
                thread.start(), holding.wait()
            assert blas_threads() == {1}
        for thread, (_, ends) in zip(threads, events, strict=True):
            ends.set(), thread.join()
        assert blas_threads() == {2}


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
