"""The accuracies of Figs 18 and 19, and the paper's comparisons of them, paired over seeds."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.intervals import Estimate, mean_interval, summarise
from hyperpursuit.studies.jimenez.draws import REDUCED, Draws, Fit, Key


class Comparison(NamedTuple):
    """A signed sum of accuracies, keyed by features and classifier, that should be positive."""

    id: str
    experiment: int
    claim: str
    quantity: str
    signs: Mapping[tuple[str, str], int]
    substantial: bool = False

    def margin(self, substantial_gain: float) -> float:
        """Return what the difference must exceed."""
        return substantial_gain if self.substantial else 0.0

    def estimate(self, scores: pd.DataFrame) -> Estimate:
        """Return the mean difference, from one split's scores with one number of features."""
        by_seed = scores.pivot(index="seed", columns=["features", "classifier"], values="accuracy")
        return mean_interval(sum(sign * by_seed[key] for key, sign in self.signs.items()))


def _lead(experiment: int, method: str, classifier: str) -> Comparison:
    how = "substantially more" if experiment == 2 else "more"
    return Comparison(
        f"fig{17 + experiment}-{method}-{classifier}".lower(),
        experiment,
        f"PP{method} is {how} accurate than {method} under {classifier}",
        f"PP{method} − {method} under {classifier}",
        {(f"PP{method}", classifier): 1, (method, classifier): -1},
        substantial=experiment == 2,
    )


def _threshold(experiment: int, method: str, claim: str) -> Comparison:
    both = f"PP{method}"
    return Comparison(
        f"fig{17 + experiment}-{method}-threshold".lower(),
        experiment,
        claim,
        f"PP{method} − {method} under ML-2% less under ML",
        {(both, "ML-2%"): 1, (method, "ML-2%"): -1, (both, "ML"): -1, (method, "ML"): 1},
    )


COMPARISONS = [
    _lead(1, "DA", "ML"),
    _lead(1, "DA", "ECHO"),
    _threshold(1, "DA", "PPDA does better against DA with the threshold than without"),
    _lead(1, "DB", "ML"),
    _lead(1, "DB", "ECHO"),
    _threshold(1, "DB", "PPDB does better against DB with the threshold than without"),
    _lead(2, "DA", "ML"),
    _lead(2, "DA", "ECHO"),
    _threshold(2, "DA", "The threshold hurts DA more than it hurts PPDA"),
]


def gains_by_size(scores: pd.DataFrame) -> pd.DataFrame:
    """Return PPDA's lead over each `rival`, plain and shrunk DA, at each training size."""
    keys = ["experiment", "classes", "split", "train"]
    chains = scores.pivot(index=[*keys, "seed"], columns="features", values="accuracy")
    return pd.concat(
        summarise(
            (chains["PPDA"] - chains[rival]).reset_index(name="difference"), keys, "difference"
        ).assign(rival=rival)
        for rival in ("DA", "DA shrunk")
    )


def sample_counts(scene: LabelledCube, draws: Draws) -> pd.DataFrame:
    """Return each class's counts in the paper, beside those that the draws really hold."""

    def counts(name: str, part: str) -> np.ndarray:
        pixels = [getattr(split, part) for key, split in draws.splits.items() if key[0] == name]
        found = np.array(
            [(scene.labels.flat[p][:, None] == draws.labels).sum(axis=0) for p in pixels]
        )
        return np.column_stack([found, found.sum(axis=1)])

    planned = np.array([(plan.train, plan.test or 0) for plan in draws.plans])
    train, test = np.vstack([planned, planned.sum(axis=0)]).T
    return pd.DataFrame(
        {
            "class": [*draws.names, "Total"],
            "train_paper": train,
            "train_used": counts("fields", "train").min(axis=0),
            "test_paper": test,
            "test_random": counts("random", "test").min(axis=0),
            "test_fields_min": counts("fields", "test").min(axis=0),
            "test_fields_max": counts("fields", "test").max(axis=0),
        }
    ).drop(columns=[] if test.any() else ["train_paper", "test_paper"])


def mean_accuracies(table: pd.DataFrame) -> pd.DataFrame:
    """Return the mean and interval of each split, chain and classifier."""
    means = summarise(table, ["split", "features", "classifier"], "accuracy")
    return means.assign(low=means["low"].clip(0, 1), high=means["high"].clip(0, 1))


def accuracies(scores: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return one accuracy for each split, seed, chain and classifier."""
    table = pd.concat(scores).sort_values(["split", "seed"], kind="stable")
    kept = ["kept"] if table["kept"].nunique() > 1 else []
    return table[["split", "seed", "features", "classifier", "accuracy", *kept]]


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
) -> dict[str, pd.DataFrame]:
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
    return {"index_accuracy": pd.DataFrame(points), "pursuit_groups": pd.DataFrame(groups)}


def gather(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the parts, one below the other."""
    return pd.concat(parts)


def join_batches(parts: Sequence[Any]) -> Any:
    """Join the fits, or the scores, of batches of seeds, in the order that one job gives."""
    if isinstance(parts[0], dict):
        return dict(sorted(item for part in parts for item in part.items()))
    return pd.concat(parts).sort_values(["split", "seed"], kind="stable", ignore_index=True)
