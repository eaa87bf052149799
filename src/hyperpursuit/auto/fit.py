"""The method with no settings: noise-ordered features, heavy-tailed classes, and neighbours."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.auto import ellipsoids
from hyperpursuit.auto.ellipsoids import Choice, Samples
from hyperpursuit.auto.mnf import noise_ordered
from hyperpursuit.auto.selection import Surroundings, choose_trial, has_fields, look_around
from hyperpursuit.auto.spatial import Neighbourhood
from hyperpursuit.auto.survey import Reduction, survey_scene
from hyperpursuit.core.folds import Fold, halved_blocks, spatial_blocks, spatial_folds
from hyperpursuit.core.labels import Training, evenly
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Image, Progress, silently
from hyperpursuit.kernels.mahalanobis import Projector
from hyperpursuit.kernels.threads import one_blas_thread

# Validation here compares settings, and cannot spare the pixels that a wider guard would cost.
_GUARD = 1
# Held-out pixels times classes. More would take memory, and settle nothing further.
_MOST_SCORES = 200_000


class Recipe(NamedTuple):
    """The parts of the method. Only the ablation changes them."""

    reduction: Reduction = noise_ordered
    degrees: float = 10.0
    # With few labels the best shape is uncertain, and the mean of the best few is safer.
    mixed: int = 5
    # The candidates: steps of smoothing for features and for posteriors, and the labels' pull.
    levels: Sequence[tuple[int, int, float]] = ((0, 0, 0), (1, 0, 0), (4, 0, 0), (6, 32, 5.0))
    # A per-pixel model also learns from the pixels that lie this near to a label.
    adopt_above: float = 0.8


@one_blas_thread()
def fit_auto(
    image: Image,
    training: Training,
    spatial: bool = True,
    recipe: Recipe = Recipe(),  # noqa: B008  # A tuple cannot change.
    progress: Progress = silently,
) -> tuple[Model, dict[str, Any]]:
    """Return the model, and what was picked. Without `spatial` it maps each pixel alone."""
    survey = survey_scene(image, training, recipe.reduction)
    project = Projector(survey.components, training.bands, survey.centre)
    steps = [Neighbourhood(survey.edge_weights, *level) for level in recipe.levels]
    blocks = halved_blocks(training, spatial_blocks(training))
    scored = np.zeros(len(blocks), bool)
    scored[evenly(training.members, max(10, _MOST_SCORES // len(training.classes) ** 2))] = True
    folds = [Fold(kept, held & scored) for kept, held in spatial_folds(training, blocks, _GUARD)]
    adopt_above = 1 if spatial else recipe.adopt_above
    around = look_around(image, training, project, steps, folds, adopt_above, progress)
    samples = [Samples(features, training.members) for features in around.features]
    choose = partial(
        ellipsoids.choose_shapes,
        label_counts=training.counts,
        degrees=recipe.degrees,
        count=recipe.mixed,
    )
    choices = [
        choose(
            own,
            folds,
            smoothing_steps=step.feature_steps,
            pull=step.label_pull * around.nearness if step.label_pull else None,
        )
        for own, step in zip(samples, steps, strict=True)
    ]
    light = min(1, len(steps) - 1)
    probe = ellipsoids.fit_mixture(samples[light], choices[light], recipe.degrees)
    level = choose_trial(
        _by_block(choices, blocks, folds), has_fields(survey.patches, steps[light], probe)
    )
    step, chosen, choice = steps[level], samples[level], choices[level]
    if not spatial:
        chosen, choice = samples[0], choices[0]
        if step.label_pull:
            chosen, wider_folds = _with_adopted(chosen, around, folds)
            choice = choose(chosen, wider_folds)
    model = Model(
        training.bands,
        survey.centre,
        survey.components,
        tuple(ellipsoids.fit_mixture(chosen, choice, recipe.degrees)),
        choice.temperature,
        spatial=step if spatial and step.reach else None,
    )
    return model, {
        "spatial": spatial,
        "validated": bool(folds),
        "shapes": [shape._asdict() for shape in choice.shapes],
        "smoothing_steps": step.reach * spatial,
        "label_pull": step.label_pull * spatial,
        "adopted_pixels": len(chosen.members) - len(training.members),
    }


def _by_block(choices: Sequence[Choice], blocks: np.ndarray, folds: Sequence[Fold]) -> np.ndarray:
    held = np.concatenate([blocks[:0], *(blocks[fold.held] for fold in folds)])
    places = np.unique(held, return_inverse=True)[1]
    return np.array([np.bincount(places, choice.losses) for choice in choices])


def _with_adopted(
    samples: Samples, around: Surroundings, folds: Sequence[Fold]
) -> tuple[Samples, list[Fold]]:
    """Add the adopted pixels. Each leaves a fold with its sponsor, and none is scored."""
    unscored = np.zeros(len(around.sponsors), bool)
    return Samples(*map(np.concatenate, zip(samples, around.adopted, strict=True))), [
        Fold(np.append(kept, kept[around.sponsors]), np.append(held, unscored))
        for kept, held in folds
    ]
