"""The command line, as a user meets it."""

import json
import os
import pty
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio
from conftest import ROOT, name_classes, write_envi, write_tiff
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hyperpursuit as hp
from hyperpursuit.cli.main import main
from hyperpursuit.core import labels as training
from hyperpursuit.core import scene as image
from hyperpursuit.io.model_file import load_model
from hyperpursuit.io.sidecar import read_names
from hyperpursuit.splits import ClassPlan, field_split

NUMBERS = {2: 2, 3: 7, 6: 300, 11: 11}
BASE = ["classify", "scene.tif", "--train", "train.tif", "--out", "map.tif"]
PROGRAM = [sys.executable, "-m", "hyperpursuit"]
METHODS = [["--method", "auto"], ["--method", "da", "--echo", "--threshold"], ["--method", "nwfe"]]


@pytest.fixture
def files(scene, tmp_path, monkeypatch):
    """A folder with part of Indian Pines in 25 bands, training patches, and all its labels."""
    monkeypatch.chdir(tmp_path)
    cube = scene.cube[:101, :75, 4::8].astype(np.int16)
    truth = sum((scene.labels[:101, :75] == old) * new for old, new in NUMBERS.items())
    plans = [ClassPlan(label, 48, None) for label in NUMBERS.values()]
    chosen, train = field_split(truth, plans, np.random.default_rng(1)).train, 0 * truth
    train.flat[chosen] = truth.flat[chosen]
    write_tiff("scene.tif", cube)
    write_tiff("train.tif", train.astype(np.uint16))
    write_tiff("test.tif", truth.astype(np.float32))
    return cube, train, truth


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status, (out, err) = main([*arguments, "--json"]), capsys.readouterr()
        assert (status, err) == (0, "")
        return json.loads(out)

    return run


@pytest.fixture
def refusal(capsys):
    def refusal(*arguments):
        before = contents()
        status, (out, err) = main(arguments), capsys.readouterr()
        assert (status, out, contents()) == (2, "", before)
        assert 1 <= len(err.splitlines()) <= 2
        return err

    return refusal


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def band(path="map.tif"):
    with rasterio.open(path) as file:
        return file.read(1)


@pytest.mark.parametrize(
    ("options", "stages"),
    [
        (["ml"], []),
        (["da"], [hp.DiscriminantFeatures()]),
        (["db", "--features", "4"], [hp.DecisionBoundaryFeatures(4)]),
        (["nwfe"], [hp.NonparametricWeightedFeatures()]),
        (["pp", "--features", "5"], [hp.ProjectionPursuit(5)]),
        (["ppda"], [hp.ProjectionPursuit(22), hp.DiscriminantFeatures()]),
        (["ppdb"], [hp.ProjectionPursuit(22), hp.DecisionBoundaryFeatures()]),
    ],
)
def test_each_chain_is_the_librarys(options, stages, files, run):
    cube, train, _ = files
    model = make_pipeline(StandardScaler(), *stages, hp.GaussianClassifier(0.02, reject_label=0))
    model.fit(cube[train > 0], train[train > 0])
    run(*BASE, "--no-estimate", "--threshold", "--method", *options)
    assert_array_equal(band().ravel(), model.predict(cube.reshape(-1, 25)))
    run(*BASE, "--no-estimate", "--threshold", "--echo", "--method", *options)
    assert_array_equal(band(), hp.Echo(model).predict(cube))


def test_auto_is_the_default_and_the_librarys(files, run):
    model = hp.AutoClassifier()
    summary = run(*BASE, "--no-estimate", "--save-model", "m", "--confidence", "sure.tif")
    assert_array_equal(band(), model.fit_predict(*files[:2]))
    assert summary["method"] == {"name": "auto", **model.picked_}
    run("apply", "m", "scene.tif", "--out", "map.tif", "--confidence", "sure.tif")
    assert_array_equal(band(), model.predict(files[0]))
    top = model.predict_proba(files[0]).max(axis=2)
    assert_allclose(band("sure.tif"), load_model("m").calibration(top), atol=0.002)


