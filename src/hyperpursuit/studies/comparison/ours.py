"""Run `auto`, and `auto` without each of its parts, on the comparison's pixels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hyperpursuit.auto.ensemble import AFFINITY, EVIDENCE, PROPAGATED, SMOOTHED
from hyperpursuit.auto.fit import AutoFit
from hyperpursuit.auto.stacking import Stacking
from hyperpursuit.core.labels import Labels, gather_training, labels_at
from hyperpursuit.core.mapping import class_numbers
from hyperpursuit.core.scene import Scene
from hyperpursuit.splits import LabelledCube, Split
from hyperpursuit.studies.comparison import names
from hyperpursuit.studies.comparison.contest import Contest, Maps, contest

# Each part that is taken out: the constants, and the kinds of evidence that get no weight.
_ABLATIONS = {
    "validation of the weights": (Stacking(along=1e-3, across=1e-3), ()),
    "label propagation": (Stacking(), (EVIDENCE[PROPAGATED], EVIDENCE[AFFINITY])),
    "any spreading of the verdict": (Stacking(), EVIDENCE[SMOOTHED:]),
    "priors from the scene": (Stacking(share_power=0), ()),
}


def auto_contest(
    scene: LabelledCube, case: Mapping[str, Any], split: str, seeds: Sequence[int], guard: int
) -> Contest:
    return contest(_maps, scene, case, split, seeds, guard)


def training_of(labelled: LabelledCube, train: np.ndarray) -> tuple[Scene, Labels]:
    """Return the scene, and its labels at some flat positions, ready for a fit."""
    scene = Scene(labelled.cube)
    labels = labels_at(scene.shape, train, labelled.labels.flat[train])
    return scene, gather_training(scene, labels)[0]


def _maps(labelled: LabelledCube, split: Split, _seed: int) -> Maps:
    scene, training = training_of(labelled, split.train)
    fit = AutoFit(scene, training)
    yield names.AUTO, (whole := class_numbers(fit.model(), scene, training))
    yield names.APPLIED, class_numbers(fit.model(), scene)
    yield names.PER_PIXEL, class_numbers(AutoFit(scene, training, spatial=False).model(), scene)
    evidence = fit.evidence_at(scene, split.test)
    for part, variant in _ABLATIONS.items():
        weights, log_priors = fit.stacked(*variant)
        found = np.zeros_like(whole)
        winners = np.argmax(evidence @ weights + log_priors, axis=1)
        found.flat[split.test] = np.take(training.legend.numbers, winners)
        yield f"without {part}", found * (whole > 0)
