"""How the results move with each choice that the paper leaves open."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from hyperpursuit.replication.aviris.comparisons import COMPARISONS
from hyperpursuit.replication.aviris.draws import Key
from hyperpursuit.replication.aviris.records import REDUCED, Fit

# Each run names an experiment, its number of classes, and the one choice that it changes.
Runs = Sequence[Mapping[str, Any]]


def comparisons_by_choice(
    runs: Runs,
    direct: Sequence[pd.DataFrame],
    pursuit: Sequence[pd.DataFrame],
    substantial_gain: float,
) -> pd.DataFrame:
    """Judge each of the paper's comparisons again in each run, on the seeds that it has."""
    rows = []
    for run, first, second in zip(runs, direct, pursuit, strict=True):
        scores = pd.concat([first, second])
        scores = scores[scores["seed"].isin(set(first["seed"]) & set(second["seed"]))]
        for comparison in (c for c in COMPARISONS if c.experiment == run["experiment"]):
            for (split, kept), part in scores.groupby(["split", "kept"], sort=False):
                estimate, margin = comparison.estimate(part), comparison.margin(substantial_gain)
                rows.append(
                    {
                        **run,
                        "comparison": comparison.id,
                        "quantity": comparison.quantity,
                        "split": split,
                        "kept": kept,
                        "seeds": part["seed"].nunique(),
                        **dict(zip(("difference", "low", "high"), estimate, strict=True)),
                        "margin": margin,
                        "outcome": estimate.outcome(above=margin),
                    }
                )
    return pd.DataFrame(rows)


def index_and_accuracy(
    runs: Runs,
    fits: Sequence[Mapping[Key, Fit]],
    scores: Sequence[pd.DataFrame],
    seeds: Sequence[int],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the projection index beside PPDA's test accuracy under ML, and all band groups."""
    points, groups = [], []
    for run, run_fits, run_scores in zip(runs, fits, scores, strict=True):
        accuracy = run_scores.set_index(["features", "kept", "classifier", "split", "seed"])[
            "accuracy"
        ]
        for (split, seed), fit in run_fits.items():
            assert fit.pursuit is not None
            key = {**run, "split": split, "seed": seed}
            groups.append(key | {"last_bands": " ".join(map(str, fit.pursuit.groups[:, 1]))})
            # An index of shrunk covariances is on another scale, so those runs are left out.
            if seed in seeds and not run["choice"].startswith("shrinkage"):
                points.append(
                    key
                    | {
                        "projection_index": fit.pursuit.projection_index,
                        "accuracy": accuracy["PPDA", REDUCED, "ML", split, seed],
                    }
                )
    return pd.DataFrame(points), pd.DataFrame(groups)
