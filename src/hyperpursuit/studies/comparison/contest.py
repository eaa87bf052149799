"""Run `auto`, its ablations and its peers on the same pixels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from hyperpursuit.auto.fit import Design, fit_auto
from hyperpursuit.core.labels import gather_training, labels_at
from hyperpursuit.core.mapping import class_numbers
from hyperpursuit.core.scene import Scene
from hyperpursuit.splits import LabelledCube, Split
from hyperpursuit.studies.comparison import names, peers
from hyperpursuit.studies.comparison.cases import draw_case

Maps = Iterator[tuple[str, np.ndarray]]


def _principal_components(
    patches: Sequence[np.ndarray], _extra: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Standardised components, scaled so that the last has the variance of noise."""
    spectra = np.concatenate([patch.reshape(-1, patch.shape[2]) for patch in patches])
    values, vectors = (part[..., ::-1][..., :count] for part in linalg.eigh(np.corrcoef(spectra.T)))
    return vectors.T / spectra.std(axis=0) / np.sqrt(4 * values[-1]), values / (4 * values[-1])


_FULL = Design()
*_WEAKER, (_FEATURE_STEPS, _POSTERIOR_STEPS, _PULL) = _FULL.candidates
# Each part that is taken out, and the design without it.
ABLATIONS = {
    "noise ordering": Design(reduction=_principal_components),
    "heavy tails": Design(degrees=1e6),
    "mixing of shapes": Design(mixed=1),
    "smoothing of features": Design(candidates=[_WEAKER[0], (0, _POSTERIOR_STEPS, _PULL)]),
    "smoothing of posteriors": Design(candidates=[*_WEAKER, (_FEATURE_STEPS, 0, _PULL)]),
    "pull of labels": Design(candidates=[*_WEAKER, (_FEATURE_STEPS, _POSTERIOR_STEPS, 0)]),
    "validation of neighbours": Design(candidates=_FULL.candidates[-1:]),
    names.ADOPTION: Design(pseudo_label_above=1),
}


def contest(
    scene: LabelledCube, case: Mapping[str, Any], split: str, seeds: Sequence[int], guard: int
) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """Return every contender's accuracy on each seed, and the first seed's maps."""
    name, rows = case["name"], []
    shown: dict[str, np.ndarray] = {}
    for seed in seeds:
        own, pixels = draw_case(scene, case, split, seed, guard)
        truth = own.labels.flat[pixels.test]
        maps = {**dict(_peer_maps(own, pixels, seed)), **dict(_auto_maps(own, pixels))}
        for method, labels in maps.items():
            right = labels.flat[pixels.test] == truth
            average = np.mean([right[truth == label].mean() for label in np.unique(truth)])
            group = name if "simulated" in case else names.REAL
            rows.append((group, name, split, seed, method, right.mean(), average))
        if not shown:
            training = np.zeros_like(own.labels)
            training.flat[pixels.train] = own.labels.flat[pixels.train]
            shown = {"All labels": own.labels, "Training": training}
            shown |= {method: maps[method] for method in (*names.PEERS, *names.OURS[::-1])}
    columns = ["group", "case", "split", "seed", "method", "accuracy", "average"]
    return pd.DataFrame(rows, columns=columns), shown


def _peer_maps(scene: LabelledCube, split: Split, seed: int) -> Maps:
    pixels = scene.cube.reshape(scene.labels.size, -1).astype(float)
    X, y = pixels[split.train], scene.labels.flat[split.train]
    yield names.SVM, (svm := peers.tuned_svm(X, y, pixels).reshape(scene.labels.shape))
    yield names.FILTERED, peers.majority_filtered(svm)
    yield names.FOREST, peers.random_forest(X, y, pixels, seed).reshape(scene.labels.shape)


def _auto_maps(scene: LabelledCube, split: Split) -> Maps:
    image = Scene(scene.cube)
    training = gather_training(
        image, labels_at(image.shape, split.train, scene.labels.flat[split.train])
    )[0]
    variants = {names.AUTO: (_FULL, True), names.PER_PIXEL: (_FULL, False)}
    variants |= {
        f"without {part}": (design, part != names.ADOPTION) for part, design in ABLATIONS.items()
    }
    for name, (design, spatial) in variants.items():
        model = fit_auto(image, training, spatial, design)
        yield name, class_numbers(model, image, training)
        if name == names.AUTO:
            yield names.APPLIED, class_numbers(model, image)
