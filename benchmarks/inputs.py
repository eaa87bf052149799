"""The data that is timed: Indian Pines where it has the shape, and else made-up spectra."""

from pathlib import Path

import numpy as np
import yaml

from hyperpursuit import load_indian_pines
from hyperpursuit.studies.comparison.cases import draw_case

PINES = load_indian_pines()
_CONFIG = yaml.safe_load((Path(__file__).parents[1] / "config" / "config.yaml").read_bytes())
CASES = {case["name"]: case for case in _CONFIG["comparison"]["cases"] if "simulated" not in case}


def training_positions(name="8 classes", split="random"):
    return draw_case(PINES, CASES[name], split, 0, _CONFIG["guard"])[1].train


def spread_labels(shape):
    """Return the paper's 1,790 training pixels, each in a random copy of the repeated scene."""
    train, plane, side = training_positions(), np.zeros(shape[:2], np.uint8), len(PINES.labels)
    copies = np.random.default_rng(0).integers(np.array(shape[:2]) // side, size=(len(train), 2))
    plane[*(np.divmod(train, side) + side * copies.T)] = PINES.labels.flat[train]
    return plane


def pines(n_pixels, n_bands, dtype=float):
    """Return the paper's 1,790 training pixels in evenly spread bands, and the scene repeated."""
    bands = np.linspace(0, 199, n_bands).astype(int)
    spectra, train = PINES.cube.reshape(-1, 200)[:, bands], training_positions()
    pixels = np.resize(spectra, (n_pixels, n_bands)).astype(dtype)
    return spectra[train].astype(float), PINES.labels.flat[train], pixels


def made_up(n_pixels, n_bands, n_classes, per_class):
    """Return overlapping classes with correlated bands: training data, and pixels in fields."""
    rng = np.random.default_rng(0)
    means = rng.normal(size=(n_classes, n_bands)) * 3 / np.sqrt(n_bands)
    scales = rng.uniform(0.9, 1.1, (n_classes, n_bands))

    def spectra(classes):
        white = rng.standard_normal((len(classes), n_bands), np.float32) * scales[classes]
        white += means[classes]
        return np.round(5000 + 20 * (white + 0.3 * np.cumsum(white, axis=1)))

    y = np.repeat(np.arange(n_classes), per_class)
    return spectra(y), y + 1, spectra(np.arange(n_pixels) * n_classes // n_pixels)
