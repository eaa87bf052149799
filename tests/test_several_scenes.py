"""One model for several scenes: through `classify`, and through the workflow's target `maps`."""

import json
import re
import subprocess
import sys
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import yaml
from conftest import ROOT, needs_samples, write_tiff
from numpy.testing import assert_array_equal
from rasterio.transform import Affine

import hyperpursuit as hp
from hyperpursuit.cli.main import main
from hyperpursuit.io.mosaic import mosaic

NAMES = np.array(["", "=corn", "grass", "water"])
GRID = Affine(30, 0, 365_000, 0, -30, 5_810_000)


@pytest.fixture
def truth(tmp_path, monkeypatch):
    """Three tiles in a row. Only the first has water labels, and the last, darker, has none."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    truth = (1 + np.add.outer(np.arange(4), np.arange(12)) % 3).repeat(8, 0).repeat(8, 1)
    cube = rng.uniform(1000, 3000, (4, 24))[truth] + rng.normal(0, 30, (32, 96, 24))
    Path("in").mkdir()
    for place, name in enumerate(["a", "b c", "d"]):
        tile = cube[:, 32 * place : 32 * place + 32] * (0.8 if name == "d" else 1)
        write_tiff(
            f"in/{name}.tif", tile.astype("i2"), transform=GRID @ Affine.translation(32 * place, 0)
        )
    rows, columns = np.mgrid[2:32:4, 2:64:4].reshape(2, -1)
    kept = (truth[rows, columns] != 3) | (columns < 32)
    write_points("train.gpkg", truth, rows[kept], columns[kept])
    write_points("test.gpkg", truth, *np.mgrid[2:32:5, 2:96:5].reshape(2, -1))
    return truth


def write_points(path, truth, rows, columns):
    shapes = geopandas.points_from_xy(*(GRID @ (columns + 0.5, rows + 0.5)), crs=32633)
    geopandas.GeoDataFrame({"class": NAMES[truth[rows, columns]]}, geometry=shapes).to_file(path)


def band(path):
    with rasterio.open(path) as file:
        return file.read(1)


def test_classify_writes_a_map_for_each_scene(truth, capsys):
    scenes = ["in/a.tif", "in/b c.tif", "in/d.tif"]
    line = ["classify", *scenes, "--train", "train.gpkg", "--out", "maps", "--test", "test.gpkg"]
    assert main([*line, "--confidence", "maps", "--save-model", "model.npz", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert_array_equal(np.hstack([band(f"maps/{Path(path).name}") for path in scenes]), truth)
    assert band("maps/d_confidence.tif").shape == (32, 32)
    scored = summary["accuracy"]
    assert (scored["overall"], scored["pixels"] + scored["also_training"]) == (1, 6 * 19)
    assert [entry["map_pixels"] for entry in summary["classes"]] == [1024] * 3
    assert summary["scenes"][2]["corrected"]["gain"] == pytest.approx([0.8, 0.8], abs=0.02)
    assert main(["classify", "in/*.tif", *line[4:-2]]) == 0  # As a shell on Windows passes it.
    assert capsys.readouterr().out.count("Scene ") == 3


def test_scenes_that_overlap_do_not_flatter_the_estimate(truth):
    rng = np.random.default_rng(0)
    cube, classes = rng.normal(size=(120, 225, 4)), rng.integers(1, 4, (120, 225))
    write_points("sparse.gpkg", classes, *np.mgrid[5:120:15, 5:225:15].reshape(2, -1))
    scenes = [
        write_tiff(
            f"{left}.tif", cube[:, left:][:, :120], transform=GRID @ Affine.translation(left, 0)
        )
        for left in (0, 105)
    ]
    summary = hp.classify(scenes, "sparse.gpkg", method="da").summary
    assert (summary["training"]["pixels"], summary["accuracy"]["pixels"]) == (128, 120)


@pytest.mark.parametrize(
    ("scenes", "options", "message"),
    [
        (["in/a.tif", "in/d.tif"], {"out": "map.tif"}, "give a folder"),
        (["in/a.tif", "in/d.tif"], {"out": "in"}, "is one of the inputs"),
        (["in/a.tif", "in/a.tif"], {"out": "maps"}, "both named"),
        (["in/a.tif", "tiny.tif"], {}, "another scale"),
        (["in/a.tif", "fewer.tif"], {}, "has 20 bands"),
        (["in/d.tif", "in/d.tif"], {}, "lies in any of the scenes"),
    ],
)
def test_scenes_that_do_not_belong_together_are_refused(scenes, options, message, truth):
    cube = hp.open_scene("in/a.tif").read()
    write_tiff("tiny.tif", cube / 10_000), write_tiff("fewer.tif", cube[..., :20])
    with pytest.raises(hp.InputError, match=message):
        hp.classify(scenes, "train.gpkg", **options)


def test_the_potsdam_tiles_share_one_survey():
    folder = needs_samples() / "enmap_potsdam"
    tiles = sorted(folder.glob("*[0-9].tif"))
    results = hp.classify(tiles, folder / "landcover_potsdam_point.gpkg", class_field="level_1")
    assert [result.map.shape for result in results] == [(32, 32)] * 18
    assert results.summary["training"]["pixels"] == 57
    assert results.accuracy.low > 0.5


def test_a_turned_map_and_one_in_another_crs_land_in_their_places(truth):
    model = hp.classify("in/a.tif", "train.gpkg", "a.tif", estimate=False).model
    cube = hp.open_scene("in/a.tif").read()
    turned = GRID @ Affine.translation(64, 0) @ Affine.rotation(90)
    moved = Affine.translation(0, 10**7) @ GRID @ Affine.translation(64, 0)
    for name, grid in (
        ("b", {"transform": turned}),
        ("c", {"transform": moved, "crs": "EPSG:32733"}),
    ):
        Path(name).mkdir()
        hp.apply(model, write_tiff(f"{name}/scene.tif", cube, **grid), f"{name}/map.tif")
    vrt, warped = mosaic([*map(Path, ["a.tif", "b/map.tif", "c/map.tif"])], model.legend, Path())
    for path, content in {Path("all.vrt"): vrt, **warped}.items():
        path.write_bytes(content)
    own = truth[:, :32]
    assert_array_equal(band("all.vrt")[:32, :96], np.hstack([own, np.rot90(own, -1), own]))


def test_a_campaign_names_a_bad_scene_and_redoes_only_what_changed(truth):
    def run():
        command = [sys.executable, "-m", "snakemake", "maps", "-s", ROOT / "Snakefile", "-c1"]
        done = subprocess.run(
            [*command, "--configfile", "mine.yaml"], capture_output=True, text=True
        )
        text = done.stdout + done.stderr
        return done.returncode, text, re.findall(r"rule (maps_fit|maps_scene):", text)

    Path("mine.yaml").write_text(
        yaml.safe_dump({"maps": {"scenes": "in/*.tif", "train": "train.gpkg"}})
    )
    whole = Path("in/d.tif").read_bytes()
    Path("in/d.tif").write_bytes(whole[:5000])
    status, text, jobs = run()
    assert (status, jobs) == (1, ["maps_fit", *["maps_scene"] * 3])
    assert re.search(r"These scenes failed.*\nin.d\.tif: Cannot read", text)
    assert_array_equal(band("results/maps/mosaic.vrt"), truth[:, :64])
    Path("in/d.tif").write_bytes(whole)
    status, text, jobs = run()
    assert (status, jobs) == (0, ["maps_scene"])
    assert_array_equal(band("results/maps/mosaic.vrt"), truth)
    areas = pd.read_csv("results/maps/areas.csv").groupby("name")["hectares"].sum()
    assert areas.to_dict() == pytest.approx(
        dict.fromkeys(["'=corn", "grass", "water"], 92.16), rel=1e-3
    )
