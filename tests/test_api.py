"""Python has all that the command line has, and every kind of input gives the same map."""

import inspect
import pickle
import tracemalloc
from dataclasses import replace
from pathlib import Path

import dask.array
import geopandas
import h5py
import numpy as np
import pytest
import rasterio
import rioxarray
import xarray
from conftest import write_envi, write_tiff
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.pipeline import make_pipeline

import hyperpursuit as hp
from hyperpursuit.cli.main import main
from hyperpursuit.cli.parser import build_parser
from hyperpursuit.core.presets import METHODS
from hyperpursuit.elliptical import Gamma

NODATA = -9999


@pytest.fixture(scope="module")
def folder(scene, tmp_path_factory):
    """A scene and labels that both declare a nodata value, and the command line's outputs."""
    folder = tmp_path_factory.mktemp("api")
    cube, truth = scene.cube[:60, :48, 4::12].astype(np.int16), scene.labels[:60, :48]
    cube[20:26, 5:30] = NODATA
    sampled = np.random.default_rng(0).uniform(size=truth.shape) < 0.2
    train = np.where(sampled & np.isin(truth, (2, 3, 4)), truth, 255).astype(np.uint8)
    write_tiff(folder / "scene.tif", cube, nodata=NODATA)
    write_tiff(folder / "train.tif", train, nodata=255)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for line in (
            "classify scene.tif --train train.tif --out map.tif --confidence sure.tif "
            "--save-model model.npz",
            "apply model.npz scene.tif --out applied.tif",
        ):
            assert main(line.split()) == 0
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def band(path):
    with rasterio.open(path) as file:
        return file.read(1)


def labelled(path, **options):
    return rioxarray.open_rasterio(path, **options)


def points():
    array = labelled("train.tif", masked=True).squeeze(drop=True)
    table = array.to_series().dropna().astype(int).reset_index(name="class")
    shapes = geopandas.points_from_xy(table.x, table.y)
    return geopandas.GeoDataFrame(table[["class"]], geometry=shapes, crs=array.rio.crs).to_crs(4326)


SCENES = {
    "path": lambda: Path("scene.tif"),
    "opened": lambda: hp.open_scene("scene.tif"),
    "pickled": lambda: pickle.loads(pickle.dumps(hp.open_scene("scene.tif"))),
    "read": lambda: hp.open_scene("scene.tif").read(),
    "NaN": lambda: hp.open_scene("scene.tif").read().astype(float).filled(np.nan),
    "DataArray": lambda: labelled("scene.tif"),
    "turned": lambda: labelled("scene.tif", masked=True).transpose("x", "band", "y"),
    "renamed": lambda: labelled("scene.tif").rename(y="row", x="column", band="nm"),
    "one date": lambda: labelled("scene.tif").expand_dims("time"),
    "Dataset": lambda: labelled("scene.tif").to_dataset(name="radiance"),
    "band variables": lambda: labelled("scene.tif", band_as_variable=True),
    "chunked": lambda: labelled("scene.tif", chunks={"y": 25, "x": 20, "band": 5}),
    "dask": lambda: dask.array.from_array(hp.open_scene("scene.tif").read(), (25, 20, -1)),
}
LABELS = {
    "read": lambda: hp.open_scene("train.tif").read()[..., 0],
    "zeros": lambda: band("train.tif") % 255,
    "lists": lambda: (band("train.tif") % 255).tolist(),
    "Labels": lambda: hp.read_labels("train.tif", "scene.tif"),
    "DataArray": lambda: labelled("train.tif"),
    "turned": lambda: labelled("train.tif", masked=True).squeeze().transpose("x", "y"),
    "GeoDataFrame": points,
}


@pytest.mark.parametrize("kind", SCENES)
def test_every_kind_of_scene_gives_the_command_lines_map(kind):
    scene = SCENES[kind]()
    assert_array_equal(hp.classify(scene, "train.tif", estimate=False).map, band("map.tif"))
    assert_array_equal(hp.apply("model.npz", scene).map, band("applied.tif"))


@pytest.mark.parametrize("kind", LABELS)
def test_every_kind_of_labels_gives_the_command_lines_map(kind):
    labels = LABELS[kind]()
    assert_array_equal(hp.classify("scene.tif", labels, estimate=False).map, band("map.tif"))
    assert_array_equal(hp.AutoClassifier().fit_predict("scene.tif", labels), band("map.tif"))


