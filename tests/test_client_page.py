import base64
import io
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import write_tiff
from numpy.testing import assert_array_equal
from PIL import Image
from playwright.sync_api import sync_playwright
from rasterio.crs import CRS
from rasterio.transform import Affine

import hyperpursuit as hp
from hyperpursuit.assessment.separability import hard_pairs
from hyperpursuit.core.labels import labels_at
from hyperpursuit.render.map_pictures import false_colour, frame_of

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
HOSTILE = '<script>x</script> "a" {{ 1 }} `b` $c$ &amp; ' + "long" * 20
NAMES = {1: "Grass", 2: "Wheat", 3: HOSTILE}
SECTIONS = {
    "info": "map spectra details",
    "suggest": "map points spectra pairs details",
    "classify": "map areas confidence confusion spectra pairs details",
    "apply": "map areas confidence spectra pairs details",
    "assess": "map areas accuracy confusion spectra pairs details",
}


def farm(rows=40, columns=60):
    """Return a scene of three strips, and their classes. Only 700 nm tells the first two apart."""
    true = np.tile(1 + 3 * np.arange(columns) // columns, (rows, 1))
    cube = np.random.default_rng(0).normal(1000, 20, (rows, columns, 12))
    cube[..., 6] += 60 * (true == 2)
    cube[true == 3] += 500
    cube[:2] = np.nan
    grid = {"crs": CRS.from_epsg(32633), "transform": Affine(30, 0, 4e5, 0, -30, 5e6)}
    return hp.Scene(cube, wavelengths=400.0 + 50 * np.arange(12), **grid), true


def some(true, count=90, seed=0):
    at = np.sort(np.random.default_rng(seed).choice(true.size, count, replace=False))
    return labels_at(true.shape, at, true.flat[at], NAMES)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder, (scene, true) = tmp_path_factory.mktemp("pages"), farm()
    files = {name: folder / f"{name}.html" for name in SECTIONS}
    hp.info(scene, report=files["info"])
    hp.suggest(scene, 50, train=some(true), report=files["suggest"])
    result = hp.classify(scene, some(true), test=true, method="da", report=files["classify"])
    hp.apply(result, scene, report=files["apply"])
    areas = hp.assess(result, some(true, 200, 1), report=files["assess"])
    return files, result, areas


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.mark.parametrize("name", SECTIONS)
def test_a_page_is_whole_by_itself_and_fits_every_width(name, pages, browser):
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(address := pages[0][name].as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    found = page.evaluate("[...document.querySelectorAll('section')].map(part => part.id)")
    assert found == SECTIONS[name].split()
    text = page.inner_text("main")
    assert (HOSTILE in text) == (name != "info") and page.locator("script").count() == 0
    assert not re.search(r"\bnan\b|\bNone\b", text)
    for width, media in [(1280, "screen"), (360, "screen"), (700, "print")]:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        frame, bar = (page.locator(part).first.bounding_box() for part in (".frame", ".ruler span"))
        assert page.locator(".ruler").first.inner_text() == "500 m"
        assert bar["width"] / frame["width"] == pytest.approx(500 / (60 * 30), 0.01)
        assert frame["width"] / frame["height"] == pytest.approx(60 / 40, 0.01)
    assert errors == []


def test_the_page_shows_the_map_the_labels_and_the_figures(pages):
    files, result, areas = pages
    page = files["classify"].read_text("utf-8")
    picture = re.search(r'base64,([^"]+)" alt="Class map"', page)[1]
    colours = np.array([(255, 255, 255), *result.model.legend.colours])
    assert_array_equal(Image.open(io.BytesIO(base64.b64decode(picture))), colours[result.map])
    x, y = np.array(re.findall(r'cx="([\d.]+)%" cy="([\d.]+)%"', page), float).T
    labels = some(farm()[1])
    assert_array_equal((x * 0.6).astype(int), labels.columns[labels.rows >= 2])
    assert_array_equal((y * 0.4).astype(int), labels.rows[labels.rows >= 2])
    assert page.index(f"{result.accuracy.overall:.1%}") < page.index("<img")
    assert re.search(r"Grass and Wheat</th><td>\d+%</td><td[^>]*>700\snm", page)
    first = areas.classes[0]
    row = f"<td>{first.hectares:.1f}</td><td>{first.low:.1f} to {first.high:.1f}</td>"
    assert row in files["assess"].read_text("utf-8")


def test_suggested_points_are_numbered_on_the_image_without_any_labels(tmp_path):
    points = hp.suggest(farm()[0], 5, report=tmp_path / "page.html").points
    texts = re.findall(
        r'<text x="(.+?)%" y="(.+?)%">(\d+)', (tmp_path / "page.html").read_text("utf-8")
    )
    found = {int(number): (int(float(y) * 0.4), int(float(x) * 0.6)) for x, y, number in texts}
    assert found == {point["point"]: (point["row"], point["column"]) for point in points}


def test_pairs_are_ordered_by_confusion_and_then_by_their_best_band():
    scene, true = farm(200, 60)
    labels = labels_at(true.shape, np.arange(120, true.size), true[2:].ravel())
    labels = replace(labels, spectra=scene.pixels[2:].reshape(-1, 12))
    first = hard_pairs(labels, None)[0]
    assert (first.first, first.second, first.best_bands) == (0, 1, [6])
    assert first.gaps[6] == pytest.approx(60 / 20, 0.03)
    first = hard_pairs(labels, np.array([[9, 1, 0], [0, 7, 3], [0, 2, 8]]))[0]
    assert (first.first, first.second, first.confused) == (1, 2, 5 / 20)


def test_a_large_scene_is_thinned_alike_whatever_its_blocks(monkeypatch):
    scene, _ = farm(47, 33)
    monkeypatch.setattr("hyperpursuit.io.map_files._PREVIEW_SIDE", 10)
    monkeypatch.setattr("hyperpursuit.core.scene._READ_VALUES", 12 * 7)
    colours, bands = false_colour(scene, np.arange(12))
    assert scene.wavelengths[bands].tolist() == [850, 650, 550]
    small = replace(scene, pixels=scene.pixels[::5, ::5])
    assert_array_equal(colours, false_colour(small, np.arange(12))[0])
    assert (colours[0] == 255).all() and (colours[1:] < 255).all()


def test_the_scale_is_in_metres_on_a_grid_of_degrees_and_else_in_pixels():
    pixels = np.zeros((100, 100, 1))
    degrees = Affine(0.001, 0, 10, 0, -0.001, 60.05)
    frame = frame_of(hp.Scene(pixels, crs=CRS.from_epsg(4326), transform=degrees))
    # At 60° a degree of longitude is 55.80 km, and one of latitude 111.41 km.
    assert frame == (pytest.approx(55.8 / 111.41, 1e-3), pytest.approx(1 / 5.58, 1e-3), "1 km")
    assert frame_of(hp.Scene(pixels)) == (1, 0.2, "20 pixels")


@pytest.mark.parametrize(
    "cube", [np.full((5, 4, 3), np.nan), np.ones((1, 1, 1)), np.arange(9000.0).reshape(-1, 2, 2)]
)
def test_an_empty_tiny_or_thin_scene_has_a_page(cube, tmp_path):
    hp.info(cube, report=tmp_path / "page.html")
    assert 'alt="False colour"' in (tmp_path / "page.html").read_text("utf-8")


def test_a_page_replaces_no_input_and_takes_only_the_maps_own_scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene, true = farm()
    write_tiff(Path("map.tif"), true.astype(np.uint8))
    with pytest.raises(hp.InputError, match="input"):
        hp.assess("map.tif", true, report="map.tif")
    with pytest.raises(hp.InputError, match="input"):
        hp.info("map.tif", report="map.tif")
    with pytest.raises(hp.InputError, match="grid"):
        hp.assess("map.tif", true, report="page.html", scene=scene)
    hp.assess("map.tif", true, report="page.html")
    assert Path("page.html").read_text("utf-8").count("<img") == 1
