"""Whole jobs on large deflated, tiled GeoTIFFs, beside block-wise scripts and beside decoding."""

from functools import partial
from pathlib import Path

from scene_files import DEFLATE, TILES, read_through, scratch, write_labels, write_scene
from timing import Cost, best_times, command, compared, process

# The side of the scene, and how many runs of ours to take the best of.
SCENES = {"0.5 GiB": (1160, 2), "4 GiB": (3280, 1)}
PEERS = {"forest": "Random forest script", "lightgbm": "LightGBM script"}
_SCRIPT = Path(__file__).resolve().with_name("rasterio_script.py")


def rows():
    with scratch():
        for size, (side, runs) in SCENES.items():
            write_scene("scene.tif", (side, side, 200), **TILES, **DEFLATE)
            write_labels("train.tif", (side, side))
            yield from ({"Scene": size} | row for row in _jobs(runs))


def _jobs(runs):
    classify = ["classify", "scene.tif", "--train", "train.tif", "--out", "map.tif"]
    whole = command(*classify, runs=runs)
    bare = command(*classify, "--no-estimate", "--save-model", "model.npz", runs=runs)
    for kind, name in PEERS.items():
        peer = process(_SCRIPT, kind, "scene.tif", "train.tif", "peer.tif")
        yield compared(name, peer, "classify", whole)
    yield compared("classify --no-estimate", bare, "classify", whole)
    applied = command("apply", "model.npz", "scene.tif", "--out", "map.tif", runs=runs)
    (decoding,) = best_times(partial(read_through, "scene.tif"), rounds=runs)
    yield compared("apply", applied, "Decoding alone", Cost(decoding))
