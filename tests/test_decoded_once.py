"""Compressed scenes are decoded once, and read back exactly."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rasterio.shutil
from conftest import write_tiff
from numpy.testing import assert_array_equal
from test_products import add, built

import hyperpursuit as hp
from hyperpursuit.core.scene import Window
from hyperpursuit.io import axes, decoded_once, gdal

CUBE = np.random.default_rng(0).integers(1, 9000, (53, 75, 7)).astype(np.int16)
TILES = {"tiled": True, "blockxsize": 32, "blockysize": 16}


def virtual(folder):
    rasterio.shutil.copy(WRITERS["tiles"](folder), folder / "a.vrt", driver="VRT")
    return folder / "a.vrt"


def in_parts(file):
    for name, part, centres in (
        ("blue", [4, 0, 6], [5, 1, 7]),
        ("red", [1, 2, 3, 5], [2, 3, 4, 6]),
    ):
        values, names = CUBE[..., part], ("y", "x", f"{name}_bands")
        add(file, f"data/rhot_{name}", values, names, (9, 20, 2), wavelengths=centres)


WRITERS = {
    "tiles": lambda p: write_tiff(p / "a.tif", CUBE, compress="deflate", **TILES),
    "strips": lambda p: write_tiff(p / "a.tif", CUBE, compress="lzw", blockysize=1),
    "one strip": lambda p: write_tiff(p / "a.tif", CUBE, compress="zstd", blockysize=53),
    "by band": lambda p: write_tiff(p / "a.tif", CUBE, compress="lzw", interleave="band", **TILES),
    "virtual": virtual,
    "chunks": lambda p: built(p / "a.nc", add, "a", CUBE.T, ("band", "x", "y"), (2, 75, 53)),
    "parts": lambda p: built(p / "a.nc", in_parts),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_threads_read_any_windows_and_each_value_is_decoded_once(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(decoded_once, "_UNIT_VALUES", 2000)
    monkeypatch.setattr(decoded_once, "_CELL_WIDTH", 20)
    monkeypatch.setattr(decoded_once, "_STORE_BYTES", 5000)
    monkeypatch.setattr(gdal, "_CACHE_BYTES", 3000)
    monkeypatch.setattr(axes, "_TURN_VALUES", 3000)
    scene = pickle.loads(pickle.dumps(hp.open_scene(WRITERS[kind](tmp_path))))
    source, decoded = scene.pixels._source, np.zeros(CUBE.shape[:2], int)
    planes = source.planes

    def counted(window):
        decoded[window.slices()] += 1
        return planes(window)

    source.planes, rng = counted, np.random.default_rng(1)
    corners = np.sort(rng.integers(0, [[53], [75]], (40, 2, 2)), axis=2) + np.array([0, 1])
    windows = [*(Window(*pairs.ravel().tolist()) for pairs in corners), scene.whole]
    rows, columns = rng.integers(0, [[53], [75]], (2, 5))
    assert_array_equal(scene.spectra(rows, columns), CUBE[rows, columns])
    with ThreadPoolExecutor(3) as pool:
        for window, values in zip(windows, pool.map(scene.stored, windows), strict=True):
            assert_array_equal(values, CUBE[window.slices()])
    assert_array_equal(decoded, 1)


def test_a_damaged_block_is_refused_each_time_that_it_is_read(tmp_path):
    path = WRITERS["tiles"](tmp_path)
    content = path.read_bytes()
    path.write_bytes(content[:-2000])
    scene = hp.open_scene(path)
    for _ in range(2):
        with pytest.raises(hp.InputError, match="damaged"):
            scene.read()