def test_the_scores_are_scikit_learns_and_the_map_has_the_scenes_grid(files, run):
    cube, train, truth = files
    cube[40:44, :, 3] = -1
    write_tiff("scene.tif", cube, nodata=-1)
    summary = run(*BASE, "--test", "test.tif", "--method", "da", "--threshold")
    found, scored, known = band(), summary["accuracy"], cube[..., 3] != -1
    used = (truth > 0) & (train == 0) & known
    pair, classes = (truth[used], found[used]), sorted(NUMBERS.values())
    assert scored["overall"] == pytest.approx(metrics.accuracy_score(*pair))
    assert scored["kappa"] == pytest.approx(metrics.cohen_kappa_score(*pair))
    for key, score in [("producers", metrics.recall_score), ("users", metrics.precision_score)]:
        assert_allclose(
            [c[key] for c in scored["classes"]], score(*pair, labels=classes, average=None)
        )
    assert scored["overall_accepted"] == pytest.approx(np.mean(np.equal(*pair)[pair[1] > 0]))
    assert scored["average"] == pytest.approx(
        metrics.recall_score(*pair, labels=classes, average="macro")
    )
    assert scored["rejected"] == np.sum(pair[1] == 0) > 0
    assert (scored["also_training"], scored["nodata"]) == (
        192,
        np.sum(truth[~known] > train[~known]),
    )
    assert summary["map"] == {
        "classified": np.sum(found > 0), "nodata": 300, "rejected": np.sum(found[known] == 0),
    }  # fmt: skip
    with rasterio.open("map.tif") as map_, rasterio.open("scene.tif") as source:
        assert (map_.crs, map_.transform, map_.nodata) == (source.crs, source.transform, 0)
        assert map_.compression.name == "deflate"
        assert len({map_.colormap(1)[number] for number in classes}) == 4


def test_names_stay_text_in_the_sidecar_and_the_report(files, run):
    name = "<script>$x$ & *y*"
    name_classes("train.tif", {2: name, 300: "Grass"})
    run(*BASE, "--method", "da", "--report", "page.html")
    names, page = read_names(Path("map.tif")), Path("page.html").read_text()
    assert (names[2], names[7], names[300]) == (name, "Class 7", "Grass")
    assert "&lt;script&gt;$x$ &amp; *y*" in page
    assert "<script" not in page
    assert (page.count("<img"), page.count("<table")) == (5, 3)
    if shutil.which("gdalinfo"):
        assert "300: Grass" in subprocess.check_output(["gdalinfo", "map.tif"], text=True)


@pytest.mark.parametrize("method", METHODS)
def test_blocks_units_and_dead_bands_do_not_change_the_map(method, files, run, monkeypatch):
    options = *BASE[2:], "--no-estimate", *method
    run("classify", "scene.tif", *options)
    expected = band()
    monkeypatch.setattr(image, "_READ_VALUES", 1000)
    run("classify", "scene.tif", *options, "--block-rows", "27")
    assert_array_equal(band(), expected)
    write_tiff("reflectance.tif", files[0] / 10_000)
    run("classify", "reflectance.tif", *options)
    assert_array_equal(band(), expected)
    noise = np.random.default_rng(0).integers(-9, 9000, (101, 75, 3))
    cube = np.dstack([noise[..., :2], files[0], 0 * noise[..., :1] + [5, -9], noise[..., 2:]])
    flags = ", ".join("0" + "1" * 29)
    write_envi(Path("dead.img"), cube, extra=f"bbl = {{{flags}}}\ndata ignore value = -9")
    summary = run("classify", "dead.hdr", *options, "--drop-bands", "2, 30-30")
    assert_array_equal(band(), expected)
    assert summary["dropped_bands"] == {
        "flagged bad": [1], "asked for": [2, 30], "constant": [28], "nodata": [29],
    }  # fmt: skip


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_saved_chain_gives_the_same_map_and_nan_does_not_spread(method, files, run):
    cube = files[0].astype(np.float32)
    cube[::9, ::7, 5] = np.nan
    write_tiff("scene.tif", cube)
    summary = run(*BASE, "--no-estimate", "--save-model", "model", *method)
    run("apply", "model", "scene.tif", "--out", "again.tif")
    assert_array_equal(band("again.tif"), band())
    assert summary["map"]["nodata"] == np.isnan(cube).sum()
    assert summary["training"]["nodata"] == np.count_nonzero(files[1][::9, ::7])


