"""Map a scene with a model, from the top down, in bounded memory."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import IO, NamedTuple

import numpy as np

from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.model import Model, Posteriors
from hyperpursuit.core.scene import Progress, Scene, Window, silently
from hyperpursuit.core.scores import ClassScores
from hyperpursuit.kernels.constants import NO_DATA, REJECTED
from hyperpursuit.kernels.threads import ordered_map, thread_count

# The bytes that all threads' work in hand may take together, and that one thread's may.
_MEMORY, _THREAD_MEMORY = 450 * 2**20, 200 * 2**20
# A tile of fewer rows is not cut for another thread's sake, as its margins would outweigh that.
_LEAST_SPLIT = 256
# Whoever takes a strip makes several copies of it, so a wide row of tiles comes in pieces.
_STRIP_PIXELS = 2**20


class Strip(NamedTuple):
    """Whole rows of the map: class indices, REJECTED or NO_DATA; the confidence; the novelty."""

    top: int
    decisions: np.ndarray
    confidence: np.ndarray | None
    novelty: np.ndarray | None = None


def map_strips(
    model: Model,
    scene: Scene,
    training: Labels | None = None,
    *,
    confidence: bool = False,
    novelty: bool = False,
    block_rows: int | None = None,
    spool: IO[bytes] | None = None,
    progress: Progress = silently,
) -> Iterator[Strip]:
    """Yield the map, which does not depend on `block_rows`. ECHO parks its rows in `spool`."""
    if isinstance(model.spatial, EchoStep):
        yield from echo_strips(
            model.spatial, model.mixture[0], model.threshold, scene,
            partial(_distances, model, scene), block_rows, spool, progress,
        )  # fmt: skip
        return
    if model.spatial is None:
        height, width = block_rows or scene.read_shape[0], scene.shape[1]
        tiles, held = scene.whole.cut(height, width), 8 * height * width
    else:
        height, width = _even_tile(scene, tile_side(model))
        tiles, held = scene.whole.cut(block_rows or height, width), _THREAD_MEMORY
    work = partial(_map_window, model, scene, training, confidence, novelty)
    results = progress(ordered_map(work, tiles, thread_limit(scene, held)), len(tiles), "Mapping")
    for top, row in groupby(zip(tiles, results, strict=True), key=lambda pair: pair[0].top):
        parts, step = [result for _, result in row], -(-_STRIP_PIXELS // scene.shape[1])
        for first in range(0, parts[0].shape[1], step):
            planes = np.concatenate([part[:, first : first + step] for part in parts], axis=2)
            if confidence and model.calibration:
                planes[1] = model.calibration(planes[1])
            yield Strip(
                top + first, planes[0].astype(np.int16, copy=False),
                planes[1] if confidence else None, planes[2] if novelty else None,
            )  # fmt: skip


def class_numbers(model: Model, scene: Scene, training: Labels | None = None) -> np.ndarray:
    """Return the whole map in memory, with the legend's blank where there is no class."""
    decisions = np.vstack([strip.decisions for strip in map_strips(model, scene, training)])
    return np.append(model.legend.numbers, [model.legend.blank] * 2)[decisions]


def posterior_image(model: Model, scene: Scene) -> np.ndarray:
    """Return the posteriors (rows, columns, classes), without label propagation."""
    side = tile_side(model)
    planes = np.empty((model.n_classes, *scene.shape[:2]), np.float32)
    for tile in scene.whole.cut(side, side):
        planes[:, *tile.slices()] = posteriors_in(model, scene, None, tile).planes
    return np.moveaxis(planes, 0, 2)


def posteriors_in(
    model: Model, scene: Scene, training: Labels | None, window: Window, novelty: bool = False
) -> Posteriors:
    """Judge one window, of at most `tile_side` rows and columns if memory is to be bounded."""
    if model.spatial is None or isinstance(model.spatial, EchoStep):
        return Posteriors(
            scene.reduced(window, model.bands, lambda x: model.posteriors(model.features(x)))
        )
    return model.spatial.posteriors(model, scene, window, training, novelty)


def tile_side(model: Model) -> int:
    if model.spatial is None or isinstance(model.spatial, EchoStep):
        return int((_THREAD_MEMORY / (24 * model.n_classes + 100)) ** 0.5)
    return model.spatial.tile_side(model, _THREAD_MEMORY)


def _even_tile(scene: Scene, side: int) -> tuple[int, int]:
    """Return the shape of tiles that are all alike, and that leave no thread idle for long."""
    (rows, columns, _), threads = scene.shape, min(thread_count(), thread_limit(scene))
    down, across = -(-rows // side), -(-columns // side)
    while down * across % threads and down * across < 4 * threads and rows > down * _LEAST_SPLIT:
        down += 1
    return -(-rows // down), -(-columns // across)


def _map_window(
    model: Model,
    scene: Scene,
    training: Labels | None,
    confidence: bool,
    novelty: bool,
    window: Window,
) -> np.ndarray:
    """Return the plane of decisions; then of confidence and of novelty, as far as wanted."""
    if model.spatial is not None:
        found = posteriors_in(model, scene, training, window, novelty)
        top, decisions = np.minimum(found.planes.max(axis=0), 1), found.planes.argmax(axis=0)
        if found.rejected is not None and not model.assign_all:
            decisions[found.rejected] = REJECTED
        decisions[np.isnan(top)] = NO_DATA
        if not (confidence or novelty):
            return decisions[None].astype(np.int16)
        return np.array([decisions, top, *[found.novelty] * novelty], np.float32)

    def decide(pixels: np.ndarray) -> np.ndarray:
        features = model.features(pixels)
        if not confidence:
            return model.decide(features)
        return np.column_stack([model.decide(features), model.posteriors(features).max(axis=1)])

    planes = scene.reduced(window, model.bands, decide, NO_DATA)
    if confidence:
        planes[1, planes[0] == NO_DATA] = np.nan
    return planes


def _distances(model: Model, scene: Scene, window: Window) -> np.ndarray:
    distances = model.mixture[0].distances
    return scene.reduced(window, model.bands, lambda pixels: distances(model.features(pixels)))


def echo_strips(
    step: EchoStep,
    scores: ClassScores,
    threshold: float | None,
    scene: Scene,
    distances: Callable[[Window], np.ndarray],
    block_rows: int | None = None,
    spool: IO[bytes] | None = None,
    progress: Progress = silently,
) -> Iterator[Strip]:
    """Run ECHO down a scene. `distances` returns a window's D, as one plane for each class."""
    columns = scene.shape[1]
    row_bytes = 8 * len(scores.means) * columns
    parts = -(-3 * row_bytes * scene.read_shape[0] // _THREAD_MEMORY)
    height = block_rows or scene.read_shape[0] // parts
    height = max(1, height // step.cell_width) * step.cell_width
    windows = scene.whole.cut(height, columns)
    planes = ordered_map(distances, windows, thread_limit(scene, 3 * height * row_bytes))
    strips = (part.reshape(len(part), -1).T for part in progress(planes, len(windows), "Mapping"))
    decided = step.decide(strips, scores, threshold, columns, spool)
    for window, decisions in zip(windows, decided, strict=True):
        yield Strip(window.top, decisions, None)


def thread_limit(scene: Scene, held: int = _THREAD_MEMORY) -> int:
    """Return how many threads fit in memory, if each holds `held` bytes and one read."""
    read = int(np.prod(scene.read_shape)) * scene.shape[2] * scene.dtype.itemsize
    return max(1, _MEMORY // (held + 3 * read))
