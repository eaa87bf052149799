"""Every command: on a small scene, from the command line and from Python, and on a large one."""

from functools import partial

import numpy as np
import pandas as pd
from inputs import spread_labels
from scene_files import DEFLATE, TILES, scratch, write_labels, write_scene
from timing import best_times, command

import hyperpursuit as hp

SMALL, LARGE = (145, 145, 200), (1160, 1160, 200)
_FIT = {"train": "train.tif", "out": "map.tif"}
# Each one's title, command, arguments and options. Later ones read what earlier ones wrote.
COMMANDS = [
    ("info", "info", ["scene.tif"], {}),
    ("classify --method da", "classify", ["scene.tif"], _FIT | {"method": "da"}),
    ("classify --method ppda", "classify", ["scene.tif"], _FIT | {"method": "ppda"}),
    ("classify --report", "classify", ["scene.tif"], _FIT | {"report": "page.html"}),
    ("classify", "classify", ["scene.tif"], _FIT | {"save_model": "model.npz"}),
    ("apply", "apply", ["model.npz", "scene.tif"], {"out": "map.tif"}),
    ("suggest", "suggest", ["scene.tif"], {"train": "train.tif", "count": 20, "out": "next.csv"}),
    ("sample", "sample", ["map.tif"], {"count": 400, "out": "points.csv"}),
    ("assess", "assess", ["map.tif"], {"reference": "visited.csv"}),
]


def rows():
    with scratch():
        small = [
            (*best_times(call), command(*line, runs=2).seconds) for call, line in _prepared(SMALL)
        ]
        large = [command(*line) for _, line in _prepared(LARGE)]
    for (title, *_), (inside, outside), cost in zip(COMMANDS, small, large, strict=True):
        yield {
            "Command": title,
            "Small, in Python": inside,
            "Small": outside,
            "Large": cost.seconds,
            "Large, peak MiB": cost.mebibytes,
        }


def _prepared(shape):
    """Yield each command as a call and as a command line, once its inputs are in place."""
    write_scene("scene.tif", shape, **TILES, **DEFLATE)
    write_labels("train.tif", shape)
    for _, name, arguments, options in COMMANDS:
        if name == "assess":
            points = pd.read_csv("points.csv")
            points["class"] = np.resize(np.unique(spread_labels(SMALL))[1:], len(points))
            points.to_csv("visited.csv", index=False)
        call = partial(getattr(hp, name), *arguments, **options)
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        if shape == SMALL:
            call()  # Loads or compiles the kernels.
        yield call, [name, *arguments, *flags]
