"""Whole jobs on large deflated, tiled GeoTIFFs, beside block-wise scripts and beside decoding."""

from functools import partial
from pathlib import Path

from scene_files import DEFLATE, TILES, read_through, scratch, write_labels, write_scene
from timing import Cost, best_times, command, compared, process

PEERS = {"forest": "Random forest script", "lightgbm": "LightGBM script"}
_SCRIPT = Path(__file__).resolve().with_name("rasterio_script.py")
_CLASSIFY = ["classify", "scene.tif", "--train", "train.tif", "--out", "map.tif"]


def rows():
    with scratch():
        whole, peers, found = _measure(1160, PEERS, runs=2)
        bare = command(*_CLASSIFY, "--no-estimate", runs=2)
        found.append(compared("classify --no-estimate", bare, "classify", whole))
        yield from ({"Scene": "0.5 GiB"} | row for row in found)
        # Both scripts' times grow with the pixels, so the slower would only add minutes.
        found = _measure(3280, [min(peers, key=peers.get)], runs=1)[2]
        yield from ({"Scene": "4 GiB"} | row for row in found)


def _measure(side, kinds, runs):
    """Return the cost of `classify`, that of each peer, and the rows that compare them."""
    write_scene("scene.tif", (side, side, 200), **TILES, **DEFLATE)
    write_labels("train.tif", (side, side))
    whole = command(*_CLASSIFY, "--save-model", "model.npz", runs=runs)
    peers = {kind: process(_SCRIPT, kind, "scene.tif", "train.tif", "peer.tif") for kind in kinds}
    found = [compared("classify", whole, PEERS[kind], cost) for kind, cost in peers.items()]
    applied = command("apply", "model.npz", "scene.tif", "--out", "map.tif")
    (decoding,) = best_times(partial(read_through, "scene.tif"), rounds=runs)
    return whole, peers, [*found, compared("apply", applied, "Decoding alone", Cost(decoding))]
