"""Fit the paper's chains, on training pixels only: the library's, with the preset `PAPER`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hyperpursuit.core.chain import (
    feature_cap,
    fit_chain,
    fit_extractor,
    fit_pursuit,
    kept_components,
)
from hyperpursuit.core.presets import PAPER, Chain
from hyperpursuit.core.statistics import class_statistics, shrunk_covariances
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.jimenez.draws import Draws, Fit, Key
from hyperpursuit.studies.jimenez.plan import REDUCED


def fit(
    scene: LabelledCube,
    draws: Draws,
    seeds: Sequence[int],
    methods: Sequence[str],
    keep_all: bool,
    n_features: int,
    eigenvalue_share: float,
    shrinkage: float,
    completion: str = "random",
    pursuit: Mapping[str, Any] | None = None,
    rescue_shrinkage: float = 0,
    all_splits: bool = True,
) -> dict[Key, Fit]:
    """Extract each draw's features by `methods`, "DB" and "DA", after `pursuit` if it is given.

    Each method gives its reduced features and, with `keep_all`, the paper's `n_features` too.
    Where a class has too few pixels for DB, it uses `rescue_shrinkage`, or is refused if that is 0.
    Without `all_splits`, only the leading split is fitted.
    """
    chain = replace(PAPER, max_features=n_features, eigenvalue_share=eigenvalue_share)
    chain = _shrunk(replace(chain, completion=completion, **pursuit or {}), shrinkage)
    fits = {}
    for (split, seed), pixels in draws.splits.items():
        if seed not in seeds or not (all_splits or split == draws.first[0]):
            continue
        X, y = scene.samples(pixels.train)
        statistics, groups, matrices = class_statistics(X, y, chain.regulariser), None, {}
        if pursuit:  # One search serves every method that follows it.
            groups = fit_pursuit(chain, statistics)
            X = X @ groups.components.T
            statistics = class_statistics(X, y, chain.regulariser)
        for method in methods:
            own = replace(chain, extractor=method.lower(), random_state=np.random.RandomState(seed))
            if method == "DB" and statistics.max_rank < len(statistics.bands):
                rescued = class_statistics(X, y, _shrunk(own, rescue_shrinkage).regulariser)
                found = fit_extractor(own, rescued)
            else:
                found = fit_extractor(own, statistics)
            counts = {str(n_features): feature_cap(own, statistics)} if keep_all else {}
            for kept, count in [*counts.items(), (REDUCED, None)]:
                matrix = kept_components(replace(own, features=count), found)
                name = f"PP{method}" if groups else method
                matrices[name, kept] = matrix @ groups.components if groups else matrix
        fits[split, seed] = Fit(matrices, groups)
    return fits


def ml_labels(X: np.ndarray, y: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """Train the paper's ML classifier, and return the label that it gives each pixel."""
    return np.unique(y)[fit_chain(PAPER, X, y)[1].classify(pixels)]


def _shrunk(chain: Chain, shrinkage: float) -> Chain:
    regulariser = partial(shrunk_covariances, shrinkage=shrinkage) if shrinkage else None
    return replace(chain, regulariser=regulariser)
