"""`apply` corrects another date to the model's, leaves the same light alone, and refuses junk."""

import numpy as np
import pytest
from conftest import ROOT, needs_samples, write_tiff
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import CubicSpline

import hyperpursuit as hp
from hyperpursuit.cli.main import main

BANDS = np.arange(100)
T = BANDS / 99
CHANGES = {
    "dark": lambda x: 0.7 * x,
    "bright, tilted and hazy": lambda x: x * (1.2 + 0.2 * T) + 300 * np.exp(-5 * T),
    "shifted": lambda x: 0.7 * x + 0.3 * x[..., np.minimum(BANDS + 1, 99)],
    "resampled by a spline": lambda x: CubicSpline(BANDS, x, axis=2)(np.maximum(BANDS - 0.2, 0)),
    "two detectors": lambda x: x * np.where(T < 0.3, 1.15, 0.9),
    "gamma": lambda x: 2500 * (x / 3000) ** 1.08,
}


@pytest.fixture(scope="module")
def trained(scene):
    """A model of the whole scene, and a crop with another mix of classes, with its accuracy."""
    cube = scene.cube[..., :100].astype(float)
    truth = scene.labels * np.isin(scene.labels, (2, 3, 5, 6, 10, 11, 14))
    sampled = np.random.default_rng(0).uniform(size=truth.shape) < 0.04
    model = hp.classify(cube, truth * sampled, method="da", estimate=False).model
    crop, test = cube[75:], truth[75:]
    return model, cube, crop, test, hp.apply(model, crop, test=test, adapt=False).accuracy.overall


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_costs_little_once_corrected(change, trained):
    model, _, crop, test, accuracy = trained
    changed = CHANGES[change](crop)
    assert hp.apply(model, changed, test=test, adapt=False).accuracy.overall < accuracy - 0.1
    assert hp.apply(model, changed, test=test).accuracy.overall > accuracy - 0.02


def test_the_correction_is_reported_and_no_data_stays_out(trained, tmp_path, capsys):
    model, _, crop, _, _ = trained
    changed = np.round(0.8 * CHANGES["shifted"](crop)).astype(np.int16)
    changed[10:20, 30:60, 50] = -1
    result = hp.apply(model, path := write_tiff(tmp_path / "a.tif", changed, nodata=-1))
    assert_allclose(result.summary["corrected"]["gain"], 0.8, atol=0.02)
    assert result.summary["corrected"]["shift"] == pytest.approx(0.3, abs=0.02)
    assert_array_equal(result.map == 0, changed[..., 50] == -1)
    hp.save_model(model, stored := tmp_path / "model.npz")
    assert main(["apply", str(stored), str(path), "--out", str(tmp_path / "map.tif")]) == 0
    assert "a wavelength shift of +0.30 bands" in capsys.readouterr().out
    assert_array_equal(hp.open_scene(tmp_path / "map.tif").read()[..., 0].data, result.map)


@pytest.mark.parametrize("part", [np.s_[:], np.s_[75:], np.s_[:40, 100:], np.s_[20:22, 20:23]])
def test_the_same_light_is_left_alone(part, trained):
    assert hp.apply(trained[0], trained[1][part]).summary["corrected"] is None


@pytest.mark.parametrize("order", [BANDS[::-1], np.random.default_rng(0).permutation(100)])
def test_a_scene_that_no_correction_fits_is_refused(order, trained):
    with pytest.raises(hp.InputError, match="do not resemble"):
        hp.apply(trained[0], trained[2][..., order])
    assert hp.apply(trained[0], trained[2][..., order], adapt=False).map.shape == (70, 145)


def test_other_units_are_found_in_a_scene_that_is_nearly_all_nodata(trained):
    cube = np.full((1500, 300, 100), np.nan, np.float32)
    cube[300:330, 100:245] = trained[2][:30] / 10_000
    with pytest.raises(hp.InputError, match="another scale"):
        hp.apply(trained[0], cube)


@pytest.mark.parametrize("name", ["auto", "echo"])
def test_a_model_of_format_1_refuses_a_darker_scene(name):
    cube = hp.load_indian_pines(repaired=False).cube[:101, :75, 4::8]
    model = ROOT / f"tests/stored/{name}-1.npz"
    assert hp.apply(model, cube[50:]).map.shape == (51, 75)
    with pytest.raises(hp.InputError, match="Refit the model"):
        hp.apply(model, 0.85 * cube)


def test_a_real_second_date_is_corrected_and_a_clouded_one_refused():
    folder = needs_samples() / "slovenia"
    dates, truth = np.load(folder / "REFERENCE_SCENES.npy"), np.load(folder / "LULC.npy")[..., 0]
    truth = truth * np.isin(truth, (2, 3, 4, 8))
    sampled = np.random.default_rng(0).uniform(size=truth.shape) < 0.05
    model = hp.classify(dates[4], truth * sampled, estimate=False).model
    result = hp.apply(model, dates[2], test=truth)
    assert result.summary["corrected"] and result.accuracy.overall > 0.85
    with pytest.raises(hp.InputError, match="do not resemble"):
        hp.apply(model, dates[0])
