"""How each method's time and memory grow with ten times the pixels, samples or classes."""

import tracemalloc

import numpy as np
from inputs import made_up
from threadpoolctl import threadpool_limits
from timing import best_times

from hyperpursuit.core.labels import gather_training, labels_at
from hyperpursuit.core.mapping import map_strips
from hyperpursuit.core.scene import Scene
from hyperpursuit.methods import Fitter

METHODS = {name: Fitter(name) for name in ("ml", "da", "db", "nwfe", "ppda", "auto")} | {
    "da, ECHO": Fitter("da", echo=True),
    "ml, LOOC": Fitter("ml", covariance="looc"),
}
BASE = {"pixels": 120_000, "samples": 100, "classes": 3}
_COLUMNS, _BANDS = 400, 40


def rows():
    with threadpool_limits(1):
        base = _measure(**BASE)
        grown = {size: _measure(**BASE | {size: 10 * BASE[size]}) for size in BASE}
    for method, (seconds, peak) in base.items():
        row = {"Method": method, "Time (ms)": 1000 * seconds, "Memory (MiB)": peak / 2**20}
        for size, measures in grown.items():
            row[f"Time, 10× {size}"] = measures[method][0] / seconds
            row[f"Memory, 10× {size}"] = measures[method][1] / peak
        yield row


def _measure(pixels, samples, classes):
    """Return each method's seconds and peak bytes, beyond the image, for a fit and a map."""
    spectra = made_up(pixels, _BANDS, classes, 1)[2].astype(np.int16)
    image, rng = Scene(spectra.reshape(-1, _COLUMNS, _BANDS)), np.random.default_rng(0)
    members = np.split(np.arange(pixels), classes)
    positions = np.concatenate([np.sort(rng.choice(own, samples, False)) for own in members])
    labels, found = np.repeat(np.arange(classes) + 1, samples), {}
    for name, fit in METHODS.items():

        def run(fit=fit):
            training = gather_training(image, labels_at(image.shape, positions, labels))[0]
            for _ in map_strips(fit(image, training), image, training):
                pass

        if {"pixels": pixels, "samples": samples, "classes": classes} == BASE:
            run()  # Loads or compiles the kernels.
        (seconds,) = best_times(run, rounds=1)
        tracemalloc.start()
        run()
        found[name] = seconds, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return found
