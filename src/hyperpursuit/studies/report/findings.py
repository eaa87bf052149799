"""The numbers and phrases in the report's prose, worked out from the result tables."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from hyperpursuit.studies.intervals import mean_interval
from hyperpursuit.studies.jimenez.comparisons import as_printed, gains_by_size
from hyperpursuit.studies.jimenez.plan import BASELINE, DAMAGED, FIXED, REDUCED, choice_name
from hyperpursuit.studies.report.generated import points
from hyperpursuit.studies.verdicts import Evidence


class Findings:
    """Each method answers one question that the report asks of the results."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def rows(self, name: str, **equal: Any) -> pd.DataFrame:
        """Return the rows of one of the scene's tables whose columns have these values."""
        table = self._evidence[f"jimenez/{name}"]
        return table[(table[list(equal)] == pd.Series(equal, dtype=object)).all(axis=1)]

    def percent(self, name: str, column: str = "accuracy", **equal: Any) -> str:
        """Return the mean of a column over those rows, with the paper's number of features."""
        values = as_printed(self.rows(name, **equal))[column]
        if values.empty:
            raise KeyError(f"{name} has no rows with {equal}")
        return f"{values.mean():.1%}"

    def claim(self, id: str) -> pd.Series:
        """Return a row of the ledger. An id without its split means the leading one."""
        claims = self._evidence["claims"]
        exact = claims[claims["id"] == id]
        return (exact if len(exact) else claims[claims["id"].str.rpartition("-")[0] == id]).iloc[0]

    def tally(self, where: str) -> str:
        """Count the verdicts on the claims in the sections that match `where`."""
        claims = self._evidence["claims"].query("kind == 'claim' and verdict != 'see erratum'")
        counts = claims.loc[claims["where"].str.contains(where), "verdict"].value_counts()
        return listed(f"{n} {'is' if n == 1 else 'are'} {verdict}" for verdict, n in counts.items())

    def errors(self) -> pd.DataFrame:
        """Return the ledger's rows for the papers' own errors."""
        return self._evidence["claims"].query("verdict == 'corrected'")

    def comparison(self, id: str, split: str, choice: str = FIXED) -> pd.Series:
        """Return one comparison in one run, with its `gain` in words."""
        name = "damaged_comparisons" if choice == DAMAGED else "choices"
        row = as_printed(self.rows(name, comparison=id, split=split, choice=choice)).iloc[0]
        return pd.Series({**row, "gain": points(*row[["difference", "low", "high"]])})

    def reduced_gain(self, id: str, split: str) -> str:
        rows = self.rows("choices", comparison=id, split=split, choice=FIXED, kept=REDUCED)
        return points(*rows.iloc[0][["difference", "low", "high"]])

    def baselines(self) -> dict[str, str]:
        """Return the name in words of each run with shrinkage."""
        return {run: choice_name(run) for run in self.rows("choices", role=BASELINE)["choice"]}

    def dependence(self, id: str) -> dict[str, str]:
        """List the choices under which a row of the ledger holds, fails and is unclear."""
        comparison, _, split = id.rpartition("-")
        runs = as_printed(self.rows("choices", comparison=comparison, split=split))
        groups = runs[runs["role"] != BASELINE].groupby("outcome", sort=False)["choice"]
        return {outcome: listed(map(choice_name, choices)) for outcome, choices in groups}

    def sizes(self, rival: str) -> list[dict[str, Any]]:
        """Say, for each experiment and split, at which sizes PPDA leads a rival and trails it."""
        gains = gains_by_size(self.rows("training_size")).query("rival == @rival")
        groups = gains.groupby(["experiment", "classes", "split"], sort=False)
        return [
            {
                "classes": classes,
                "split": split,
                "ahead": listed(rows.loc[rows["low"] > 0, "train"]),
                "behind": listed(rows.loc[rows["high"] < 0, "train"]),
            }
            for (_, classes, split), rows in groups
        ]

    def worst_size(self, experiment: int) -> dict[str, Any]:
        """Return the size at which DA does worst, and the pooled scatter's degrees of freedom."""
        scores = self.rows("training_size", experiment=experiment, features="DA")
        means, classes = scores.groupby("train")["accuracy"].mean(), scores["classes"].iloc[0]
        size = means.idxmin()
        return {
            "classes": classes,
            "size": size,
            "freedom": classes * (size - 1),
            "accuracy": f"{means.min():.1%}",
        }

    def overfitting(self) -> list[dict[str, Any]]:
        """Compare the runs of lowest and highest mean index, in each experiment and split."""
        found = []
        groups = self.rows("index_accuracy").groupby(["experiment", "classes", "split"], sort=False)
        for (_, classes, split), rows in groups:
            index = rows.groupby("choice")["projection_index"].mean()
            accuracy = rows.pivot(index="seed", columns="choice", values="accuracy")
            change = mean_interval(accuracy[index.idxmax()] - accuracy[index.idxmin()])
            found.append(
                {
                    "classes": classes,
                    "split": split,
                    "lowest": f"{index.min():.1f}, {choice_name(index.idxmin())}",
                    "highest": f"{index.max():.1f}, {choice_name(index.idxmax())}",
                    "change": points(*change),
                }
            )
        return found


def listed(values: Iterable[Any]) -> str:
    *others, last = [str(value) for value in values] or [""]
    return f"{', '.join(others)} and {last}" if others else last
