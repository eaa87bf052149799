import csv
import json
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import rasterio
from conftest import write_tiff
from numpy.testing import assert_allclose, assert_array_equal
from rasterio.transform import Affine
from scipy.integrate import quad

import hyperpursuit as hp
from hyperpursuit.assessment.stratified import allocate
from hyperpursuit.cli.main import main
from hyperpursuit.io.swath import Swath
from hyperpursuit.studies.area_coverage import coverage


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stripes(*widths, rows=50):
    return np.tile(np.repeat(np.arange(len(widths), dtype=np.uint8) + 1, widths), (rows, 1))


def visit(path, class_at):
    """Fill in a file of points, as the tool that suits it would."""
    if path.endswith(".csv"):
        with Path(path).open(newline="") as file:
            points = list(csv.DictReader(file))
        with Path(path).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(points[0]))
            writer.writeheader()
            writer.writerows(
                p | {"class": class_at(int(p["row"]), int(p["column"]))} for p in points
            )
        return
    meta, _, shapes, columns = pyogrio.raw.read(path, layer=0)
    fields = {n.removeprefix("ogr_"): c for n, c in zip(meta["fields"], columns, strict=True)}
    classes = [str(class_at(*at)) for at in zip(fields["row"], fields["column"], strict=True)]
    if path.endswith(".gpx"):
        text = Path(path).read_text("utf-8")
        for name in classes:
            text = text.replace("<ogr:class></", f"<ogr:class>{name}</", 1)
        Path(path).write_text(text, "utf-8")
    else:
        fields["class"] = np.array(classes, object)
        pyogrio.raw.write(
            path, shapes, list(fields.values()), list(fields), layer="points",
            crs=meta["crs"], geometry_type="Point",
        )  # fmt: skip


