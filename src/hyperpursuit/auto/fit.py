"""The method with no settings: MNF features, heavy-tailed classes, and neighbours."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hyperpursuit.auto import ellipsoids
from hyperpursuit.auto.ellipsoids import Hyperparameters
from hyperpursuit.auto.mnf import Reduction, fit_mnf, mnf_components
from hyperpursuit.auto.selection import Surroundings, choose_candidate, has_fields, look_around
from hyperpursuit.auto.spatial import Neighbourhood
from hyperpursuit.core.folds import Fold, halved_blocks, spatial_blocks, spatial_folds
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Progress, Scene, silently
from hyperpursuit.kernels.mahalanobis import Projector
from hyperpursuit.kernels.threads import one_blas_thread

# Validation here compares settings, and cannot spare the pixels that a wider buffer would cost.
_BUFFER = 1
# Held-out pixels times classes. More would take memory, and settle nothing further.
_MOST_SCORES = 200_000


class Design(NamedTuple):
    """The parts of the method. Only the ablation changes them."""

    reduction: Reduction = mnf_components
    degrees: float = 10.0
    # With few labels the best regularisation is uncertain, and the mean of the best few is safer.
    mixed: int = 5
    # Steps of smoothing for features and for posteriors, and the weight of label propagation.
    candidates: Sequence[tuple[int, int, float]] = ((0, 0, 0), (1, 0, 0), (4, 0, 0), (6, 32, 5.0))
    # A per-pixel model also learns from the pixels that lie this near to a label.
    pseudo_label_above: float = 0.8


@one_blas_thread()
def fit_auto(
    scene: Scene,
    training: Labels,
    spatial: bool = True,
    design: Design = Design(),  # noqa: B008  # A tuple cannot change.
    progress: Progress = silently,
) -> Model:
    """Without `spatial`, the model maps each pixel alone."""
    mnf = fit_mnf(scene, training, design.reduction)
    project = Projector(mnf.components, training.bands, mnf.centre)
    steps = [Neighbourhood(mnf.edge_weights, *candidate) for candidate in design.candidates]
    blocks = halved_blocks(training, spatial_blocks(training))
    scored = np.zeros(len(blocks), bool)
    scored[evenly(training.class_index, max(10, _MOST_SCORES // len(training.counts) ** 2))] = True
    folds = [Fold(kept, held & scored) for kept, held in spatial_folds(training, blocks, _BUFFER)]
    pseudo_label_above = 1 if spatial else design.pseudo_label_above
    around = look_around(scene, training, project, steps, folds, pseudo_label_above, progress)
    samples = [replace(training, spectra=features) for features in around.features]
    choose = partial(
        ellipsoids.choose_hyperparameters,
        label_counts=training.counts,
        degrees=design.degrees,
        count=design.mixed,
    )
    choices = [
        choose(
            own,
            folds,
            smoothing_steps=step.feature_steps,
            propagated=step.propagation_weight * around.affinity
            if step.propagation_weight
            else None,
        )
        for own, step in zip(samples, steps, strict=True)
    ]
    light = min(1, len(steps) - 1)
    probe = ellipsoids.fit_mixture(samples[light], choices[light], design.degrees)
    candidate = choose_candidate(
        _by_block(choices, blocks, folds), has_fields(mnf.patches, steps[light], probe)
    )
    step, chosen, choice = steps[candidate], samples[candidate], choices[candidate]
    if not spatial:
        chosen, choice = samples[0], choices[0]
        if step.propagation_weight:
            chosen, wider_folds = _with_pseudo_labels(chosen, around, folds)
            choice = choose(chosen, wider_folds)
    method = {
        "name": "auto",
        "spatial": spatial,
        "validated": bool(folds),
        "regularisations": [each._asdict() for each in choice.regularisations],
        "smoothing_steps": step.reach * spatial,
        "label_propagation": step.propagation_weight * spatial,
        "pseudo_labels": len(chosen) - len(training),
    }
    return Model(
        training.bands,
        mnf.centre,
        mnf.components,
        tuple(ellipsoids.fit_mixture(chosen, choice, design.degrees)),
        training.legend,
        method,
        choice.temperature,
        spatial=step if spatial and step.reach else None,
    )


def _by_block(
    choices: Sequence[Hyperparameters], blocks: np.ndarray, folds: Sequence[Fold]
) -> np.ndarray:
    held = np.concatenate([blocks[:0], *(blocks[fold.held] for fold in folds)])
    places = np.unique(held, return_inverse=True)[1]
    return np.array([np.bincount(places, choice.losses) for choice in choices])


def _with_pseudo_labels(
    samples: Labels, around: Surroundings, folds: Sequence[Fold]
) -> tuple[Labels, list[Fold]]:
    """Add the pseudo-labels. A fold keeps one only if it keeps the label that it came from."""
    unscored = np.zeros(len(around.sources), bool)
    return samples.joined(around.pseudo_labels), [
        Fold(np.append(kept, kept[around.sources]), np.append(held, unscored))
        for kept, held in folds
    ]
