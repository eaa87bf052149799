"""Turn the strips of a map into its files."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.labels import Labels
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.mapping import Strip
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import FilePath
from hyperpursuit.io.geotiff import Encoded, GeoTiff, class_map, decoded
from hyperpursuit.io.pixel_areas import pixel_areas
from hyperpursuit.io.sidecar import sidecar_of
from hyperpursuit.kernels.constants import NO_DATA

_PREVIEW_SIDE = 1200
# Rounding to these steps lets the confidence compress.
_CONFIDENCE_STEPS = 256


class Mapped(NamedTuple):
    """Three GeoTIFFs, the count of each decision from NO_DATA up, and some of the decisions.

    `hectares` are each class's, if the map has a CRS. The previews are thinned by `preview_step`.
    """

    classes: Encoded
    confidence: Encoded | None
    novelty: Encoded | None
    counts: np.ndarray
    at_labels: np.ndarray
    preview: np.ndarray
    confidence_preview: np.ndarray | None
    hectares: np.ndarray | None


def preview_step(shape: Sequence[int]) -> int:
    return -(-max(shape[:2]) // _PREVIEW_SIDE)


def collect_map(
    strips: Iterable[Strip], scene: Scene, legend: Legend, labels: Labels | None = None
) -> Mapped:
    """Build the files in memory, and note the decisions at the `labels`."""
    rows, columns, _ = scene.shape
    classes, confidence = class_map(scene.shape, legend, scene), None
    numbers = np.array([*legend.numbers, legend.blank, legend.blank], classes.dataset.dtypes[0])
    counts, step = np.zeros(len(numbers), np.int64), preview_step(scene.shape)
    found, preview, shades, known = np.empty(len(labels or ()), np.int16), [], [], []
    ground, hectares = pixel_areas(scene), np.zeros(len(numbers))
    novelty = None
    for top, decisions, posteriors, scores in strips:
        classes.write(top, numbers.take(decisions))
        if posteriors is not None:
            confidence = confidence or GeoTiff((rows, columns, 1), "float32", scene, nodata=np.nan)
            confidence.write(top, np.round(posteriors * _CONFIDENCE_STEPS) / _CONFIDENCE_STEPS)
            shades.append(posteriors[-top % step :: step, ::step].astype(np.float32))
        if scores is not None:
            novelty = novelty or GeoTiff((rows, columns, 1), "float32", scene, nodata=np.nan)
            novelty.write(top, scores)
        index = decisions - NO_DATA
        counts += (tally := np.bincount(index.ravel(), minlength=len(counts)))
        known.append(np.packbits(index > 0, axis=1))
        if ground and not scene.swath:
            hectares += ground.totals(index, top, tally)
        if labels:
            bounds = np.array([top, top + len(decisions)], labels.rows.dtype)
            inside = slice(*np.searchsorted(labels.rows, bounds))
            found[inside] = decisions[labels.rows[inside] - top, labels.columns[inside]]
        preview.append(decisions[-top % step :: step, ::step].copy())
    # The blank stands for rejected pixels and for no data. A mask lets `sample` tell them apart.
    first = classes.finished(legend, known if counts[0] or legend.blank or scene.swath else ())
    if ground and scene.swath:
        tally = np.bincount((plane := decoded(first)).ravel(), minlength=max(legend.numbers) + 1)
        hectares[-NO_DATA:] = ground.totals(plane, 0, tally)[legend.numbers]
    return Mapped(
        first, confidence.finished() if confidence else None,
        novelty.finished() if novelty else None, counts, found, np.vstack(preview),
        np.vstack(shades) if shades else None, hectares[-NO_DATA:] if ground else None,
    )  # fmt: skip


def map_outputs(out: FilePath | None, *layers: FilePath | None) -> list[Path]:
    """Return the files of a map, or refuse a name that no GeoTIFF has."""
    rasters = [Path(path) for path in (out, *layers) if path]
    for path in rasters:
        if path.suffix.lower() not in (".tif", ".tiff"):
            raise InputError(f"{path} would be a GeoTIFF. End its name in .tif.")
    return [*rasters, sidecar_of(Path(out))] if out else rasters