@pytest.mark.parametrize("kind", ["path", "read", "NaN", "turned", "chunked"])
def test_echo_takes_every_kind_of_scene(kind):
    cube, labels = hp.open_scene("scene.tif").read(), band("train.tif") % 255
    used = (labels > 0) & ~cube.mask[..., 0]
    model = make_pipeline(hp.DiscriminantFeatures(), hp.GaussianClassifier(reject_label=0))
    found = hp.Echo(model.fit(cube.data[used], labels[used])).predict(SCENES[kind]())
    assert_array_equal(found == 0, cube.mask[..., 0])
    result = hp.classify("scene.tif", "train.tif", method="da", echo=True, estimate=False)
    assert_array_equal(found, result.map)
    assert result.confidence is None


def test_no_data_that_was_read_has_no_posteriors():
    auto, cube = hp.AutoClassifier().fit("scene.tif", "train.tif"), SCENES["read"]()
    assert_array_equal(np.isnan(auto.predict_proba(cube)[..., 0]), cube.data[..., 0] == NODATA)
    assert_allclose(np.exp(auto.decision_function(cube)), auto.predict_proba(cube), rtol=1e-5)


def test_a_lazy_scene_is_never_read_whole(monkeypatch):
    monkeypatch.setattr("hyperpursuit.core.scene._READ_VALUES", 10_000)
    cube, sizes = np.tile(SCENES["NaN"](), (5, 5, 1)), []
    compute = xarray.Variable.compute
    monkeypatch.setattr(xarray.Variable, "compute", lambda v: sizes.append(v.size) or compute(v))
    lazy = xarray.DataArray(cube, dims=("y", "x", "band")).chunk(y=60, x=80)
    labels = np.pad(band("train.tif") % 255, [(0, 240), (0, 192)])
    assert_array_equal(hp.classify(lazy, labels).map, hp.classify(cube, labels).map)
    assert 0 < max(sizes) < cube.size / 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a: a.rename(band="a", y="b", x="c")[:, 1:], "Give `band_axis`"),
        (lambda a: xarray.concat([a, a], "time"), "Select or rename"),
        (lambda a: a.isel(x=slice(None, None, -1)), "another grid"),
        (lambda a: xarray.Dataset({"one": a, "two": a}), "one, two. Pick one with `variable`"),
        (lambda a: a.values[0], "rows, columns, bands"),
        (lambda a: None, "rows, columns, bands"),
    ],
)
def test_a_scene_that_is_ambiguous_is_refused(change, message):
    with pytest.raises(hp.InputError, match=message):
        hp.classify(change(labelled("scene.tif")), "train.tif")


def test_the_result_saves_plots_and_converts_itself(tmp_path):
    window = labelled("scene.tif")[:, 3:, 5:]
    result = hp.classify(window, labelled("train.tif")[:, 3:, 5:], estimate=False)
    result.save(tmp_path / "a.tif", confidence=tmp_path / "b.tif")
    assert_array_equal(band(tmp_path / "a.tif"), result.map)
    assert_array_equal(band(tmp_path / "b.tif"), result.confidence)
    for array in (result.to_xarray(), result.to_xarray("confidence"), labelled(tmp_path / "a.tif")):
        assert (array.rio.crs, array.rio.transform()) == (window.rio.crs, window.rio.transform())
        assert_allclose(array.x, window.x)
    assert result.plot()._repr_png_().startswith(b"\x89PNG")
    assert "data:image/png" in result._repr_html_()
    whole = hp.classify("scene.tif", "train.tif")
    assert_array_equal(whole.confidence, band("sure.tif"))
    assert f"{whole.accuracy.overall:.1%}" in str(whole)
    with pytest.raises(hp.InputError, match="input"):
        whole.save("train.tif")


def test_python_and_the_command_line_share_models_and_their_checks(tmp_path):
    auto, path = hp.AutoClassifier().fit("scene.tif", "train.tif"), tmp_path / "model"
    hp.save_model(auto, path)
    assert main(["apply", str(path), "scene.tif", "--out", str(tmp_path / "a.tif")]) == 0
    assert_array_equal(band(tmp_path / "a.tif"), band("applied.tif"))
    model = hp.load_model("model.npz")
    for predict in (auto.predict, lambda scene: hp.apply(model, scene)):
        with pytest.raises(hp.InputError, match="scale"):
            predict(SCENES["NaN"]() / 10_000)
    chain = hp.classify("scene.tif", "train.tif", method="da", estimate=False).model
    with pytest.raises(hp.InputError, match="cannot hold the form"):
        hp.save_model(replace(chain, mixture=(replace(chain.mixture[0], form=Gamma(1)),)), path)


