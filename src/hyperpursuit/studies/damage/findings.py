"""The damage study's results in words, for both the report and the docs."""

from hyperpursuit.core.damage import LOST_BYTE, SUBSTITUTE
from hyperpursuit.studies.verdicts import Evidence


def damage_counts(evidence: Evidence) -> str:
    counts = evidence["jimenez/damage"].set_index(["part", "byte"])
    values, changed = counts.loc["low", "distributed"].sum(), counts.loc[("high", LOST_BYTE)]
    lost, low = counts["distributed"].xs(LOST_BYTE, level="byte").sum(), counts.loc["low"]
    excess = low.loc[SUBSTITUTE, "distributed"] / low.loc[: 2 * SUBSTITUTE, "distributed"].median()
    bands = (evidence["jimenez/damage_bands"]["damaged_share"] > 0).sum()
    return (
        f"Among the cube's {values:,} values, the byte {LOST_BYTE} occurs {lost:,} times. As a low "
        f"byte, {SUBSTITUTE} is {excess:.1f} times as common as its neighbours. The repair "
        f"raises {changed['repaired']:,} values ({changed['repaired'] / values:.1%}), "
        f"in {bands} bands.\n"
    )


def damage_effects(evidence: Evidence) -> str:
    lines = ["| | As distributed | Repaired | Gain, in points |", "| :-- | --: | --: | --: |"]
    for name, rows in evidence["jimenez/damage_classifiers"].groupby("classifier", sort=False):
        found = rows.set_index("quantity")[["value", "low", "high"]]
        before, after = found.loc[["distributed", "repaired"], "value"]
        gain = "{:+.1f} ({:+.1f} to {:+.1f})".format(*100 * found.loc["gain"]).replace("-", "−")
        lines.append(f"| Accuracy of {name} | {before:.1%} | {after:.1%} | {gain} |")
    shares = evidence["jimenez/damage_components"][["distributed", "repaired"]]
    for level in (0.99, 0.999):
        before, after = (shares < level).sum() + 1
        kept = f"Principal components for {100 * level:g}% of the variance"
        lines.append(f"| {kept} | {before} | {after} | |")
    return "\n".join([*lines, ""])


def damage_mechanism(evidence: Evidence) -> str:
    table = evidence["jimenez/damage_mechanism"].set_index(["quantity", "chosen_on", "used_on"])

    def value(quantity: str, chosen_on: str, used_on: str | None = None) -> float:
        return table.loc[(quantity, chosen_on, used_on or chosen_on), "value"]

    def weight(cube: str) -> str:
        return "{:.0%} ({:.0%} to {:.0%})".format(*table.loc[("damaged_weight", cube, cube)])

    def term(name: str, *cubes: str) -> str:
        return f"{value(f'{name}_term', *cubes):.1f}"

    def cost(cube: str) -> str:
        return "{:.1f} points ({:.1f} to {:.1f})".format(*100 * table.loc["cost", cube, "repaired"])

    def exceeds(quantity: str, cube: str) -> bool:
        """Say whether the distributed cube's interval lies wholly above this cube's."""
        low = table.loc[(quantity, "distributed", "distributed"), "low"]
        return low > table.loc[(quantity, cube, cube), "high"]

    supported = (
        exceeds("damaged_weight", "repaired")
        and exceeds("covariance_term", "repaired")
        and table.loc[("cost", "distributed", "repaired"), "low"] > 0
    )
    noise = 100 * (value("accuracy", "repaired") - value("accuracy", "repaired", "distributed"))
    return (
        f"The results {'show' if supported else 'do not show'} that the damage misleads the "
        "choice. Brackets hold 95% intervals.\n\n"
        f"- **The choice.** The bands that hold damage get {weight('distributed')} of the squared "
        f"weights on the distributed cube, and {weight('repaired')} on the repaired one.\n"
        f"- **The index.** Its covariance term is {term('covariance', 'distributed')} on the "
        f"distributed cube and {term('covariance', 'repaired')} on the repaired one, while its "
        f"mean term is {term('mean', 'distributed')} and {term('mean', 'repaired')}. Repairing the "
        f"values under the same features leaves a covariance term of "
        f"{term('covariance', 'distributed', 'repaired')}.\n"
        f"- **The cost.** On repaired values, features chosen on the distributed cube lose "
        f"{cost('distributed')} against those chosen on the repaired cube. With the latter "
        f"features, damaged values alone cost {noise:.1f} points.\n"
        f"- **The control.** Scattered damage draws {weight('scattered')} of the weights, and the "
        f"features chosen on it lose {cost('scattered')}. So the test "
        f"{'shows' if exceeds('damaged_weight', 'scattered') else 'does not show'} that damage "
        "attracts the choice more for differing between the classes.\n"
    )
