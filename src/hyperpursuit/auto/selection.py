"""Try each use of neighbours on held-out training pixels, and choose one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hyperpursuit.auto.spatial import (
    Neighbourhood,
    affinity,
    step_costs,
)
from hyperpursuit.core.folds import Fold
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.scene import Progress, Scene, Window, grouped
from hyperpursuit.core.scores import ClassScores, mixed_posteriors
from hyperpursuit.kernels.mahalanobis import Projector

# Labels are studied in groups of this side, with this margin.
_GROUP_SIDE, _MARGIN = 256, 24
# A scene is made of fields if its classes, this many pixels apart, agree with this kappa.
_LAG, _FIELD_KAPPA = 5, 0.35
# Standard errors by which validation must beat the default: in fields, and in other scenes.
_TO_USE_LESS, _TO_USE_MORE = 1.0, 2.0
_MOST_PSEUDO_LABELS = 1000


class Surroundings(NamedTuple):
    """What the neighbours of the training pixels say."""

    # (steps, pixels, features): the features after each candidate's smoothing.
    features: np.ndarray
    # (classes, pixels): each class's affinity, from the labels of the pixel's other folds.
    affinity: np.ndarray
    # Unlabelled pixels that lie in a label's field, and the training pixel nearest to each.
    pseudo_labels: Labels
    sources: np.ndarray


def look_around(
    scene: Scene,
    training: Labels,
    project: Projector,
    steps: Sequence[Neighbourhood],
    folds: Sequence[Fold],
    pseudo_label_above: float,
    progress: Progress,
) -> Surroundings:
    """Read the scene around the labels. An affinity over `pseudo_label_above` is a pseudo-label."""
    n_classes, count = len(training.counts), len(training.rows)
    features = np.empty((len(steps), count, project.n_features))
    near = np.zeros((n_classes, count))

    def study(group: tuple[Window, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        window, own = group[0].grown(_MARGIN, scene.whole), group[1]
        raw = scene.reduced(window, training.bands, project.in_float32)
        contrasts = steps[0].contrasts(raw)
        at = training.rows - window.top, training.columns - window.left
        for place, step in enumerate(steps):
            features[place, own] = step.smoothed(raw, contrasts)[:, at[0][own], at[1][own]].T
        costs = step_costs(contrasts)
        for fold in folds if any(step.propagation_weight for step in steps) else []:
            held, kept = own[fold.held[own]], training.within(window, fold.kept)
            for index in np.unique(kept.class_index) if len(held) else []:
                near[index, held] = affinity(kept, index, costs)[at[0][held], at[1][held]]
        return _pseudo_labels(raw, costs, training, window, own, pseudo_label_above)

    groups = list(grouped(training.rows, training.columns, _GROUP_SIDE, _GROUP_SIDE))
    found = list(progress(map(study, groups), len(groups), "Fitting"))
    pseudo_labels, sources = (np.concatenate(part) for part in zip(*found, strict=True))
    return Surroundings(
        features, near, replace(training.subset(sources), spectra=pseudo_labels), sources
    )


def _pseudo_labels(
    raw: np.ndarray,
    costs: np.ndarray,
    training: Labels,
    window: Window,
    own: np.ndarray,
    above: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the features of the pixels that the labels `own` pseudo-label, and their sources."""
    if above >= 1:
        return np.empty((0, len(raw))), own[:0]
    from scipy.ndimage import distance_transform_edt  # Slow to import, and seldom needed.

    nearby, best = training.within(window), np.full(window.shape, above, np.float32)
    sources = np.full(window.shape, -1)
    for index in np.unique(nearby.class_index):
        near, mine = affinity(nearby, index, costs), own[training.class_index[own] == index]
        owners = np.full(window.shape, -1)
        owners[training.rows[mine] - window.top, training.columns[mine] - window.left] = mine
        if len(mine):
            owners = owners[*distance_transform_edt(owners < 0, None, False, True)]
        sources, best = np.where(near > best, owners, sources), np.maximum(best, near)
    sources[nearby.rows, nearby.columns] = -1
    rows, columns = np.nonzero(sources >= 0)
    some = evenly(training.class_index[sources[rows, columns]], _MOST_PSEUDO_LABELS)
    return raw[:, rows[some], columns[some]].T, sources[rows[some], columns[some]]


def has_fields(
    patches: Sequence[np.ndarray], step: Neighbourhood, mixture: Sequence[ClassScores]
) -> bool:
    """Say whether the classes, as mapped in the patches, come in stretches of many pixels."""
    pairs = []
    for raw in patches:
        planes = mixed_posteriors(step.smoothed(raw, step.contrasts(raw)), mixture, 1)
        classes = np.where(np.isnan(raw[0]), -1, planes.argmax(axis=0))
        pairs += [np.stack([c[_LAG:].ravel(), c[:-_LAG].ravel()]) for c in (classes, classes.T)]
    joined = np.concatenate(pairs, axis=1)
    first, second = joined[:, joined.min(axis=0) >= 0]
    if not len(first):
        return False
    chance = np.sum((np.bincount(first) / len(first)) ** 2)
    return bool(np.mean(first == second) - chance > _FIELD_KAPPA * (1 - chance))


def choose_candidate(losses: np.ndarray, in_fields: bool) -> int:
    """Choose from `losses` (candidates, blocks), whose candidates use ever more neighbours.

    A few blocks give a noisy verdict. So the default, which is the last candidate for a scene of
    fields and else the first, stands unless another is clearly better.
    """
    default = len(losses) - 1 if in_fields else 0
    gains = losses[default] - losses
    errors = gains.std(axis=1, ddof=1) * np.sqrt(gains.shape[1]) if gains.shape[1] > 1 else np.inf
    clear = gains.sum(axis=1) > (_TO_USE_LESS if in_fields else _TO_USE_MORE) * errors + 1e-9
    return int(np.argmax(gains.sum(axis=1) * clear)) if clear.any() else default
