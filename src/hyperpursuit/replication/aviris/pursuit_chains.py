"""Fit the chains that begin with projection pursuit, on training pixels only."""

from collections.abc import Sequence
from typing import Any

from hyperpursuit.core.pursuit.projection import pursue
from hyperpursuit.replication.aviris.chains import Extraction
from hyperpursuit.replication.aviris.draws import Draws, Key
from hyperpursuit.replication.aviris.records import Fit
from hyperpursuit.splits import Scene


def fit_pursuit(
    scene: Scene,
    draws: Draws,
    seeds: Sequence[int],
    candidates: str,
    search: str,
    refine: bool,
    **extraction: Any,
) -> dict[Key, Fit]:
    """Run projection pursuit, then extract features from its output."""
    second_stage, fits = Extraction(**extraction), {}
    for (name, seed), split in draws.splits.items():
        if seed not in seeds:
            continue
        X, y = scene.samples(split.train)
        count = min(second_stage.feature_cap(y), X.shape[1])
        found = pursue(second_stage.statistics(X, y), count, search, candidates, refine)
        features = X @ found.components.T
        matrices = {
            (f"PP{method}", kept): matrix @ found.components
            for (method, kept), matrix in second_stage.matrices(features, y, seed).items()
        }
        fits[name, seed] = Fit(matrices, found)
    return fits
