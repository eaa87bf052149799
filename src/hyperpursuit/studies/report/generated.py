"""The tables in the README and the docs that come from the reference numbers."""

import re
from collections.abc import Callable

import pandas as pd

from hyperpursuit.errors import InputError
from hyperpursuit.render.tables import to_markdown
from hyperpursuit.studies.comparison import names
from hyperpursuit.studies.damage.findings import damage_counts, damage_effects, damage_mechanism
from hyperpursuit.studies.fieldwork import tables as fieldwork
from hyperpursuit.studies.ledger import PAPERS
from hyperpursuit.studies.panel import tables as panel
from hyperpursuit.studies.verdicts import Evidence

# The headline's claims, by their ids less the split, in plain words.
_HEADLINES = {
    "fig18-da-ml": "Projection pursuit (PP) improves discriminant analysis (DA)",
    "fig18-db-ml": "PP improves decision boundary features (DB)",
    "fig18-da-ml2": "PP improves DA when a threshold rejects outliers",
    "fig18-da-normal": "PP makes the classes more nearly normal than DA does",
    "fig19-da-ml": "With very few samples, PP improves DA substantially",
    "fig19-da-threshold": "With very few samples, PP lessens the harm of the threshold",
}
_ERRATA_TITLES = {
    "error": "Errors of the papers",
    "scan": "Errors in our scanned text, which the originals may not have",
    "condition": "Conditions that the papers leave unsaid",
    "remark": "Remarks: no error",
}
PAGES = (
    "README.md",
    "docs/accuracy.md",
    "docs/mathematics.md",
    "docs/damage.md",
    "docs/areas.md",
    "docs/dates.md",
    "docs/labels.md",
)


def advantage(evidence: Evidence) -> str:
    """Return the error of `auto` as a share of each baseline's."""
    lines = [
        "| Error of | As a share of that of | Fields split | Random split |",
        "| :-- | :-- | :-- | :-- |",
    ]
    for (ours, peer), rows in evidence["comparison/ratios"].groupby(["ours", "peer"], sort=False):
        cells = [
            f"**{row.value:.2f}** ({row.low:.2f} to {row.high:.2f})" for row in rows.itertuples()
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


def headline(evidence: Evidence) -> str:
    """Return the main claims on Indian Pines, each on our best reading of the paper's split."""
    claims, rows = evidence["claims"].query("kind == 'claim'"), []
    for id, words in _HEADLINES.items():
        row = claims[claims["id"].str.rpartition("-")[0] == id].iloc[0]
        gain, split = row[["value", "low", "high"]], row["id"].rpartition("-")[2]
        classes = evidence["jimenez/choices"].query("comparison == @id")["classes"].iloc[0]
        reverse = -gain.to_numpy()[[0, 2, 1]]
        size = {
            "normal": f"distance from normal {signed(*reverse, digits=3)}",
            "threshold": f"loss to the threshold {points(*reverse)}",
        }.get(id.rpartition("-")[2], f"accuracy {points(*gain)}")
        rows.append(
            f"| {words} | {classes} classes, {split} split | {size} | **{row['verdict']}** |\n"
        )
    header = "| Claim of Jimenez & Landgrebe | Setting | Effect of PP (95% interval) | Verdict |\n"
    return "".join([header, "| :-- | :-- | :-- | :-- |\n", *rows])


def points(*estimate: float) -> str:
    """Return a difference in accuracy and its interval, in percentage points."""
    return signed(*(100 * number for number in estimate), unit=" points")


def signed(*estimate: float, digits: int = 1, unit: str = "") -> str:
    value, low, high = (f"{number:+.{digits}f}".replace("-", "−") for number in estimate)
    return f"{value}{unit} " + f"({low} to {high})".replace(" ", "\N{NO-BREAK SPACE}")


def errata(evidence: Evidence) -> str:
    """Return a table for each kind of erratum."""
    rows = pd.concat(evidence[f"{folder}/errata"] for folder in PAPERS)
    columns = {
        "id": "No.",
        "where": "Where",
        "topic": "Subject",
        "as_printed": "As printed",
        "as_corrected": "Our version",
    }
    return "\n".join(
        f"**{title}**\n\n"
        + to_markdown(rows[rows["kind"] == kind], columns, ["as_printed", "as_corrected"])
        for kind, title in _ERRATA_TITLES.items()
    )


def area_coverage(evidence: Evidence) -> str:
    """Return Markdown: the mean over the classes, and in brackets the worst class."""
    lines = [
        "| Map | Points | Overall accuracy | Area | User's | Producer's |",
        "| :-- |" + " --: |" * 5,
    ]
    for (name, count), rows in evidence["areas/coverage"].groupby(["map", "points"], sort=False):
        cells = [
            f"{row.share:.0%}" + f" ({row.low:.0%})" * (row.quantity != "overall")
            for row in rows.itertuples()
        ]
        title = f"{name}: {rows['accuracy'].iloc[0]:.0%} right"
        lines.append(f"| {title} | {count} | {' | '.join(cells)} |")
    return "\n".join([*lines, ""])


def dates(evidence: Evidence) -> str:
    """Return each scene's accuracy after each change, without and with the correction."""
    means = evidence["panel/dates"].rename(columns={"change": "Change"})
    cells = [
        f"{100 * row.uncorrected:.0f} → "
        + ("refused" if row.refused else f"{100 * row.corrected:.1f}")
        for row in means.itertuples()
    ]
    wide = means.assign(cell=cells).pivot_table("cell", "Change", "scene", "first", sort=False)
    return to_markdown(wide.fillna("").reset_index())


def regenerated(page: str, evidence: Evidence) -> str:
    """Return a page with the table between each pair of markers written afresh."""
    tables = {
        table.__name__: table
        for table in (
            headline,
            advantage,
            accuracies,
            panel.panel_headline,
            panel.panel_cases,
            panel.panel_ratios,
            panel.panel_chains,
            panel.panel_novelty,
            errata,
            dates,
            area_coverage,
            fieldwork.labels_saved,
            fieldwork.estimate_quality,
            fieldwork.estimate_by_scene,
            damage_counts,
            damage_effects,
            damage_mechanism,
        )
    }
    return between_markers(page, list(tables), lambda name: tables[name](evidence))


def between_markers(page: str, names: list[str], content: Callable[[str], str]) -> str:
    """Return a page with `content(name)` between <!-- name --> and <!-- /name -->."""
    text, found = re.subn(
        rf"(?s)(<!-- ({'|'.join(names)}) -->\n).*?(?=<!-- /\2 -->)",
        lambda block: block[1] + content(block[2]),
        page,
    )
    if not found:
        raise InputError("A page has lost its markers, such as <!-- headline -->. Put them back.")
    return text
