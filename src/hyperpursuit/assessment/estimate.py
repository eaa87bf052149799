"""Fit any method, and estimate its accuracy from its training pixels."""

from typing import Any

import numpy as np

from hyperpursuit.auto.fit import fit_auto
from hyperpursuit.core.chain import fit_chain
from hyperpursuit.core.folds import spatial_blocks, spatial_folds
from hyperpursuit.core.labels import Training
from hyperpursuit.core.mapping import decisions_at
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Image, Progress, silently
from hyperpursuit.core.settings import Settings


class NoEstimate(Exception):
    """Says why the training pixels cannot be validated."""


def fit_method(
    image: Image, training: Training, settings: Settings, progress: Progress = silently
) -> tuple[Model, dict[str, Any]]:
    """Return the model, and a record of the method and all that it picked."""
    if settings.method == "auto":
        model, picked = fit_auto(image, training, settings.spatial, progress=progress)
        return model, {"name": "auto", **picked}
    model = fit_chain(training, settings)
    return model, {
        "name": settings.method,
        "features": len(model.components),
        "covariance": settings.covariance,
        "threshold": settings.threshold,
        "echo": settings.echo,
    }


def cross_validate(
    image: Image, training: Training, settings: Settings, progress: Progress = silently
) -> tuple[np.ndarray, np.ndarray]:
    """Fit afresh without each spatial fold; return the held-out pixels' indices and decisions."""
    folds = spatial_folds(training, spatial_blocks(training))
    tested = np.zeros(len(training.classes), bool)
    for fold in folds:
        tested[training.members[fold.held]] = True
    if not tested.all():
        raise NoEstimate(
            f"class {training.classes[tested.argmin()]} is labelled in too few separate places to "
            "hold one out"
        )
    held, decisions = [], []
    for fold in progress(folds, len(folds), "Validating"):
        kept, out = training.subset(fold.kept), training.subset(fold.held)
        try:
            model = fit_method(image, kept, settings)[0]
        except ValueError as error:
            raise NoEstimate("without a fold, a class is too small for the method") from error
        if model.spatial is None:
            decisions.append(model.decide(model.features_of(out.spectra)))
        else:
            decisions.append(decisions_at(model, image, kept.seeds, out.rows, out.columns))
        held.append(np.flatnonzero(fold.held))
    return np.concatenate(held), np.concatenate(decisions).astype(int)
