"""Fit the chains that begin with projection pursuit, on training pixels only."""

from collections.abc import Sequence
from typing import Any

from hyperpursuit.pursuit.estimator import ProjectionPursuit
from hyperpursuit.replication.aviris.chains import Extraction
from hyperpursuit.replication.aviris.draws import Draws, Key
from hyperpursuit.replication.aviris.records import Fit, Pursuit
from hyperpursuit.scenes import Scene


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
        model = ProjectionPursuit(
            second_stage.feature_cap(y),
            search=search,
            candidates=candidates,
            refine=refine,
            covariance_estimator=second_stage.covariance_estimator,
        ).fit(X, y)
        matrices = {
            (f"PP{method}", kept): matrix @ model.components_
            for (method, kept), matrix in second_stage.matrices(model.transform(X), y, seed).items()
        }
        fits[name, seed] = Fit(
            matrices, Pursuit(model.components_, model.groups_, model.projection_index_)
        )
    return fits
