"""The paper's comparisons of chains, as differences that are paired over seeds."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from hyperpursuit.studies.intervals import Estimate, mean_interval, summarise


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
