"""The accuracies of Figs 18 and 19, and the paper's comparisons of them, paired over seeds."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from hyperpursuit.studies.intervals import Estimate, mean_interval, summarise
from hyperpursuit.studies.jimenez.plan import FIXED, REDUCED, SPLITS, role_of

# What each cached file holds: its experiment, number of classes, and the choice that it changes.
Runs = Sequence[Mapping[str, Any]]


class Comparison(NamedTuple):
    """A signed sum that the paper holds to be positive.

    Its terms are accuracies, keyed by features and classifier, or else distances from normal,
    keyed by features alone.
    """

    id: str
    experiment: int
    claim: str
    quantity: str
    signs: Mapping[Any, int]
    substantial: bool = False

    @property
    def table(self) -> str:
        """The name of the table that holds its terms."""
        return "normality" if self.id.endswith("normal") else f"fig{17 + self.experiment}"

    def margin(self, substantial_gain: float) -> float:
        """Return what the sum must exceed."""
        return substantial_gain if self.substantial else 0.0

    def estimate(self, scores: pd.DataFrame) -> Estimate:
        """Return the mean, from one split's rows, over the seeds that have every term."""
        keys, value = (
            ("features", "ks") if "ks" in scores else (["features", "classifier"], "accuracy")
        )
        by_seed = scores.pivot(index="seed", columns=keys, values=value)[list(self.signs)].dropna()
        return mean_interval(by_seed.to_numpy() @ list(self.signs.values()))


def _lead(experiment: int, method: str, classifier: str) -> Comparison:
    how = " substantially" * (experiment == 2)
    return Comparison(
        f"fig{17 + experiment}-{method}-{classifier.replace('-2%', '2')}".lower(),
        experiment,
        f"Projection pursuit makes {method}{how} more accurate under {classifier}",
        f"The accuracy of PP{method} less that of {method}",
        {(f"PP{method}", classifier): 1, (method, classifier): -1},
        substantial=experiment == 2,
    )


def _threshold(classifier: str, id: str) -> Comparison:
    cut = f"{classifier}-2%"
    return Comparison(
        id,
        2,
        f"The threshold on {classifier} costs DA more accuracy than it costs PPDA",
        "The accuracy that DA loses to the threshold, less what PPDA loses",
        {("DA", classifier): 1, ("DA", cut): -1, ("PPDA", classifier): -1, ("PPDA", cut): 1},
    )


def _normal(experiment: int, method: str) -> Comparison:
    return Comparison(
        f"fig{17 + experiment}-{method.lower()}-normal",
        experiment,
        f"Projection pursuit makes the classes more nearly normal than {method} alone does",
        f"The classes' distance from normal under {method}, less that under PP{method}",
        {method: 1, f"PP{method}": -1},
    )


COMPARISONS = [
    *(_lead(1, m, c) for c in ("ML", "ECHO", "ML-2%", "ECHO-2%") for m in ("DA", "DB")),
    _normal(1, "DA"),
    _normal(1, "DB"),
    _lead(2, "DA", "ML"),
    _lead(2, "DA", "ECHO"),
    _threshold("ML", "fig19-da-threshold"),
    _threshold("ECHO", "fig19-da-echo-threshold"),
    _normal(2, "DA"),
]


def as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """Of one experiment's rows, return those with the paper's own number of features."""
    if "kept" not in table or all(table["kept"] == REDUCED):
        return table
    return table[table["kept"] != REDUCED]


def accuracies(scores: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return fig18 or fig19: one accuracy for each split, seed, chain and classifier."""
    table = _in_order(pd.concat(scores))
    kept = ["kept"] if table["kept"].nunique() > 1 else []
    return table[["split", "seed", "features", "classifier", "accuracy", *kept]]


def mean_accuracies(table: pd.DataFrame) -> pd.DataFrame:
    """Return the mean and interval of each split, chain and classifier."""
    means = summarise(table, ["split", "features", "classifier"], "accuracy")
    return means.assign(low=means["low"].clip(0, 1), high=means["high"].clip(0, 1))


def comparisons_by_choice(
    runs: Runs,
    scores: Sequence[pd.DataFrame],
    substantial_gain: float,
    normality: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Judge each comparison in each run. Chains that a run leaves alone come from the fixed one."""
    stacked = pd.concat(table.assign(**run) for run, table in zip(runs, scores, strict=True))
    rows = []
    for run in pd.DataFrame(runs).drop_duplicates().to_dict("records"):
        for comparison in (c for c in COMPARISONS if c.experiment == run["experiment"]):
            table = normality if comparison.table == "normality" else stacked
            if table is None:
                continue
            table = table[table["experiment"] == run["experiment"]]
            own, fixed = (table[table["choice"] == choice] for choice in (run["choice"], FIXED))
            lacking = fixed["split"].isin(own["split"]) & ~fixed["features"].isin(own["features"])
            table = pd.concat([own, fixed[lacking]])
            for (split, kept), part in table.groupby(["split", "kept"], sort=False):
                estimate, margin = comparison.estimate(part), comparison.margin(substantial_gain)
                rows.append(
                    {
                        **run,
                        "role": role_of(run["choice"]),
                        "comparison": comparison.id,
                        "claim": comparison.claim,
                        "split": split,
                        "kept": kept,
                        "seeds": own["seed"].nunique(),
                        **dict(zip(("difference", "low", "high"), estimate, strict=True)),
                        "margin": margin,
                        "outcome": estimate.outcome(above=margin),
                    }
                )
    return pd.DataFrame(rows)


def damaged_cube(
    runs: Runs, scores: Sequence[pd.DataFrame], substantial_gain: float
) -> dict[str, pd.DataFrame]:
    """Return Figs 18 and 19 and their comparisons, from the runs on the cube as distributed."""
    return {
        "fig18_damaged": accuracies(scores[:2]),
        "fig19_damaged": accuracies(scores[2:]),
        "damaged_comparisons": comparisons_by_choice(runs, scores, substantial_gain),
    }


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


def gather(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the parts, one below the other."""
    return pd.concat(parts)


def join_batches(parts: Sequence[Any]) -> Any:
    """Join the fits, or the scores, of batches of seeds, in the order that one job gives."""
    if isinstance(parts[0], dict):
        fits = [item for part in parts for item in part.items()]
        return dict(sorted(fits, key=lambda item: SPLITS.index(item[0][0])))
    return _in_order(pd.concat(parts))


def _in_order(scores: pd.DataFrame) -> pd.DataFrame:
    by_seed = scores.sort_values("seed", kind="stable")
    return by_seed.sort_values(
        "split", key=lambda splits: splits.map(SPLITS.index), kind="stable", ignore_index=True
    )
