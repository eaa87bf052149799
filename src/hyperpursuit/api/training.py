"""From scenes and their labels to one model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.assessment.estimate import Validation, validate
from hyperpursuit.core.calibration import Calibration
from hyperpursuit.core.labels import Labels, gather_training
from hyperpursuit.core.model import Model, Refit
from hyperpursuit.core.scene import Progress, Scene, Window, silently
from hyperpursuit.core.stack import stacked
from hyperpursuit.errors import STACK_ADVICE, InputError
from hyperpursuit.io.georeference import centres, on_earth, to_grid
from hyperpursuit.io.labels import LabelOptions, labels_of, name_of_labels
from hyperpursuit.methods import Fitter


class Survey(NamedTuple):
    """The labelled scenes as one `stack`, its `labels`, and where each of the `scenes` lies in it.

    A scene that holds no label has no window.
    """

    scenes: Sequence[Scene]
    stack: Scene
    labels: Labels
    windows: Sequence[Window | None]
    source: str
    drop_bands: Sequence[int]


class Trained(NamedTuple):
    """A model, each scene's training pixels, and what a summary says of the training.

    If the model has no calibration yet, `calibrate` measures it.
    """

    model: Model
    labels: list[Labels | None]
    facts: dict[str, Any]
    counts: list[int]
    notes: list[str]
    calibrate: Callable[[], Calibration] | None


def read_survey(
    scenes: Sequence[Scene], train: Any, reading: LabelOptions, drop_bands: Sequence[int]
) -> Survey:
    source, several = name_of_labels(train, "labels"), len(scenes) > 1
    if several and all(scene.shape[2] == 1 for scene in scenes):
        raise InputError(f"These {len(scenes)} scenes have one band each. {STACK_ADVICE}.")
    each = [labels_of(train, scene, reading._replace(partial=several)) for scene in scenes]
    if not any(each):
        raise InputError(
            f"No shape of {source} that has a class lies in any of the scenes. Check their CRS."
        )
    labelled = [scene for scene, labels in zip(scenes, each, strict=True) if labels]
    stack, labels, places = stacked(labelled, [*filter(None, each)], drop_bands)
    if several:  # What holds in every scene, such as that a class has no pixel, holds of them all.
        labels = replace(
            labels, notes=[n for n in each[0].notes if all(n in e.notes for e in each)]
        )
    windows = [places.pop(0) if own else None for own in each]
    return Survey(scenes, stack, labels, windows, source, drop_bands)


def train_on(
    survey: Survey,
    fit: Fitter,
    estimate: bool = False,
    progress: Progress = silently,
    *,
    calibrate: bool = True,
    assign_all: bool = False,
) -> Trained:
    """Without `estimate` or `calibrate`, no label is held out until the confidence is wanted."""
    training, omitted = gather_training(
        survey.stack, survey.labels, survey.drop_bands, fit.full_rank
    )
    refit = fit.prepared(survey.stack, training, progress)
    model = replace(refit(None).fitted_to(survey.stack, training), assign_all=assign_all)
    facts = {
        "dropped_bands": {why: [b + 1 for b in bands] for why, bands in omitted.bands.items()},
        "training": {
            "path": survey.source,
            "pixels": len(training),
            "nodata": omitted.no_data,
            "surplus": omitted.surplus,
        },
    }
    each = [window and _part(training, window) for window in survey.windows]
    notes = [f"{survey.source}: {note}" for note in survey.labels.notes]
    validation = partial(_validate, survey, training, each, refit, assign_all)
    if not (estimate or calibrate):
        later = partial(_calibration, validation)
        return Trained(model, each, facts, training.counts.tolist(), notes, later)
    summary, calibration = validation(progress)
    model, facts = replace(model, calibration=calibration), facts | (summary if estimate else {})
    return Trained(model, each, facts, training.counts.tolist(), notes, None)


def _validate(
    survey: Survey,
    training: Labels,
    each: Sequence[Labels | None],
    refit: Refit,
    assign_all: bool,
    progress: Progress = silently,
) -> Validation:
    once = np.flatnonzero(_once(survey, training, each))

    def without_twins(kept: np.ndarray | None) -> Model:
        mask = None if kept is None else np.isin(np.arange(len(training)), once[kept])
        return replace(refit(mask), assign_all=assign_all)

    return validate(survey.stack, training.subset(once), without_twins, progress)


def _calibration(validation: Callable[[], Validation]) -> Calibration:
    return validation().calibration


def _part(training: Labels, window: Window) -> Labels:
    part = training.subset(window.holds(training.rows, training.columns))
    return replace(part, shape=window.shape, rows=part.rows - window.top)


def _once(survey: Survey, training: Labels, each: Sequence[Labels | None]) -> np.ndarray:
    """Mark a place's first label: where scenes overlap, its twin would leak into other folds."""
    parts = [(scene, own) for scene, own in zip(survey.scenes, each, strict=True) if own]
    if len(parts) == 1:
        return np.ones(len(training), bool)
    from scipy.spatial import KDTree  # Slow to import.

    placed, first = all(on_earth(scene) for scene, _ in parts), parts[0][0]
    seen, fresh = np.empty((0, 2)), []
    for scene, own in parts:
        places = np.column_stack([own.columns, own.rows])
        if placed:
            places = to_grid(first, *centres(scene, own.rows, own.columns))
        fresh.append(KDTree(seen).query(places)[0] > 0.9)
        seen = np.vstack([seen, places])
    return np.concatenate(fresh)
