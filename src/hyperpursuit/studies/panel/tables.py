"""The panel's tables in the README and the docs."""

import pandas as pd

from hyperpursuit.render.tables import to_markdown
from hyperpursuit.studies.verdicts import Evidence


def panel_headline(evidence: Evidence) -> str:
    """Return `auto` beside the best baseline, a scene a row, and the ratio of their errors."""
    cases, ratio = evidence["panel/cases"], evidence["panel/ratios"].iloc[0]
    cells = [f"{100 * r.accuracy:.1f} / {100 * r.best_accuracy:.1f}" for r in cases.itertuples()]
    wide = cases.assign(cell=cells).pivot_table("cell", "scene", "protocol", "first", sort=False)
    headings = {"scene": "Scene", "points": "10 points a class", "patches": "3 patches a class"}
    return to_markdown(wide.reset_index(), headings) + (
        "\nCells are the test accuracy in percent of `auto` / of the best of eight baselines. Over "
        f"these cases `auto` makes **{ratio.value:.2f}** times that baseline's errors (95% "
        f"interval {ratio.low:.2f} to {ratio.high:.2f}).\n"
    )


def panel_cases(evidence: Evidence) -> str:
    cases = evidence["panel/cases"]
    return _table(
        cases,
        {
            "auto": _percent(cases["accuracy"]),
            "Best baseline": _percent(cases["best_accuracy"]) + " " + cases["best"],
            "Gain": _gains(cases),
            "Rejected": cases["rejected"].map("{:.2%}".format),
        },
    )


def panel_chains(evidence: Evidence) -> str:
    chains = evidence["panel/chains"]
    columns = {name: _percent(chains[name]) for name in ("DA", "PPDA")}
    return _table(chains, {**columns, "Gain of PPDA": _gains(chains)})


def panel_ratios(evidence: Evidence) -> str:
    ratios = evidence["panel/ratios"]
    cells = [f"**{r.value:.2f}** ({r.low:.2f} to {r.high:.2f})" for r in ratios.itertuples()]
    lines = ["| Error of | As a share of that of | Ratio (95% interval) |", "| :-- | :-- | :-- |"]
    lines += map("| {} | {} | {} |".format, ratios["ours"], ratios["baseline"], cells)
    return "\n".join([*lines, ""])


def panel_novelty(evidence: Evidence) -> str:
    table = evidence["panel/novelty"].rename(columns={"score": "Score"})
    return to_markdown(table, number_format=".2f")


def _table(cases: pd.DataFrame, columns: dict[str, pd.Series]) -> str:
    return to_markdown(
        pd.DataFrame({"Scene": cases["scene"], "Labels": cases["protocol"], **columns})
    )


def _percent(shares: pd.Series) -> pd.Series:
    return shares.map(lambda share: "singular" if pd.isna(share) else f"{100 * share:.1f}")


def _gains(rows: pd.DataFrame) -> pd.Series:
    cells = (100 * rows[["gain", "low", "high"]]).apply(
        lambda row: "{:+.1f} ({:+.1f} to {:+.1f})".format(*row).replace("-", "−"), axis=1
    )
    return cells.where(rows["gain"].notna(), "")