@pytest.mark.parametrize("kind", ["envi", "npy", "mat"])
def test_opened_scenes_pickle_without_their_pixels(kind, tmp_path):
    cube, path = np.asarray(SCENES["read"]())[30:], tmp_path / f"a.{kind}"
    if kind == "envi":
        write_envi(path, cube)
    elif kind == "npy":
        np.save(path, cube)
    else:
        with h5py.File(path, "w") as file:
            file["cube"] = cube.T
    stored = pickle.dumps(hp.open_scene(path))
    assert len(stored) < cube.nbytes / 10
    assert_array_equal(pickle.loads(stored).read(), cube)


def test_every_option_is_a_parameter_of_the_function_of_that_name():
    for name, parser in build_parser()[1].items():
        function = getattr(hp, name)
        parameters = inspect.signature(getattr(function, name, function)).parameters
        options = {action.dest for action in parser._actions} - {"help", "json"}
        assert options == parameters.keys() - {"progress"}


def test_errors_are_worded_for_python_and_the_command_line_adds_its_flags(capsys):
    with pytest.raises(hp.InputError, match=r'`echo`.*`method="ppda"`'):
        hp.classify("scene.tif", "train.tif", echo=True)
    line = "classify scene.tif --train train.tif --out x.tif --method da --echo --no-spatial"
    assert main(line.split()) == 2
    assert "--echo uses neighbours, and --no-spatial forbids" in capsys.readouterr().err
    with pytest.raises(hp.InputError, match="True or False"):
        hp.AutoClassifier(spatial="no").fit("absent.tif", "train.tif")


def test_a_bug_is_not_blamed_on_the_user(monkeypatch):
    monkeypatch.setattr("hyperpursuit.methods.fit_chain", lambda *_: np.ones(2) + np.ones(3))
    with pytest.raises(ValueError, match="broadcast"):
        main(["classify", "scene.tif", "--train", "train.tif", "--out", "x.tif", "--method", "da"])


@pytest.mark.parametrize("method", METHODS)
def test_a_gain_on_some_bands_changes_no_methods_map(method):
    cube = SCENES["NaN"]()
    gains = np.where(np.arange(17) < 6, 0.37, 1)
    maps = [
        hp.classify(c, "train.tif", method=method, estimate=False).map for c in (cube, cube * gains)
    ]
    assert np.mean(maps[0] != maps[1]) < 0.001


def test_held_out_labels_do_not_leak_into_the_estimate():
    """Every field has its own spectrum, so that only its own label could tell its class."""
    rng = np.random.default_rng(0)
    fields = rng.normal(size=(12, 12, 6)).repeat(8, 0).repeat(8, 1)
    labels = np.zeros((96, 96), int)
    classes = rng.integers(1, 4, (12, 12))
    for row, column in np.ndindex(2, 2):
        labels[3 + row :: 8, 3 + column :: 8] = classes
    result = hp.classify(fields + rng.normal(0, 0.05, fields.shape), labels)
    assert np.mean(result.map[labels > 0] == labels[labels > 0]) > 0.7
    assert result.accuracy.overall < 0.5


def test_echos_estimate_scores_its_decisions():
    truth = np.tile([[1, 2, 3], [3, 1, 2]], (3, 2)).repeat(10, 0).repeat(10, 1)
    cube = 9 * np.eye(4)[truth] + np.random.default_rng(0).normal(size=(60, 60, 4))
    labels = np.zeros_like(truth)
    labels[3::5, 3::5] = truth[3::5, 3::5]
    accuracy = hp.classify(cube, labels, method="ml", echo=True).accuracy
    assert min(accuracy.overall, accuracy.average) > 0.97


@pytest.mark.parametrize("options", [{}, {"method": "da"}, {"method": "da", "echo": True}])
def test_peak_memory_does_not_grow_with_the_scene(options, monkeypatch):
    monkeypatch.setattr("hyperpursuit.core.mapping._THREAD_MEMORY", 2**22)
    monkeypatch.setattr("hyperpursuit.core.scene._READ_VALUES", 2**17)
    cube, peaks = np.asarray(SCENES["read"]())[30:], []
    model = hp.classify(cube, band("train.tif")[30:] % 255, estimate=False, **options).model
    for repeats in (15, 60):
        large = np.tile(cube, (repeats, 10, 1))
        tracemalloc.start()
        hp.apply(model, large)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    # The preview takes 2 bytes a pixel, up to its limit. Features would take over 60.
    assert (peaks[1] - peaks[0]) / (45 * 10 * 30 * 48) < 6
