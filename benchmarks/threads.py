"""The library beside its peers on two threads, and a whole command on one and on two."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import spectral
from inputs import PINES, pines, spread_labels
from speed import SPECTRAL, THREADED, row_of
from threadpoolctl import threadpool_limits
from timing import best_times, command, process

import hyperpursuit as hp


def rows():
    with threadpool_limits(2):
        for group in (*THREADED, _against_one_thread):
            yield from (row | {"threads": 2} for row in group())
    yield from _command()


def _against_one_thread():
    for count, bands in [(500_000, 22), (100_000, 200)]:
        X, y, pixels = pines(count, bands)
        predict = partial(hp.GaussianClassifier().fit(X, y).predict, pixels)
        two, one = best_times(*(threadpool_limits.wrap(n)(predict) for n in (2, 1)), rounds=7)
        work = f"ML predict, {count:,} × {bands}, against one thread"
        yield row_of(work, two, {"ours": one})


def _command():
    with tempfile.TemporaryDirectory() as name:
        scene, labels, out = (Path(name, stem) for stem in ("scene.hdr", "labels.hdr", "map"))
        cube = np.tile(PINES.cube.astype(np.int16), (12, 12, 1))[:1640, :1640]
        spectral.envi.save_image(str(scene), cube, interleave="bil")
        spectral.envi.save_image(str(labels), spread_labels(cube.shape))
        del cube
        line = ["classify", scene, "--train", labels, "--method", "da", "--out", f"{out}.tif"]
        script = [Path(__file__).with_name("spectral_script.py"), scene, labels, f"{out}.hdr"]
        for threads in (1, 2):
            ours, work = command(*line, runs=2, threads=threads), "classify, DA and ML, 1 GiB ENVI"
            theirs, own = process(*script, threads=threads), {"threads": threads}
            yield row_of(work, ours.seconds, {SPECTRAL: theirs.seconds}) | own
            yield (
                row_of(f"{work}: memory", ours.mebibytes, {SPECTRAL: theirs.mebibytes}, "MiB") | own
            )