def test_the_estimate_is_marked_and_is_no_resubstitution(files, run, capsys):
    noise = np.random.default_rng(0).normal(size=files[0].shape)
    write_tiff("scene.tif", noise)
    scored = run(*BASE, "--method", "ml")["accuracy"]
    assert scored["kind"] == "cross-validation"
    assert scored["overall"] < 0.45 < 0.9 < np.mean((band() == files[1])[files[1] > 0])
    assert main([*BASE, "--method", "da"]) == 0
    assert "ESTIMATE by spatially blocked cross-validation" in capsys.readouterr().out


def test_one_patch_a_class_gives_a_map_and_says_why_there_is_no_estimate(files, run):
    labels = np.zeros((101, 75), np.uint8)
    labels[5:9, 5:9], labels[50:54, 50:54] = 1, 2
    write_tiff("train.tif", labels)
    assert "too few separate places" in run(*BASE)["no_estimate"]
    assert set(np.unique(band())) - {0} == {1, 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "scene.tif"], "is one of the inputs"),
        (["--save-model", "./train.tif"], "is one of the inputs"),
        (["--report", "map.tif"], "Two outputs"),
        (["--out", "nowhere/map.tif"], "Cannot write in the folder"),
        (["--out", "map.png"], "End its name in .tif"),
        (["--train", "absent.tif"], "does not exist"),
        (["--test", "train.tif"], "Every test pixel is also a training pixel"),
        (["--drop-bands", "20-26"], "names band 26"),
        (["--drop-bands", "1-25"], "No band is left"),
        (["--echo"], "Name a chain"),
        (["--method", "da", "--features", "9"], "finds 3 feature(s)"),
        (["--method", "da", "--threshold", "2"], "2% is 0.02"),
        (["--train", "one.tif"], "only class 7"),
        (["--train", "few.tif", "--method", "db"], "Class 300 is too small"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(options, message, files, refusal):
    train = files[1].astype(np.uint16)
    write_tiff("one.tif", train * (train == 7))
    train.flat[np.flatnonzero(train == 300)[5:]] = 0
    write_tiff("few.tif", train)
    Path("map.tif").write_text("an earlier map")
    base = BASE[:2] + BASE[4:] if "--train" in options else BASE
    assert message in refusal(*base, *options)


def test_a_surplus_of_labels_is_thinned_and_counted(files, run, monkeypatch):
    monkeypatch.setattr(training, "_MOST_VALUES", 40_000)
    summary = run(*BASE[:3], "test.tif", *BASE[4:], "--no-estimate")
    assert [entry["training_pixels"] for entry in summary["classes"]] == [100] * 4
    assert summary["training"]["surplus"] == np.count_nonzero(files[2]) - 400


def test_looc_is_a_way_out_for_a_small_class(files, run):
    train = files[1].astype(np.uint16)
    train.flat[np.flatnonzero(train == 300)[5:]] = 0
    write_tiff("train.tif", train)
    assert run(*BASE, "--method", "db", "--covariance", "looc")["classes"][-1]["map_pixels"] > 0


def test_apply_refuses_a_scene_of_another_kind(files, run, refusal):
    def write(cube, first=400, extra=""):
        centres = ", ".join(str(first + 10 * n) for n in range(cube.shape[2]))
        write_envi(Path("a.img"), cube, extra=f"wavelength = {{{centres}}}\n{extra}")

    cube, apply = files[0], ["apply", "model", "a.hdr", "--out", "other.tif"]
    write(cube)
    run("classify", "a.hdr", *BASE[2:], "--method", "da", "--save-model", "model")
    for arguments, message in [
        ((cube[..., :24],), "has 24 bands"),
        ((cube, 402), "nearest wavelength is 402 nm"),
        ((cube // 100,), "another scale"),
        ((cube * (np.arange(25) != 4),), "--drop-bands 5"),
        ((cube, 400, f"bbl = {{{'0, 0' + ', 1' * 23}}}"), "--drop-bands 1-2"),
    ]:
        write(*arguments)
        assert message in refusal(*apply)
    write(cube // 2)
    assert run(*apply)["map"]["classified"] == 101 * 75


def test_a_damaged_model_is_refused(files, run, refusal):
    run(*BASE, "--no-estimate", "--save-model", "model.npz")
    whole, arrays = Path("model.npz").read_bytes(), dict(np.load("model.npz"))
    apply = "apply", "model.npz", "scene.tif", "--out", "other.tif"
    flipped = whole[:9000] + bytes([whole[9000] ^ 1]) + whole[9001:]
    for content in (whole[:100], whole[:-30], flipped, b"\x80\x04pickle"):
        Path("model.npz").write_bytes(content)
        assert "is damaged" in refusal(*apply)
    for name, value in [
        ("bands", arrays["bands"] + 1),
        ("ellipsoids0_0_means", arrays["ellipsoids0_0_means"][1:]),
        ("bad_values_limits", arrays["bad_values_limits"][:, 1:]),
        ("kernel1_weights", arrays["kernel1_weights"][1:]),
    ]:
        np.savez("model.npz", **arrays | {name: value})
        assert "is damaged" in refusal(*apply)
    newer = arrays["header"].item().replace('"version": 2', '"version": 3')
    np.savez("model.npz", **arrays | {"header": newer})
    assert "model format 3" in refusal(*apply)


@pytest.mark.parametrize("name", ["auto", "echo"])
def test_models_of_format_1_keep_opening(name, files, run):
    stored = ROOT / "tests/stored"
    cube = hp.load_indian_pines(repaired=False).cube  # As when these models were made.
    write_tiff("scene.tif", cube[:101, :75, 4::8].astype(np.int16))
    run("apply", str(stored / f"{name}-1.npz"), "scene.tif", "--out", "map.tif")
    assert_array_equal(band(), np.load(stored / "maps-1.npz")[name])
    assert load_model(stored / f"{name}-1.npz").legend.numbers == [2, 7, 11, 300]


def test_models_of_format_2_keep_opening(files, run):
    stored = ROOT / "tests/stored"
    run("apply", str(stored / "auto-2.npz"), "scene.tif", "--out", "map.tif")
    # Sums in float32 round differently from one processor to another.
    assert np.mean(band() == np.load(stored / "maps-2.npz")["auto"]) > 0.999


def test_info(files, run):
    found = run("info", "scene.tif")
    assert [found[key] for key in ("rows", "columns", "bands", "type", "crs")] == [
        101,
        75,
        25,
        "int16",
        "EPSG:32633",
    ]
    assert found["transform"] == [30, 0, 365_000, 0, -30, 5_810_000]


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "classify", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--drop-bands" in result.stdout
    assert "numpy" not in result.stderr


def test_a_write_that_fails_leaves_the_earlier_outputs(files, run):
    options = [*BASE, "--method", "da", "--save-model", "model"]
    run(*options, "--features", "1")
    before = contents()
    result = subprocess.run(
        [*PROGRAM, *options, "--report", "page.html"], capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)),
    )  # fmt: skip
    assert (result.returncode, contents()) == (2, before)
    assert "Error: Cannot write" in result.stderr


def test_a_run_killed_as_it_writes_leaves_the_earlier_outputs(files, run):
    run(*BASE, "--method", "ml")
    before = contents()
    code = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); import hyperpursuit.__main__"
    assert subprocess.run([sys.executable, "-c", code, *BASE, "--method", "da"]).returncode == -9
    assert {name: contents()[name] for name in before} == before


def test_a_terminal_gets_a_progress_bar(files):
    ours, theirs = pty.openpty()
    code = (
        "import time, termios; termios.tcsetwinsize(2, (24, 80))\n"
        "from hyperpursuit.core import mapping; from hyperpursuit.cli.main import main\n"
        "work = mapping._map_window\n"
        "mapping._map_window = lambda *given: time.sleep(0.2) or work(*given)\n"
        f"main({[*BASE, '--method=da', '--no-estimate', '--block-rows=30']})"
    )
    subprocess.run([sys.executable, "-c", code], stderr=theirs, check=True)
    assert b"Mapping" in os.read(ours, 1000)
    assert (
        subprocess.run(
            [sys.executable, "-c", "import time\n" + code.partition("\n")[2]], capture_output=True
        ).stderr
        == b""
    )
