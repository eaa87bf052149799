"""The tables in the README and the docs that come from the reference numbers."""

import re

import pandas as pd

from hyperpursuit.claims.ledger import PAPERS
from hyperpursuit.claims.verdicts import Evidence
from hyperpursuit.experiments import names
from hyperpursuit.render.tables import to_markdown
from hyperpursuit.report.headline import headline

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
    table = wide[[*names.OURS, *names.PEERS]].reset_index()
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
        raise ValueError("A page has lost its markers, such as <!-- headline -->. Put them back.")
    return text
