"""Turn the strips of a map into its files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.legend import Legend
from hyperpursuit.core.mapping import Strip
from hyperpursuit.core.scores import NO_DATA
from hyperpursuit.errors import InputError
from hyperpursuit.io.geotiff import GeoTiff, class_map, georeference_of
from hyperpursuit.io.raster import Raster
from hyperpursuit.io.sidecar import sidecar_of, with_names

_PREVIEW_SIDE = 1200
# Rounding to these steps lets the confidence compress.
_CONFIDENCE_STEPS = 256


class Mapped(NamedTuple):
    """The files' contents, the count of each decision from NO_DATA up, and some decisions."""

    files: dict[Path, bytes]
    counts: np.ndarray
    at_positions: np.ndarray
    preview: np.ndarray


def map_outputs(out: Path, confidence: Path | None) -> list[Path]:
    """Return the files of a map, or refuse a name that no GeoTIFF has."""
    rasters = [out, *filter(None, [confidence])]
    for path in rasters:
        if path.suffix.lower() not in (".tif", ".tiff"):
            raise InputError(f"{path} would be a GeoTIFF. End its name in .tif.")
    return [*rasters, sidecar_of(out)]


def collect_map(
    strips: Iterable[Strip],
    scene: Raster,
    legend: Legend,
    out: Path,
    confidence: Path | None,
    positions: np.ndarray,
) -> Mapped:
    """Build the files in memory, and note the decisions at sorted flat `positions`."""
    rows, columns, _ = scene.shape
    grid = georeference_of(scene)
    tiff = class_map(scene.shape, legend, **grid)
    numbers = np.array([*legend.numbers, 0, 0], tiff.dataset.dtypes[0])
    sureness = confidence and GeoTiff((rows, columns, 1), "float32", nodata=np.nan, **grid)
    counts = np.zeros(len(numbers), np.int64)
    found, preview, step = (
        np.empty(len(positions), np.int16),
        [],
        -(-max(rows, columns) // _PREVIEW_SIDE),
    )
    for top, decisions, posteriors in strips:
        tiff.write(top, numbers.take(decisions))
        if sureness and posteriors is not None:
            sureness.write(top, np.round(posteriors * _CONFIDENCE_STEPS) / _CONFIDENCE_STEPS)
        counts += np.bincount(decisions.ravel() - NO_DATA, minlength=len(counts))
        inside = slice(*np.searchsorted(positions, [top * columns, top * columns + decisions.size]))
        found[inside] = decisions.ravel()[positions[inside] - top * columns]
        preview.append(decisions[-top % step :: step, ::step].copy())
    names = {0: "Unclassified", **dict(zip(legend.numbers, legend.titles, strict=True))}
    files = {sidecar_of(out): with_names(names), out: tiff.content()}
    if confidence and sureness:
        files[confidence] = sureness.content()
    return Mapped(files, counts, found, np.vstack(preview))


def remove_stale_companions(out: Path, confidence: Path | None) -> None:
    """A GIS would show an earlier map's overviews and statistics in place of the new one's."""
    out.with_name(f"{out.name}.ovr").unlink(missing_ok=True)
    if confidence:
        confidence.with_name(f"{confidence.name}.ovr").unlink(missing_ok=True)
        sidecar_of(confidence).unlink(missing_ok=True)
