"""Assemble the replication's report, and the short report of any other folder of results."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
import yaml

from hyperpursuit.render.page import Block, Card, Exhibit, Listing, fill, render_page
from hyperpursuit.render.tables import to_latex, to_markdown
from hyperpursuit.studies.damage.findings import damage_counts, damage_effects, damage_mechanism
from hyperpursuit.studies.ledger import PAPERS
from hyperpursuit.studies.report.findings import Findings
from hyperpursuit.studies.report.generated import errata, headline
from hyperpursuit.studies.runner.catalogue import Output
from hyperpursuit.studies.verdicts import ERRATA_KINDS, MEANINGS, Evidence

Entries = Mapping[str, Mapping[str, Any]]

_PAGE = """\
# {{ title }}

Accuracy is the share of test pixels that get their own class. The *fields* split trains on compact
patches and tests away from them. The *random* split mixes the pixels, which flatters every method.
Seeds resample one scene, and do not speak for others.

{% for key in blocks %}
::: {{ key | safe }}

{% endfor %}
"""


def typeset(table: pd.DataFrame, **layout: Any) -> dict[str, str]:
    return {"md": to_markdown(table, **layout), "tex": to_latex(table, **layout)}


def exhibits(entries: Entries, tables: Evidence, pictures: Mapping[str, bytes]) -> dict[str, Block]:
    """Return a figure or a table for each output. The three mappings share their keys."""
    outputs = {key: Output(**entry) for key, entry in entries.items()}
    return {
        key: Exhibit(
            output.title,
            output.caption,
            pictures[key] if output.plot else None,
            "" if output.plot else to_markdown(tables[key], **output.layout),
            ", ".join(f"results/{name}.csv" for name in output.data),
        )
        for key, output in outputs.items()
    }


_FOLDER_TITLES = {"comparison": "auto on Indian Pines", "panel": "auto on six real scenes"}


def folder_report(
    folder: str, entries: Entries, tables: Evidence, pictures: Mapping[str, bytes]
) -> str:
    """Return the report of a user's scene, of the comparison or of the panel."""
    scene = folder.partition("/")[2]
    title = f"The paper's comparison on {scene}" if scene else _FOLDER_TITLES[folder]
    blocks = exhibits(entries, tables, pictures)
    return render_page(title, fill(_PAGE, title=title, blocks=blocks), blocks)


_TITLE = "Two papers on classification in high dimensions, replicated"
_DETAILS = """\
Criterion: {{ row.criterion }}.

Value: {{ value }}. Evidence: [{{ row.evidence }}](#{{ anchor | safe }}).

{% for outcome, runs in dependence.items() if runs %}
*{{ outcome | capitalize }}* with: {{ runs }}.

{% endfor %}
"""


def replication_report(
    templates: Mapping[str, str],
    deviations: str,
    tables: Evidence,
    pictures: Mapping[str, bytes],
    entries: Entries,
    config: Mapping[str, Any],
    provenance: Mapping[str, str],
) -> str:
    """Return the report as HTML. Tables, pictures and the catalogue share their keys."""
    findings, claims = Findings(tables), tables["claims"]
    blocks = exhibits(entries, tables, pictures)
    blocks["config"] = Listing(
        yaml.safe_dump(dict(config), sort_keys=False, default_flow_style=None),
        "The config of this run",
    )
    for folder, paper in PAPERS.items():
        own = claims[claims["paper"] == paper]
        groups = {"claims": own["kind"] == "claim", "splits": own["kind"] == "other split"}
        for name, rows in (groups | {"errata": own["kind"].isin(ERRATA_KINDS)}).items():
            blocks[f"{name}-{folder}"] = [_card(row, findings) for _, row in own[rows].iterrows()]
    markdown = fill(
        # A line "<<< NAME" stands for the template of that name.
        re.sub(r"^<<< (\w+)$", lambda line: templates[line[1]], templates["report"], flags=re.M),
        tables=tables,
        title=_TITLE,
        config=config,
        findings=findings,
        claims=claims,
        meanings=MEANINGS,
        headline=headline(tables),
        errata=errata(tables),
        damage={
            "counts": damage_counts(tables),
            "effects": damage_effects(tables),
            "mechanism": damage_mechanism(tables),
        },
        deviations=re.sub(r"^#", "##", deviations, flags=re.M),
        provenance=provenance,
    )
    return render_page(_TITLE, markdown, blocks)


def _card(row: pd.Series, findings: Findings) -> Card:
    value = f"{row['value']:.4g}"
    if row["low"] != row["high"]:
        value += f" ({row['low']:.4g} to {row['high']:.4g})"
    details = fill(
        _DETAILS,
        row=row,
        value=value,
        anchor=row["evidence"].removeprefix("results/").removesuffix(".csv"),
        dependence=findings.dependence(row["id"])
        if row["id"].startswith("fig") and row["kind"] == "claim"
        else {},
    )
    number = f"{row['id']}. " * (row["kind"] in ERRATA_KINDS)
    return Card(row["verdict"], f"{number}{row['where']}: {row['claim']}", details, row["id"])
