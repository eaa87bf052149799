"""Map an image with a model, from the top down, in bounded memory."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import IO, NamedTuple

import numpy as np

from hyperpursuit.auto.spatial import PULL_REACH, Neighbourhood
from hyperpursuit.core.echo import EchoStep, Fields
from hyperpursuit.core.labels import Seeds
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Image, Progress, Window, grouped, silently
from hyperpursuit.core.scores import NO_DATA
from hyperpursuit.kernels.threads import ordered_map

# The bytes that all threads' work in hand may take together, and that one thread's may.
_MEMORY, _THREAD_MEMORY = 450 * 2**20, 200 * 2**20
# ECHO has no bounded reach. To score a few pixels, it gets this margin around them.
_ECHO_MARGIN = 32


class Strip(NamedTuple):
    """Whole rows of the map: class indices, REJECTED or NO_DATA; and the winner's posterior."""

    top: int
    decisions: np.ndarray
    confidence: np.ndarray | None


def map_strips(
    model: Model,
    image: Image,
    seeds: Seeds | None = None,
    *,
    confidence: bool = False,
    block_rows: int | None = None,
    spool: IO[bytes] | None = None,
    progress: Progress = silently,
) -> Iterator[Strip]:
    """Yield the map, which does not depend on `block_rows`. ECHO parks its rows in `spool`."""
    if isinstance(model.spatial, EchoStep):
        yield from _echo_strips(
            model, model.spatial, image, block_rows, spool or io.BytesIO(), progress
        )
        return
    if model.spatial is None:
        height, width = block_rows or image.read_shape[0], image.shape[1]
        tiles, held = image.whole.cut(height, width), 8 * height * width
    else:
        side = _tile_side(model)
        tiles, held = image.whole.cut(block_rows or side, side), _THREAD_MEMORY
    work = partial(_map_window, model, image, seeds, confidence)
    results = progress(ordered_map(work, tiles, _threads(image, held)), len(tiles), "Mapping")
    for top, row in groupby(zip(tiles, results, strict=True), key=lambda pair: pair[0].top):
        planes = np.concatenate([result for _, result in row], axis=2)
        yield Strip(top, planes[0].astype(np.int16, copy=False), planes[1] if confidence else None)


def class_numbers(
    model: Model, image: Image, seeds: Seeds | None, classes: np.ndarray
) -> np.ndarray:
    """Return the whole map in memory, with 0 for rejected and no-data pixels."""
    decisions = np.vstack([strip.decisions for strip in map_strips(model, image, seeds)])
    return np.append(classes, [0, 0])[decisions]


def decisions_at(
    model: Model, image: Image, seeds: Seeds | None, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """Return the decisions at a few pixels, from the windows around them alone."""
    decisions = np.empty(len(rows), np.int16)
    side = _tile_side(model)
    for window, members in grouped(rows, columns, side, side):
        if isinstance(model.spatial, EchoStep):
            window = window.grown(_ECHO_MARGIN, image.whole)
            width, (scores,) = model.spatial.cell_width, model.mixture
            window = window._replace(
                top=window.top // width * width, left=window.left // width * width
            )
            distances = _distances(model, image, window)
            found = model.spatial.decide(distances, scores, model.threshold, window.shape[1])
        else:
            found = _map_window(model, image, seeds, False, window)[0]
        decisions[members] = found[rows[members] - window.top, columns[members] - window.left]
    return decisions


def posterior_image(model: Model, image: Image) -> np.ndarray:
    """Return the posteriors (rows, columns, classes), with no seeds."""
    side = _tile_side(model)
    planes = np.empty((model.n_classes, *image.shape[:2]), np.float32)
    for tile in image.whole.cut(side, side):
        planes[:, *tile.slices()] = _posteriors(model, image, None, tile)
    return np.moveaxis(planes, 0, 2)


def _posteriors(model: Model, image: Image, seeds: Seeds | None, window: Window) -> np.ndarray:
    """Return planes (classes, rows, columns), NaN where there is no data."""
    step = model.spatial
    if not isinstance(step, Neighbourhood):
        return image.reduced(
            window, model.bands, lambda pixels: model.posteriors(model.features(pixels))
        )
    margin = step.reach
    if seeds is not None and step.label_pull:
        near = window.grown(step.posterior_steps + PULL_REACH, image.whole)
        margin += PULL_REACH * bool(near.holds(seeds.rows, seeds.columns).any())
    outer = window.grown(margin, image.whole)
    features = image.reduced(outer, model.bands, model.features.in_float32)
    planes = step.posteriors(
        features, model.mixture, model.temperature, seeds and seeds.within(outer)
    )
    return planes[:, *window.slices(outer)]


def _tile_side(model: Model) -> int:
    """Return the side of the largest tile that one thread may hold with the widest margin."""
    pixels = _THREAD_MEMORY / (4 * (2 * len(model.components) + model.n_classes) + 100)
    return max(128, int(pixels**0.5) - 3 * PULL_REACH)


def _map_window(
    model: Model, image: Image, seeds: Seeds | None, confidence: bool, window: Window
) -> np.ndarray:
    """Return the plane of decisions, and then that of confidence if it is wanted or free."""
    if model.spatial is not None:
        posteriors = _posteriors(model, image, seeds, window)
        top = np.minimum(posteriors.max(axis=0), 1)
        return np.array([np.where(np.isnan(top), NO_DATA, posteriors.argmax(axis=0)), top], "f4")

    def decide(pixels: np.ndarray) -> np.ndarray:
        features = model.features(pixels)
        if not confidence:
            return model.decide(features)
        return np.column_stack([model.decide(features), model.posteriors(features).max(axis=1)])

    planes = image.reduced(window, model.bands, decide, NO_DATA)
    if confidence:
        planes[1, planes[0] == NO_DATA] = np.nan
    return planes


def _distances(model: Model, image: Image, window: Window) -> np.ndarray:
    distances = model.mixture[0].distances
    planes = image.reduced(window, model.bands, lambda pixels: distances(model.features(pixels)))
    return planes.reshape(len(planes), -1).T


def _echo_strips(
    model: Model,
    step: EchoStep,
    image: Image,
    block_rows: int | None,
    spool: IO[bytes],
    progress: Progress,
) -> Iterator[Strip]:
    row_bytes = 8 * model.n_classes * image.shape[1]
    parts = -(-3 * row_bytes * image.read_shape[0] // _THREAD_MEMORY)
    height = block_rows or image.read_shape[0] // parts
    height = max(1, height // step.cell_width) * step.cell_width
    windows = image.whole.cut(height, image.shape[1])
    fields = Fields(step, model.mixture[0], model.threshold, image.shape[1])
    threads = _threads(image, 3 * height * row_bytes)
    strips = ordered_map(partial(_distances, model, image), windows, threads)
    for distances in progress(strips, len(windows), "Mapping"):
        spool.write(fields.push(distances).data)
    spool.seek(0)
    codes = (np.frombuffer(spool.read(4 * w.shape[0] * w.shape[1]), np.int32) for w in windows)
    for window, decisions in zip(windows, fields.resolve(codes), strict=True):
        yield Strip(window.top, decisions.reshape(window.shape), None)


def _threads(image: Image, held: int) -> int:
    """Return how many threads fit in memory, if each holds `held` bytes and one read."""
    read = int(np.prod(image.read_shape)) * image.shape[2] * image.dtype.itemsize
    return max(1, _MEMORY // (held + 3 * read))
