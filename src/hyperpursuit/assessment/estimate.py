"""Estimate a method's accuracy from its training pixels, by spatial cross-validation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hyperpursuit.assessment.accuracy import accuracy_of
from hyperpursuit.core.folds import BUFFER, N_FOLDS, spatial_blocks, spatial_folds
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.mapping import decisions_at
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Progress, Scene, silently
from hyperpursuit.errors import InputError


def estimate_accuracy(
    scene: Scene,
    training: Labels,
    fit: Callable[[Scene, Labels], Model],
    progress: Progress = silently,
) -> dict[str, Any]:
    """Fit afresh without each fold. Return the `accuracy`, or why there is `no_estimate`."""
    folds = spatial_folds(training, spatial_blocks(training))
    tested = np.zeros(len(training.counts), bool)
    for fold in folds:
        tested[training.class_index[fold.held]] = True
    if not tested.all():
        title = training.legend.short_titles[tested.argmin()]
        reason = f"class {title} is labelled in too few separate places to hold one out"
        return {"no_estimate": reason}
    truth, decisions = [], []
    for fold in progress(folds, len(folds), "Validating"):
        kept, held = training.subset(fold.kept), training.subset(fold.held)
        try:
            model = fit(scene, kept)
        except InputError:
            return {"no_estimate": "without a fold, a class is too small for the method"}
        if model.spatial is None:
            decisions.append(model.decide(model.features_of(held.spectra)))
        else:
            decisions.append(decisions_at(model, scene, kept, held.rows, held.columns))
        truth.append(held.numbers)
    scored = accuracy_of(np.concatenate(truth), np.concatenate(decisions), training.legend)
    source = f"up to {N_FOLDS} folds of the training pixels, with a buffer of {BUFFER} pixels"
    return {"accuracy": {"kind": "cross-validation", "source": source, **scored}}
