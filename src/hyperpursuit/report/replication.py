"""Assemble the replication's report."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
import yaml

from hyperpursuit.claims.ledger import PAPERS
from hyperpursuit.claims.verdicts import MEANINGS, Evidence
from hyperpursuit.render.page import Card, Listing, fill, render_page
from hyperpursuit.replication.aviris.comparisons import COMPARISONS
from hyperpursuit.report.catalogue import Output
from hyperpursuit.report.findings import Findings
from hyperpursuit.report.folder import exhibits
from hyperpursuit.report.generated import corrected_errata, errata
from hyperpursuit.report.headline import headline

_TITLE = "Two papers on classification in high dimensions, replicated"
_DETAILS = """\
Criterion: {{ row.criterion }}.

Value: {{ value }}. Evidence: [{{ row.evidence }}](#{{ anchor | safe }}).

{% for outcome, runs in dependence.items() if runs %}
*{{ outcome | capitalize }}* with: {{ runs }}.

{% endfor %}
"""


def replication_report(
    template: str,
    deviations: str,
    evidence: Evidence,
    pictures: Mapping[str, bytes],
    catalogue: Mapping[str, Output],
    config: Mapping[str, Any],
    provenance: Mapping[str, str],
) -> str:
    """Return the report as HTML. Tables, pictures and the catalogue share their keys."""
    findings, claims = Findings(evidence), evidence["claims"]
    blocks = exhibits(catalogue, evidence, pictures)
    blocks["config"] = Listing(
        yaml.safe_dump(dict(config), sort_keys=False, default_flow_style=None),
        "The config of this run",
    )
    for folder, paper in PAPERS.items():
        blocks[f"claims-{folder}"] = [
            _card(row, findings) for _, row in claims[claims["paper"] == paper].iterrows()
        ]
    markdown = fill(
        template,
        title=_TITLE,
        config=config,
        findings=findings,
        claims=claims,
        meanings=MEANINGS,
        headline=headline(evidence),
        wrong=corrected_errata(evidence),
        wrong_table=errata(evidence),
        deviations=re.sub(r"^#", "##", deviations, flags=re.MULTILINE),
        provenance=provenance,
    )
    return render_page(_TITLE, markdown, blocks)


def _card(row: pd.Series, findings: Findings) -> Card:
    value = f"{row['value']:.4g}"
    if row["low"] != row["high"]:
        value += f" ({row['low']:.4g} to {row['high']:.4g})"
    comparison, _, split = row["id"].rpartition("-")
    varied = comparison in {c.id for c in COMPARISONS}
    details = fill(
        _DETAILS,
        row=row,
        value=value,
        anchor=row["evidence"].removeprefix("results/").removesuffix(".csv"),
        dependence=findings.dependence(comparison, split) if varied else {},
    )
    numbered = re.fullmatch(r"[HJ]\d+", row["id"])
    return Card(
        row["verdict"], f"{row['id']}. " * bool(numbered) + row["claim"], details, row["id"]
    )
