"""Accuracy as labels are added, by `suggest` and by two baselines. Reference labels answer."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hyperpursuit.assessment.suggestions import choose
from hyperpursuit.assessment.survey import survey
from hyperpursuit.core.labels import gather_training, labels_at
from hyperpursuit.core.mapping import posteriors_in
from hyperpursuit.core.scene import Scene
from hyperpursuit.kernels.constants import REJECTED
from hyperpursuit.methods import Fitter
from hyperpursuit.splits import LabelledCube

SUGGEST, MARGIN, RANDOM = "suggest", "smallest margin", "random"
# Random picks need no map, so theirs is made only at multiples of the last number.
_FIRST, _ROUND, _RANDOM_STEP = 2, 16, 64


def labelling_curves(
    scene: LabelledCube, name: str, seeds: Sequence[int], random_labels: int, chosen_labels: int
) -> pd.DataFrame:
    """Start each strategy from the same two labels a class, and score it on all the others."""
    rows, truth = [], scene.labels.ravel()
    for seed in seeds:
        rng, classes = np.random.default_rng(seed), np.unique(truth[truth > 0])
        first = np.concatenate(
            [rng.choice(np.flatnonzero(truth == c), _FIRST, False) for c in classes]
        )
        shuffled = np.append(first, rng.permutation(np.setdiff1d(np.flatnonzero(truth), first)))
        for count in [len(first), *range(_RANDOM_STEP, random_labels, _RANDOM_STEP), random_labels]:
            rows.append((name, RANDOM, seed, count, _round(scene, shuffled[:count], RANDOM)[0]))
        for strategy in (MARGIN, SUGGEST):
            known = first
            while len(known) <= chosen_labels:
                accuracy, picks = _round(scene, known, strategy)
                rows.append((name, strategy, seed, len(known), accuracy))
                known = np.append(known, picks)
    return pd.DataFrame(rows, columns=["scene", "strategy", "seed", "labels", "accuracy"])


def _round(scene: LabelledCube, known: np.ndarray, strategy: str) -> tuple[float, np.ndarray]:
    """Return the accuracy with these labels, and the flat positions to label next."""
    truth, opened, known = scene.labels, Scene(scene.cube), np.sort(known)
    labels = labels_at(truth.shape, known, truth.flat[known])
    rest = np.setdiff1d(np.flatnonzero(truth), known)
    if strategy == SUGGEST:
        found = survey(opened, labels, lambda window: truth[window.slices()] == 0)
        assert found.preview is not None
        decisions = found.preview.flat[rest]
        picks = np.array([p.row * truth.shape[1] + p.column for p in choose(found, _ROUND)])
    else:
        training, _ = gather_training(opened, labels)
        judged = posteriors_in(Fitter()(opened, training), opened, training, opened.whole)
        assert judged.rejected is not None
        posteriors = judged.planes.reshape(len(judged.planes), -1)[:, rest]
        decisions = np.where(judged.rejected.flat[rest], REJECTED, posteriors.argmax(axis=0))
        second, best = np.sort(posteriors, axis=0)[-2:]
        picks = rest[np.argsort(best - second, kind="stable")[:_ROUND]]
    mapped = np.append(labels.legend.numbers, [0, 0])[decisions]
    return float(np.mean(mapped == truth.flat[rest])), picks


def summarise_curves(draws: Sequence[pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Find the first round at which a mean curve reaches the last accuracy of random picks."""
    table = pd.concat(draws, ignore_index=True)
    groups = table.groupby(["scene", "strategy", "labels"], sort=False)["accuracy"]
    curves = groups.agg(accuracy="mean", low="min", high="max", seeds="size").reset_index()
    savings = []
    for name, own in curves.groupby("scene", sort=False):
        goal = own[own["strategy"] == RANDOM].iloc[-1]
        reached = own[own["accuracy"] >= goal["accuracy"]].groupby("strategy")["labels"].min()
        savings.append(
            {"scene": name, "accuracy": goal["accuracy"], "random": goal["labels"]}
            | {"margin": reached.get(MARGIN, np.nan), "suggest": reached.get(SUGGEST, np.nan)}
        )
    return {"curves": curves, "savings": pd.DataFrame(savings)}
