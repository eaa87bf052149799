"""The numbers and phrases in the report's prose, worked out from the result tables."""

from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.studies.intervals import mean_interval
from hyperpursuit.studies.jimenez.comparisons import COMPARISONS, gains_by_size
from hyperpursuit.studies.jimenez.draws import REDUCED
from hyperpursuit.studies.jimenez.plan import choice_name
from hyperpursuit.studies.report.generated import DIFFERENCE, as_printed, points
from hyperpursuit.studies.verdicts import Evidence


class Findings:
    """Each method answers one question that the report asks of the results."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def rows(self, name: str, **equal: Any) -> pd.DataFrame:
        """Return the rows of one of the scene's tables whose columns have these values."""
        table = self._evidence[f"jimenez/{name}"]
        return table[(table[list(equal)] == pd.Series(equal, dtype=object)).all(axis=1)]

    def percent(self, name: str, column: str, **equal: Any) -> str:
        """Return the mean of a column over those rows, in percent."""
        values = self.rows(name, **equal)[column]
        if values.empty:
            raise KeyError(f"{name} has no rows with {equal}")
        return f"{values.mean():.1%}"

    def comparison(self, id: str, split: str, repaired: bool = False) -> pd.Series:
        return as_printed(self._evidence, id, split, repaired)

    def lead(self, id: str, split: str, repaired: bool = False) -> str:
        return points(*self.comparison(id, split, repaired)[DIFFERENCE])

    def reduced_lead(self, id: str, split: str) -> str:
        """Return a comparison on the repaired cube, in Fig 18's reduced panel."""
        rows = self.rows("repaired_comparisons", comparison=id, split=split, kept=REDUCED)
        return points(*rows.iloc[0][DIFFERENCE])

    def repair_gain(self, features: str, split: str) -> str:
        """Return what the repair adds to a chain's accuracy under ML, in Fig 18 as printed."""
        before, after = (
            self.rows(name, features=features, split=split, classifier="ML")
            .query(f"kept != '{REDUCED}'")
            .set_index("seed")["accuracy"]
            for name in ("fig18", "fig18_repaired")
        )
        return points(*mean_interval(after - before))

    def damage(self) -> dict[str, Any]:
        """Count the values and the lost bytes seen; give the share that the repair changed."""
        lost, high = self.rows("damage", byte=13), self.rows("damage", part="high")
        total = high["distributed"].sum()
        changed = abs(high["repaired"] - high["distributed"]).sum() / 2
        return {
            "values": f"{total:,}",
            "seen": lost["distributed"].sum(),
            "changed": f"{changed / total:.1%}",
        }

    def sizes(self, rival: str) -> list[dict[str, Any]]:
        """Say, for each experiment and split, at which sizes PPDA leads a rival and trails it."""
        gains = gains_by_size(self.rows("training_size")).query("rival == @rival")
        return [
            {
                "classes": classes,
                "split": split,
                "ahead": _listed(rows.loc[rows["low"] > 0, "train"]),
                "behind": _listed(rows.loc[rows["high"] < 0, "train"]),
            }
            for (_, classes, split), rows in gains.groupby(["experiment", "classes", "split"])
        ]

    def worst_size(self, experiment: int, split: str) -> dict[str, Any]:
        """Return the size at which DA does worst, and the pooled scatter's degrees of freedom."""
        scores = self.rows("training_size", experiment=experiment, split=split, features="DA")
        means, classes = scores.groupby("train")["accuracy"].mean(), scores["classes"].iloc[0]
        size = means.idxmin()
        return {
            "classes": classes,
            "size": size,
            "freedom": classes * (size - 1),
            "accuracy": f"{means.min():.1%}",
        }

    def dependence(self, id: str, split: str) -> dict[str, str]:
        """List the runs under which a comparison holds, fails and is unclear."""
        runs = self.rows("choices", comparison=id, split=split)
        found: dict[str, list[str]] = {"holds": [], "fails": [], "unclear": []}
        for (choice, outcome), rows in runs.groupby(["choice", "outcome"], sort=False):
            kept = rows["kept"].iloc[0]
            partly = len(rows) < runs["kept"].nunique()
            found[outcome].append(
                choice_name(choice) + f" ({kept if kept == REDUCED else f'{kept} kept'})" * partly
            )
        return {outcome: ", ".join(names) for outcome, names in found.items()}

    def dependent_claims(self) -> list[dict[str, str]]:
        """Return the choice-dependent claims, each with its `dependence`."""
        claims = self._evidence["claims"].set_index("id")
        keys = [(c.id, split) for c in COMPARISONS for split in ("fields", "random")]
        return [
            {"claim": row["claim"], **self.dependence(*key)}
            for key in keys
            if (row := claims.loc["-".join(key)])["verdict"] == "choice-dependent"
        ]

    def overfitting(self) -> list[dict[str, Any]]:
        """Compare the runs of lowest and highest mean index, in each experiment and split."""
        found = []
        for (_, classes, split), rows in self.rows("index_accuracy").groupby(
            ["experiment", "classes", "split"]
        ):
            index = rows.groupby("choice")["projection_index"].mean()
            accuracy = rows.pivot(index="seed", columns="choice", values="accuracy")
            change = mean_interval(accuracy[index.idxmax()] - accuracy[index.idxmin()])
            found.append(
                {
                    "classes": classes,
                    "split": split,
                    "runs": [choice_name(index.idxmin()), choice_name(index.idxmax())],
                    "index": [f"{index.min():.1f}", f"{index.max():.1f}"],
                    "change": points(*change),
                    "overfits": change.high < 0,
                }
            )
        return found

    def plain_sums(self, split: str, n_features: int) -> dict[str, Any]:
        """Return the Hughes run nearest Fig 18: the most pixels, and about as many features."""
        scores = self.rows("hughes", split=split, train=self.rows("hughes")["train"].max())
        means = scores.groupby("n_features")["accuracy"].mean()
        count = means.index[np.argmin(abs(means.index - n_features))]
        return {"train": scores["train"].iloc[0], "count": count, "accuracy": f"{means[count]:.1%}"}

    def pairs(self, split: str) -> dict[str, Any]:
        """Count the real class pairs on which Haralick's numbers are vacuous, or too high."""
        rows = self.rows("class_pairs", split=split)
        return {
            "count": len(rows),
            "under_bound": int(sum(rows["measured"] < rows["bound"] - 0.01)),
            "vacuous": int(sum(rows["bound"] < 0.51)),
            "optimism": f"{100 * (rows['exact'] - rows['measured']).mean():.1f}",
        }


def _listed(values: pd.Series) -> str:
    *others, last = [str(value) for value in values] or [""]
    return f"{', '.join(others)} and {last}" if others else last
