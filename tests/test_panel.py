import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
import yaml
from conftest import ROOT, needs_samples
from numpy.testing import assert_array_equal
from scipy import ndimage
from scipy.io import savemat
from scipy.spatial.distance import cdist

from hyperpursuit.errors import InputError
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.comparison.baselines import Baselines, opened_by_reconstruction
from hyperpursuit.studies.panel.protocols import draw_split
from hyperpursuit.studies.panel.sources import fetched_scene
from hyperpursuit.studies.panel.summary import left_out

PLACE = "houston/houston_dataset.mat"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Serve, on loopback, a file like Houston's whose left half is class 1 and right half 2."""
    fine = np.repeat([[1, 2]], 40, axis=1).repeat(40, axis=0).astype(np.uint8)
    fine[0, :4], fine[0, 4:8], fine[1, 4] = 2, 2, 2  # 12 of 16 agree in one pixel, 11 in the next.
    file = tmp_path / "site/data.mat"
    file.parent.mkdir()
    savemat(file, {"hyprImg": np.ones((10, 20, 3), np.uint16), "clasLabs": fine})
    handler = partial(SimpleHTTPRequestHandler, directory=file.parent)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        entry = {"path": file.name, "sha256": hashlib.sha256(file.read_bytes()).hexdigest()}
        yield file, {"url": f"http://127.0.0.1:{server.server_port}/", "files": {PLACE: entry}}
        server.shutdown()


def test_a_scene_is_downloaded_once(served, tmp_path):
    file, source = served
    scene = fetched_scene("Houston", source, tmp_path / "files", download=True)
    assert scene.labels[0, [0, 1, 2, -1]].tolist() == [1, 0, 1, 2]
    file.unlink()
    for download in (True, False):
        again = fetched_scene("Houston", source, tmp_path / "files", download)
        assert_array_equal(again.labels, scene.labels)


def test_a_file_that_is_missing_or_changed_is_refused(served, tmp_path):
    file, source = served
    fetch = partial(fetched_scene, "Houston", source, tmp_path / "files")
    with pytest.raises(InputError, match="lacks houston"):
        fetch(download=False)
    file.write_bytes(b"changed")
    with pytest.raises(InputError, match="does not match"):
        fetch(download=True)
    assert not (tmp_path / "files" / PLACE).exists()
    file.rename(tmp_path / "files" / PLACE)
    with pytest.raises(InputError, match="sha256 differs"):
        fetch(download=False)
    with pytest.raises(InputError, match="404"):
        fetch(download=True)


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [
        ("Houston", (128, 128, 48), 10),
        ("Potsdam", (64, 128, 218), 5),
        ("Slovenia", (101, 100, 65), 4),
        ("North Carolina", (349, 378, 6), 6),
        ("Samson", (95, 95, 156), 3),
    ],
)
def test_the_real_files_are_the_pinned_ones(name, shape, classes):
    sources = yaml.safe_load((ROOT / "workflow/panel_sources.yaml").read_bytes())
    cube, labels = fetched_scene(name, sources[name], needs_samples(), download=False)
    assert (cube.shape, len(np.unique(labels[labels > 0]))) == (shape, classes)
    assert np.isfinite(cube).all()


@pytest.mark.parametrize(
    ("protocol", "count"), [("points", 10), ("patches", 27), ("one visit", 15)]
)
def test_protocols(scene, protocol, count):
    labels = scene.labels * np.isin(scene.labels, [2, 6, 16])
    train, test = draw_split(labels, protocol, 0)
    assert np.unique(labels.flat[train], return_counts=True)[1].tolist() == [count] * 3
    places = [np.column_stack(np.divmod(part, 145)) for part in (train, test)]
    assert cdist(*places, "chebyshev").min() == (3 if protocol == "patches" else 1)
    regions = ndimage.label(labels == 2, np.ones((3, 3)))[0].flat[train[labels.flat[train] == 2]]
    assert (len(set(regions)) == 1) == (protocol == "one visit")


def test_a_scenes_constants_are_chosen_without_it():
    index = pd.MultiIndex.from_product(
        [["a", "b", "c"], ["points"], [0]], names=["scene", "protocol", "seed"]
    )
    table = pd.DataFrame([[0.5, 0.99], [0.8, 0.7], [0.8, 0.7]], index)
    assert left_out(table).tolist() == [0.5, 0.7, 0.7]


def test_the_random_walker_mends_speckle_and_stops_at_edges():
    truth = np.repeat([[1, 2, 1]], [9, 2, 9], axis=1).repeat(20, axis=0)
    cube = truth[..., None] * 50 + np.random.default_rng(0).normal(size=(20, 20, 5))
    speckled = truth.copy()
    speckled[5, 5], speckled[8, 9] = 2, 1
    found = Baselines(LabelledCube(cube, truth)).diffused(speckled, np.array([0, 10]))
    assert_array_equal(found, truth)


def test_an_opening_by_reconstruction_levels_only_small_objects():
    plane = np.zeros((20, 20))
    plane[2:9, 2:9], plane[5, 9:15] = 3, 3
    expected = plane.copy()
    plane[15:17, 15:17] = 5
    assert_array_equal(opened_by_reconstruction(plane, 3), expected)
