"""The headline verdicts, as the README and the report both show them."""

import pandas as pd

from hyperpursuit.claims.verdicts import MEANINGS, Evidence
from hyperpursuit.render.tables import escape_markdown
from hyperpursuit.replication.aviris.comparisons import COMPARISONS
from hyperpursuit.replication.aviris.records import FIXED, REPAIRED

DIFFERENCE = ["difference", "low", "high"]


def headline(evidence: Evidence) -> str:
    """Return Markdown: the count of each verdict, and the comparisons under ML."""
    claims = evidence["claims"].set_index("id")
    counts = claims["verdict"].value_counts()
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in MEANINGS if verdict in counts)
    lines = [
        f"Of {len(claims)} claims and errata: {tally}.",
        "",
        "| Claim | Fields split | Random split | Fields, repaired cube | Random, repaired cube |",
        "| :-- | :-- | :-- | :-- | :-- |",
    ]
    for comparison in (c for c in COMPARISONS if "ECHO" not in c.quantity):
        cells, repaired = [], []
        for split in ("fields", "random"):
            fixed = as_printed(evidence, comparison.id, split)
            verdict = claims.loc[f"{comparison.id}-{split}", "verdict"]
            note = f"; {fixed['outcome']} as fixed" if verdict == "choice-dependent" else ""
            cells.append(f"**{verdict}**{note}: {points(*fixed[DIFFERENCE])}")
            again = as_printed(evidence, comparison.id, split, repaired=True)
            repaired.append(f"{again['outcome']}: {points(*again[DIFFERENCE])}")
        claim = escape_markdown(f"{fixed['classes']} classes: {comparison.claim}")
        lines.append(f"| {' | '.join([claim, *cells, *repaired])} |")
    return "\n".join([*lines, ""])


def as_printed(
    evidence: Evidence, comparison: str, split: str, repaired: bool = False
) -> pd.Series:
    """Return a comparison's row with the paper's own number of features, which comes first."""
    name, choice = ("repaired_comparisons", REPAIRED) if repaired else ("choices", FIXED)
    runs = evidence[f"jimenez/{name}"]
    wanted = (runs["comparison"] == comparison) & (runs["split"] == split)
    return runs[wanted & (runs["choice"] == choice)].iloc[0]


def points(difference: float, low: float, high: float) -> str:
    """Return a difference in accuracy and its interval, in percentage points."""
    text = f"{100 * difference:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
    return text.replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}")
