"""Pass over a scene once, and keep a sample of the pixels that might be worth labelling."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from hyperpursuit.assessment.chips import lattice
from hyperpursuit.auto.ensemble import FEATURE_STEPS
from hyperpursuit.auto.features import Features, fit_features
from hyperpursuit.auto.fit import AutoFit
from hyperpursuit.auto.spatial import Edges
from hyperpursuit.core.labels import Labels, evenly, gather_training, labels_at
from hyperpursuit.core.mapping import posteriors_in, thread_limit, tile_side
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Progress, Scene, Window, silently
from hyperpursuit.errors import InputError
from hyperpursuit.kernels.constants import NO_DATA, REJECTED
from hyperpursuit.kernels.diffusion import smooth
from hyperpursuit.kernels.threads import one_blas_thread, ordered_map

# The scene is known by this many pixels, and the labels by this many.
_CANDIDATES, _MOST_LABELS = 2000, 4000
# Spectra are compared in this many MNF features, evened out so that brightness does not rule.
_FEATURES, _EVENING = 16, 0.25
# The doubt of a pixel is 1 less the margin between its two likeliest classes, plus this.
_LEAST_DOUBT = 0.05
FULL_DOUBT = 1 + _LEAST_DOUBT
# The side of a tile, if there is no model to ask.
_TILE_SIDE = 512

# The scene's spectra have a spread of about 1. Classes are places in the labels' legend.
_PIXEL = np.dtype([
    ("place", "i4", 2), ("spectrum", "f4", _FEATURES), ("guess", "i4"), ("rival", "i4"),
    ("doubt", "f4"), ("odds", "f4"), ("priority", "f4"),
])  # fmt: skip


class Survey(NamedTuple):
    """Records of some pixels, the number of pixels that each stands for, and records of the labels.

    A label's `guess` is its own class. `preview` is the thinned map, if there is a model.
    """

    candidates: np.ndarray
    areas: np.ndarray
    labelled: np.ndarray
    preview: np.ndarray | None


class _Verdict(NamedTuple):
    """Planes of a tile. `features` are smoothed."""

    features: np.ndarray
    guess: np.ndarray
    rival: np.ndarray
    doubt: np.ndarray


@one_blas_thread()
def survey(
    scene: Scene,
    labels: Labels | None,
    hidden: Callable[[Window], np.ndarray | None],
    drop_bands: Sequence[int] = (),
    step: int = 1,
    progress: Progress = silently,
) -> Survey:
    """Sample the pixels that are neither labelled nor `hidden`, and thin the map by `step`.

    Doubtful and unusual pixels are likelier to be kept, and stand for fewer others. This is
    priority sampling (Duffield, Lund and Thorup 2007), which needs no second pass.
    """
    features, model, judge = _fit(scene, labels, drop_bands, progress)
    sample = features.sample[:, :_FEATURES].astype(np.float32)
    variances = np.maximum(sample.var(axis=0), 1)
    scales = variances**-_EVENING / np.sqrt(np.sum(variances ** (1 - 2 * _EVENING)))
    preview = np.full([-(-size // step) for size in scene.shape[:2]], NO_DATA, np.int16)
    most = _MOST_LABELS // len(labels.counts) + 2 if labels else 0
    some = labels and labels.subset(evenly(labels.class_index, most))

    def visit(tile: Window) -> tuple[np.ndarray, np.ndarray]:
        planes, guess, rival, doubt = judge(tile)
        planes = (planes[:_FEATURES] - sample.mean(axis=0)[:, None, None]) * scales[:, None, None]
        thinned = guess[-tile.top % step :: step, -tile.left % step :: step]
        top, left = -(-tile.top // step), -(-tile.left // step)
        preview[top : top + len(thinned), left : left + thinned.shape[1]] = thinned
        odds = doubt * (1 + np.minimum(np.einsum("fij,fij->ij", planes, planes), 16))
        chance = np.random.default_rng([tile.top, tile.left, len(labels or ())]).random(tile.shape)
        priority = np.where(guess == NO_DATA, 0, odds / (1 - chance))
        if (closed := hidden(tile)) is not None:
            priority[closed] = 0

        def records(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
            found = np.zeros(len(rows), _PIXEL)
            found["place"] = np.column_stack([rows + tile.top, columns + tile.left])
            found["spectrum"][:, : len(planes)] = planes[:, rows, columns].T
            found["guess"], found["rival"] = guess[rows, columns], rival[rows, columns]
            found["doubt"], found["odds"] = doubt[rows, columns], odds[rows, columns]
            found["priority"] = priority[rows, columns]
            return found

        labelled = np.zeros(0, _PIXEL)
        if labels and some:
            every, own = labels.within(tile), some.within(tile)
            priority[every.rows, every.columns] = 0
            own = own.subset(guess[own.rows, own.columns] != NO_DATA)
            labelled = records(own.rows, own.columns)
            labelled["guess"] = own.class_index
        return records(*np.divmod(_highest(priority.ravel()), tile.shape[1])), labelled

    kept, labelled = np.zeros(0, _PIXEL), []
    tiles = scene.whole.cut(*[tile_side(model) if model else _TILE_SIDE] * 2)
    visits = ordered_map(visit, tiles, thread_limit(scene))
    for found, own in progress(visits, len(tiles), "Surveying"):
        kept = np.append(kept, found)
        kept = kept[_highest(kept["priority"])]
        labelled.append(own)
    if not len(kept):
        raise InputError("Every pixel is nodata, outside `mask`, or labelled already.")
    areas = np.maximum(kept["priority"].min() * (len(kept) == _CANDIDATES) / kept["odds"], 1)
    return Survey(kept, areas, np.concatenate(labelled), preview if model else None)


def _highest(priorities: np.ndarray) -> np.ndarray:
    count = min(_CANDIDATES, int(np.count_nonzero(priorities)))
    return np.sort(np.argpartition(-priorities, max(count - 1, 0))[:count])


def _fit(
    scene: Scene, labels: Labels | None, drop_bands: Sequence[int], progress: Progress
) -> tuple[Features, Model | None, Callable[[Window], _Verdict]]:
    """Fit `auto` to the classes that have two labels, or else its features alone."""
    if labels is None or len(learnt := np.flatnonzero(labels.counts >= 2)) < 2:
        features = fit_features(scene, _any_pixels(scene, drop_bands))
        return features, None, partial(_unjudged, scene, features)
    if len(learnt) < len(labels.counts):
        usable = labels.subset(labels.counts[labels.class_index] >= 2)
        labels = labels_at(labels.shape, usable.positions, usable.numbers, labels.legend.named)
    training, _ = gather_training(scene, labels, drop_bands)
    fit = AutoFit(scene, training, progress=progress)
    return fit.features, fit.model(), partial(_judged, scene, training, fit.model(), learnt)


def _any_pixels(scene: Scene, drop_bands: Sequence[int]) -> Labels:
    """Return pixels from all over the scene, in two arbitrary classes, to stand in for labels."""
    for count in (300, 10_000):  # The second try is for a scene that is nearly all nodata.
        positions = np.unique(lattice(scene, count) @ [scene.shape[1], 1])
        numbers = 1 + np.random.default_rng(0).permutation(len(positions)) % 2
        if len(positions) >= 4:
            labels = labels_at(scene.shape, positions, numbers)
            spectra = scene.spectra(labels.rows, labels.columns)
            known = ~np.isnan(spectra).all(axis=1)
            if (
                labels.subset(known).counts.min() >= 2
                and np.ptp(np.nan_to_num(spectra[known]), axis=0).any()
            ):
                return gather_training(scene, labels.subset(known), drop_bands)[0]
    raise InputError(f"{scene.name} has too few pixels with data that differ to choose among.")


def _unjudged(scene: Scene, features: Features, tile: Window) -> _Verdict:
    outer = tile.grown(FEATURE_STEPS, scene.whole)
    planes = features.read(scene, outer)[:_FEATURES]
    contrasts, no_data = Edges(planes, features.edge_weights).contrasts, np.isnan(planes[0])
    planes[:, no_data] = 0
    smooth(planes, contrasts, FEATURE_STEPS)
    guess = np.where(no_data[tile.slices(outer)], NO_DATA, REJECTED)
    return _Verdict(planes[:, *tile.slices(outer)], guess, guess, np.full(tile.shape, FULL_DOUBT))


def _judged(
    scene: Scene, training: Labels, model: Model, classes: np.ndarray, tile: Window
) -> _Verdict:
    planes, rejected, _, features = posteriors_in(model, scene, training, tile)
    assert features is not None and rejected is not None
    winner, first = planes.argmax(axis=0), planes.max(axis=0)
    np.put_along_axis(planes, winner[None], 0, axis=0)
    doubt = FULL_DOUBT - np.where(rejected, 0, first - planes.max(axis=0))
    guess = np.select([np.isnan(first), rejected], [NO_DATA, REJECTED], classes[winner])
    return _Verdict(features, guess, classes[planes.argmax(axis=0)], doubt)
