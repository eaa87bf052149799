"""Turn the strips of a map into its files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.labels import Labels
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.mapping import Strip
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import FilePath
from hyperpursuit.io.geotiff import Encoded, GeoTiff, class_map
from hyperpursuit.io.sidecar import sidecar_of
from hyperpursuit.kernels.constants import NO_DATA

_PREVIEW_SIDE = 1200
# Rounding to these steps lets the confidence compress.
_CONFIDENCE_STEPS = 256


class Mapped(NamedTuple):
    """Two GeoTIFFs, the count of each decision from NO_DATA up, and some of the decisions."""

    classes: Encoded
    confidence: Encoded | None
    counts: np.ndarray
    at_labels: np.ndarray
    preview: np.ndarray


def collect_map(
    strips: Iterable[Strip], scene: Scene, legend: Legend, labels: Labels | None = None
) -> Mapped:
    """Build the files in memory, and note the decisions at the `labels`."""
    rows, columns, _ = scene.shape
    classes, confidence = class_map(scene.shape, legend, scene), None
    numbers = np.array([*legend.numbers, legend.blank, legend.blank], classes.dataset.dtypes[0])
    counts, step = np.zeros(len(numbers), np.int64), -(-max(rows, columns) // _PREVIEW_SIDE)
    found, preview = np.empty(len(labels or ()), np.int16), []
    for top, decisions, posteriors in strips:
        classes.write(top, numbers.take(decisions))
        if posteriors is not None:
            confidence = confidence or GeoTiff((rows, columns, 1), "float32", scene, nodata=np.nan)
            confidence.write(top, np.round(posteriors * _CONFIDENCE_STEPS) / _CONFIDENCE_STEPS)
        counts += np.bincount(decisions.ravel() - NO_DATA, minlength=len(counts))
        if labels:
            bounds = np.array([top, top + len(decisions)], labels.rows.dtype)
            inside = slice(*np.searchsorted(labels.rows, bounds))
            found[inside] = decisions[labels.rows[inside] - top, labels.columns[inside]]
        preview.append(decisions[-top % step :: step, ::step].copy())
    second = confidence.finished() if confidence else None
    return Mapped(classes.finished(legend), second, counts, found, np.vstack(preview))


def map_outputs(out: FilePath | None, confidence: FilePath | None) -> list[Path]:
    """Return the files of a map, or refuse a name that no GeoTIFF has."""
    rasters = [Path(path) for path in (out, confidence) if path]
    for path in rasters:
        if path.suffix.lower() not in (".tif", ".tiff"):
            raise InputError(f"{path} would be a GeoTIFF. End its name in .tif.")
    return [*rasters, sidecar_of(Path(out))] if out else rasters
