"""The tables in the README and the docs that come from the reference numbers."""

import re

import pandas as pd

from hyperpursuit.errors import InputError
from hyperpursuit.render.tables import escape_markdown, to_markdown
from hyperpursuit.studies.comparison import names
from hyperpursuit.studies.jimenez.comparisons import COMPARISONS
from hyperpursuit.studies.jimenez.plan import FIXED, REPAIRED
from hyperpursuit.studies.ledger import PAPERS
from hyperpursuit.studies.verdicts import MEANINGS, Evidence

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


PAGES = ("README.md", "docs/accuracy.md", "docs/mathematics.md")


def advantage(evidence: Evidence) -> str:
    """Return the error of `auto` as a share of each peer's, with its target."""
    lines = [
        "| Error of | As a share of that of | Fields split | Random split |",
        "| :-- | :-- | :-- | :-- |",
    ]
    for (ours, peer), rows in evidence["comparison/ratios"].groupby(["ours", "peer"], sort=False):
        cells = [
            f"**{row.value:.2f}** ({row.low:.2f} to {row.high:.2f})"
            + ("" if pd.isna(row.target) else f"; target {row.target:.2f} {row.outcome}")
            for row in rows.itertuples()
        ]
        lines.append(f"| {' | '.join([ours, peer, *cells])} |")
    return "\n".join([*lines, ""])


def accuracies(evidence: Evidence) -> str:
    """Return each contender's overall accuracy, and its average over the classes, in percent."""
    means = evidence["comparison/means"].rename(columns={"split": "Split", "case": "Case"})
    cells = [f"{100 * row.accuracy:.1f} / {100 * row.average:.1f}" for row in means.itertuples()]
    wide = means.assign(cell=cells).pivot_table(
        "cell", ["Split", "Case"], "method", "first", sort=False
    )
    table = wide[[*names.OURS, *names.USUAL]].reset_index()
    return to_markdown(table.sort_values("Split", kind="stable"))


def corrected_errata(evidence: Evidence) -> pd.DataFrame:
    errata, claims = (
        pd.concat(evidence[f"{folder}/errata"] for folder in PAPERS),
        evidence["claims"],
    )
    return errata[errata["id"].isin(claims.loc[claims["verdict"] == "corrected", "id"])]


def errata(evidence: Evidence) -> str:
    """Return what is wrong in print, beside its correction."""
    columns = {
        "id": "No.",
        "topic": "Where",
        "as_printed": "As printed",
        "as_corrected": "Corrected",
        "ocr": "OCR damage",
    }
    return to_markdown(corrected_errata(evidence), columns, ["as_printed", "as_corrected"])


def regenerated(page: str, evidence: Evidence) -> str:
    """Return a page with the table between each pair of markers written afresh."""
    tables = {table.__name__: table for table in (headline, advantage, accuracies, errata)}
    text, found = re.subn(
        rf"(?s)(<!-- ({'|'.join(tables)}) -->\n).*?(?=<!-- /\2 -->)",
        lambda block: block[1] + tables[block[2]](evidence),
        page,
    )
    if not found:
        raise InputError("A page has lost its markers, such as <!-- headline -->. Put them back.")
    return text