def test_olofssons_worked_example(capsys):
    plane = stripes(200, 150, 3200, 6450, rows=1000)
    counts = [(66, 0, 5, 4), (0, 55, 8, 12), (1, 0, 153, 11), (2, 1, 9, 313)]
    with Path("points.csv").open("w") as file:
        file.write("row,column,class\n")
        for column, found in zip([0, 200, 350, 3550], counts, strict=True):
            for row, number in enumerate(np.repeat([1, 2, 3, 4], found)):
                file.write(f"{row},{column},{number}\n")
    write_tiff("map.tif", plane)
    assert main(["assess", "map.tif", "--reference", "points.csv", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    areas = np.array([[c["hectares"], c["low"], c["high"]] for c in summary["classes"]])
    assert_allclose(areas[:, 0], [21_158, 11_686, 285_770, 581_386], atol=0.5)
    margins = np.array([6158, 3756, 15_510, 16_282])
    assert_allclose(areas[:, 1:] - areas[:, :1], np.outer(margins, [-1, 1]), atol=0.5)
    overall = 0.02 * 66 / 75 + 0.015 * 55 / 75 + 0.32 * 153 / 165 + 0.645 * 313 / 325
    assert_allclose(list(summary["accuracy"].values()), overall + np.r_[0, -0.0185, 0.0185], 1e-3)
    first = summary["classes"][0]
    assert first["users"] == pytest.approx(66 / 75)
    assert first["users_high"] - 66 / 75 == pytest.approx(1.96 * (66 * 9 / 75**2 / 74) ** 0.5)
    assert first["producers"] == pytest.approx(18_000 * 66 / 75 / first["hectares"])
    assert first["producers_high"] - first["producers"] == pytest.approx(0.21, abs=0.005)
    assert_array_equal(np.array(summary["confusion"])[:, :4].T, counts)


def test_the_intervals_hold_the_truth_of_real_maps_in_every_class():
    table = coverage([300], 300)
    assert table["low"].min() >= 0.9
    assert table.loc[table["quantity"] == "overall", "share"].max() < 0.99  # Not merely wide.


def test_points_are_shared_by_size_above_a_minimum():
    assert allocate(np.array([90_000, 9000, 900, 7]), 400).tolist() == [293, 50, 50, 7]
    rng = np.random.default_rng(0)
    for _ in range(500):
        pixels = (10 ** rng.uniform(0, 4, rng.integers(1, 12))).astype(int)
        count = rng.integers(np.minimum(pixels, 2).sum(), pixels.sum() + 1)
        shares = allocate(pixels, count)
        assert shares.sum() == count
        assert np.all((np.minimum(pixels, 2) <= shares) & (shares <= pixels))


def test_every_pixel_of_a_class_is_as_likely_and_the_seed_decides(monkeypatch):
    plane = stripes(3, 1, rows=6)

    def drawn(seed):
        return [(p["row"], p["column"]) for p in hp.sample(plane, 8, seed=seed).points]

    hits, first = np.zeros(plane.shape), drawn(0)
    monkeypatch.setattr("hyperpursuit.core.scene._READ_VALUES", 8)
    assert drawn(0) == first != sorted(first)
    for seed in range(300):
        hits[tuple(np.transpose(drawn(seed)))] += 1
    assert hits.sum() == 8 * 300
    assert_allclose(hits, 100, atol=30)


@pytest.mark.parametrize("out", ["points.csv", "points.gpkg", "points.gpx"])
def test_a_filled_sample_serves_as_reference_and_as_training(out, capsys):
    plane = stripes(30, 8, 2)
    write_tiff("map.tif", plane)
    assert main(["sample", "map.tif", "--count", "60", "--out", out, "--json"]) == 0
    points = json.loads(capsys.readouterr().out)["points"]
    with pytest.raises(hp.InputError, match="class"):
        hp.assess("map.tif", out)
    visit(out, lambda row, column: plane[row, column])
    summary = hp.assess("map.tif", out)
    assert summary.points == 60
    assert summary.accuracy.low < summary.accuracy.overall == pytest.approx(1)
    assert_allclose([entry.hectares for entry in summary.classes], [135, 36, 9])
    labels = hp.read_labels(out, "map.tif")
    assert [*zip(labels.rows, labels.columns, strict=True)] == sorted(
        (point["row"], point["column"]) for point in points
    )


def zone(south, north, degrees_wide):
    """Integrate the WGS 84 ellipsoid's area element, in hectares."""
    a, e2 = 6_378_137, 0.00669437999014
    element = lambda p: a**2 * (1 - e2) * np.cos(p) / (1 - e2 * np.sin(p) ** 2) ** 2  # noqa: E731
    return quad(element, *np.radians([south, north]))[0] * np.radians(degrees_wide) / 1e4


def mercator_latitude(y):
    return np.degrees(np.arctan(np.sinh(y / 6_378_137)))


@pytest.mark.parametrize(
    ("crs", "transform", "halves"),
    [
        ("EPSG:4326", Affine(0.2, 0, 170, 0, -0.2, 70), [zone(50, 70, 20), zone(30, 50, 20)]),
        ("EPSG:2263", Affine(10, 0, 1e6, 0, -10, 2e5), [100 * (1200 / 3937) ** 2] * 2),
        ("EPSG:32633", Affine(6, 8, 4e5, 8, -6, 5e6), [100, 100]),
        (
            "EPSG:3857",
            Affine(100, 0, 0, 0, -100, 8e6),
            [
                zone(*mercator_latitude(np.array([top - 1e4, top])), np.degrees(1e4 / 6_378_137))
                for top in (8e6, 8e6 - 1e4)
            ],
        ),
    ],
)
def test_areas_are_on_the_ground_in_any_crs(crs, transform, halves):
    true = stripes(100, 100, rows=100).T
    write_tiff("map.tif", np.ones_like(true), crs=crs, transform=transform)
    summary = hp.assess("map.tif", true)
    assert_allclose([entry.hectares for entry in summary.classes], halves, 1e-4)
    assert (
        summary.accuracy.low
        == summary.accuracy.high
        == pytest.approx(halves[0] / sum(halves), 1e-4)
    )
    cube = np.dstack([true, true]) + np.random.default_rng(0).normal(0, 0.01, (200, 100, 2))
    write_tiff("scene.tif", cube, crs=crs, transform=transform)
    result = hp.classify("scene.tif", true * (np.arange(100) == 9), method="ml", estimate=False)
    assert_allclose([entry["map_hectares"] for entry in result.summary["classes"]], halves, 1e-4)
    assert "not estimates of area" in str(result)


def test_a_map_without_a_crs_gives_pixels():
    plane = stripes(30, 10)
    summary = hp.assess(plane, plane * (np.arange(50) < 2)[:, None])
    assert summary.unit == "pixels" and "hectares" not in str(summary)
    assert [(entry.pixels, entry.hectares) for entry in summary.classes] == [
        (1500, None),
        (500, None),
    ]
    with pytest.raises(hp.InputError, match="no CRS"):
        hp.sample(plane, 10, "points.gpx")


def test_unclassified_pixels_are_a_stratum_and_no_data_is_not():
    rng, true = np.random.default_rng(0), stripes(20, 20)
    cube = 100 * np.dstack([true, true, -1.0 * true]) + rng.normal(size=(50, 40, 3))
    cube[:10], cube[40:] = np.nan, 5000 + rng.normal(size=(10, 40, 3))
    write_tiff("scene.tif", cube)
    train = true * (abs(np.arange(50) - 25) < 5)[:, None]
    result = hp.classify("scene.tif", train, "map.tif", method="ml", threshold=1e-9, block_rows=4)
    with rasterio.open("map.tif") as file:
        assert_array_equal(file.read(1) == 0, np.isnan(cube[..., 0]) | (cube[..., 0] > 1000))
    drawn = hp.sample("map.tif", 160, "points.csv")
    assert drawn.points == hp.sample(result, 160).points
    assert drawn.unclassified.map_pixels == 400
    assert min(point["row"] for point in drawn.points) >= 10
    visit("points.csv", lambda row, column: "lake" if row >= 40 else true[row, column])
    summary = hp.assess("map.tif", "points.csv")
    assert summary.accuracy.overall == pytest.approx(0.75)
    areas = {entry.name: entry.hectares for entry in summary.classes}
    assert areas == pytest.approx({"Class 1": 54, "Class 2": 54, "lake": 36})
    assert "no class lake" in str(summary)


@pytest.mark.parametrize(("dtype", "nodata"), [("u1", 255), ("i2", -9999), ("f4", np.nan)])
def test_another_programs_nodata_is_outside_and_its_zero_may_be_a_class(dtype, nodata):
    plane = (stripes(10, 20, 10) - 1).astype(dtype)
    plane[:25] = nodata
    write_tiff("map.tif", plane, nodata=nodata)
    assert hp.sample("map.tif", 40, "points.csv").unclassified.map_pixels == 250
    visit("points.csv", lambda row, column: int(plane[row, column]))
    summary = hp.assess("map.tif", "points.csv")
    assert {c.number: c.hectares for c in summary.classes} == pytest.approx(
        {0: 22.5, 1: 45, 2: 22.5}
    )


def test_a_swath_is_measured_and_sampled_on_its_maps_grid():
    rows, columns = np.mgrid[:40, :30]
    true = 1 + (columns >= 10)
    cube = np.dstack([true, -true]) + np.random.default_rng(0).normal(0, 0.01, (40, 30, 2))
    # Turned by 30°, at the equator, with pixels of 0.001° or 1.231 hectares.
    places = 0.001 * (columns - 1j * rows) * np.exp(1j * np.pi / 6)
    scene = hp.Scene(cube, swath=Swath(9 + places.real, 1 + places.imag))
    result = hp.classify(scene, true * (rows % 9 == 0), "map.tif", method="ml", report="page.html")
    mapped = [entry["map_hectares"] for entry in result.summary["classes"]]
    assert_allclose(mapped, [400 * 1.231, 800 * 1.231], 0.08)
    for source in ("map.tif", result):
        drawn = hp.sample(source, 50)
        assert drawn.unclassified.map_pixels == 0
        assert_allclose([entry.map_hectares for entry in drawn.classes], mapped)


def test_where_zero_is_a_class_the_rejected_pixels_are_still_a_stratum():
    true = stripes(20, 20) - 1
    cube = 100.0 * np.dstack([true, true]) + np.random.default_rng(0).normal(size=(50, 40, 2))
    cube[40:] += 5000
    train = np.where(np.arange(50)[:, None] < 10, true, 255)
    hp.classify(cube, train, "map.tif", method="ml", threshold=1e-9, unlabelled=255)
    drawn = hp.sample("map.tif", 50)
    assert [(entry.number, entry.map_pixels) for entry in drawn.classes] == [(0, 800), (1, 800)]
    assert drawn.unclassified.map_pixels == 400


def test_patches_are_not_taken_for_a_random_sample():
    plane = stripes(30, 30)
    assert "patches" in str(hp.assess(plane, plane * (np.arange(50) < 5)[:, None]))
    for share in (0.05, 0.3, 1):
        drawn = np.random.default_rng(0).random(plane.shape) < share
        assert hp.assess(plane, plane * drawn).notes == []


def test_a_class_without_points_widens_the_intervals_or_is_refused():
    plane = stripes(60, 39, 1)
    visited = plane * (np.arange(50) < 20)[:, None]
    whole, partial = hp.assess(plane, visited), hp.assess(plane, visited * (plane != 3))
    assert partial.classes[0].high >= 3000 + 50 > whole.classes[0].high
    assert partial.classes[2].users is None and "No point lies" in str(partial)
    with pytest.raises(hp.InputError, match="map's class 2"):
        hp.assess(plane, visited * (plane != 2))


@pytest.mark.parametrize(
    ("plane", "options", "message"),
    [
        (stripes(3, 3), {"count": 3}, "from 4"),
        (stripes(3, 3), {"count": 301}, "to 300"),
        (stripes(3, 3), {"count": 9, "seed": -1}, "seed"),
        (stripes(3, 3), {"count": 9, "out": "points.shp"}, "gpkg"),
        (stripes(3, 3) / 2, {"count": 9}, "fractional"),
        (stripes(3, 3) * 0, {"count": 9}, "0 classes"),
        (np.arange(900).reshape(30, 30), {"count": 9}, "899 classes"),
        (np.ones((9, 9, 3)), {"count": 9}, "3 bands"),
    ],
)
def test_bad_input_is_named(plane, options, message):
    with pytest.raises(hp.InputError, match=message):
        hp.sample(plane, **options)
