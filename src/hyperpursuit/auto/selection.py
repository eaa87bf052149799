"""Try each use of neighbours on held-out training pixels, and choose one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hyperpursuit.auto.ellipsoids import Samples
from hyperpursuit.auto.spatial import (
    Neighbourhood,
    mixed_posteriors,
    nearness,
    step_costs,
)
from hyperpursuit.core.folds import Fold
from hyperpursuit.core.labels import Training, evenly
from hyperpursuit.core.scene import Image, Progress, Window, grouped
from hyperpursuit.core.scores import ClassScores
from hyperpursuit.kernels.mahalanobis import Projector

# Labels are studied in groups of this side, with this margin.
_GROUP_SIDE, _MARGIN = 256, 24
# A scene is made of fields if its classes, this many pixels apart, agree with this kappa.
_LAG, _FIELD_KAPPA = 5, 0.35
# Standard errors by which validation must beat the default: in fields, and in other scenes.
_TO_USE_LESS, _TO_USE_MORE = 1.0, 2.0
_MOST_ADOPTED = 1000


class Surroundings(NamedTuple):
    """What the neighbours of the training pixels say."""

    # (steps, pixels, features): the features after each candidate's smoothing.
    features: np.ndarray
    # (classes, pixels): each class's nearness, from the labels of the pixel's other folds.
    nearness: np.ndarray
    # Unlabelled pixels that lie in a label's field, and the training pixel nearest to each.
    adopted: Samples
    sponsors: np.ndarray


def look_around(
    image: Image,
    training: Training,
    project: Projector,
    steps: Sequence[Neighbourhood],
    folds: Sequence[Fold],
    adopt_above: float,
    progress: Progress,
) -> Surroundings:
    """Read the scene around the labels. Pixels nearer a class than `adopt_above` are adopted."""
    n_classes, count = len(training.classes), len(training.rows)
    features = np.empty((len(steps), count, project.n_features))
    near = np.zeros((n_classes, count))

    def study(group: tuple[Window, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        window, own = group[0].grown(_MARGIN, image.whole), group[1]
        raw = image.reduced(window, training.bands, project.in_float32)
        contrasts = steps[0].contrasts(raw)
        at = training.rows - window.top, training.columns - window.left
        for place, step in enumerate(steps):
            features[place, own] = step.smoothed(raw, contrasts)[:, at[0][own], at[1][own]].T
        costs = step_costs(contrasts)
        for fold in folds if any(step.label_pull for step in steps) else []:
            held, seeds = own[fold.held[own]], training.seeds.subset(fold.kept).within(window)
            for index in np.unique(seeds.members) if len(held) else []:
                near[index, held] = nearness(seeds, index, costs)[at[0][held], at[1][held]]
        return _adopt(raw, costs, training, window, own, adopt_above)

    groups = list(grouped(training.rows, training.columns, _GROUP_SIDE, _GROUP_SIDE))
    found = list(progress(map(study, groups), len(groups), "Fitting"))
    adopted, sponsors = (np.concatenate(part) for part in zip(*found, strict=True))
    return Surroundings(features, near, Samples(adopted, training.members[sponsors]), sponsors)


def _adopt(
    raw: np.ndarray,
    costs: np.ndarray,
    training: Training,
    window: Window,
    own: np.ndarray,
    above: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the features of the pixels that the labels `own` adopt, and each one's sponsor."""
    if above >= 1:
        return np.empty((0, len(raw))), own[:0]
    from scipy.ndimage import distance_transform_edt  # Slow to import, and seldom needed.

    seeds, best = training.seeds.within(window), np.full(window.shape, above, np.float32)
    sponsors = np.full(window.shape, -1)
    for index in np.unique(seeds.members):
        near, mine = nearness(seeds, index, costs), own[training.members[own] == index]
        owners = np.full(window.shape, -1)
        owners[training.rows[mine] - window.top, training.columns[mine] - window.left] = mine
        if len(mine):
            owners = owners[*distance_transform_edt(owners < 0, None, False, True)]
        sponsors, best = np.where(near > best, owners, sponsors), np.maximum(best, near)
    sponsors[seeds.rows, seeds.columns] = -1
    rows, columns = np.nonzero(sponsors >= 0)
    some = evenly(training.members[sponsors[rows, columns]], _MOST_ADOPTED)
    return raw[:, rows[some], columns[some]].T, sponsors[rows[some], columns[some]]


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


def choose_trial(losses: np.ndarray, in_fields: bool) -> int:
    """Choose from `losses` (trials, blocks), whose trials use ever more neighbours.

    A few blocks give a noisy verdict. So the default, which is the last trial for a scene of
    fields and else the first, stands unless another is clearly better.
    """
    default = len(losses) - 1 if in_fields else 0
    gains = losses[default] - losses
    errors = gains.std(axis=1, ddof=1) * np.sqrt(gains.shape[1]) if gains.shape[1] > 1 else np.inf
    clear = gains.sum(axis=1) > (_TO_USE_LESS if in_fields else _TO_USE_MORE) * errors + 1e-9
    return int(np.argmax(gains.sum(axis=1) * clear)) if clear.any() else default
