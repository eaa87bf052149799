"""Tables 1 and 2, and the numbers of Figs 18 and 19."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hyperpursuit.replication.aviris.draws import Draws
from hyperpursuit.splits import Scene
from hyperpursuit.studies.intervals import summarise


def sample_counts(scene: Scene, draws: Draws) -> pd.DataFrame:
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
