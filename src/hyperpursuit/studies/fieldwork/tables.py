"""The tables of docs/labels.md."""

import pandas as pd

from hyperpursuit.render.tables import to_markdown
from hyperpursuit.studies.verdicts import Evidence


def labels_saved(evidence: Evidence) -> str:
    savings, curves = evidence["fieldwork/savings"], evidence["fieldwork/curves"]
    table = pd.DataFrame(
        {"Scene": savings["scene"], "Accuracy": _shown(savings["accuracy"], ".1%")}
    )
    for key, title in [("random", "Random"), ("margin", "Smallest margin"), ("suggest", "suggest")]:
        table[title] = _shown(savings[key], ".0f", "not reached")
    shares = savings["suggest"] / savings["random"]
    mean = shares.prod(skipna=False) ** (1 / len(shares))
    return (
        f"{to_markdown(table)}\nAs a geometric mean, `suggest` needs {mean:.2f} as many labels as "
        f"random picks. Seeds for each curve: {curves['seeds'].min()}.\n"
    )


def estimate_quality(evidence: Evidence) -> str:
    rows = evidence["fieldwork/estimates"]
    table = {
        "Method": rows["method"],
        "Labels": rows["protocol"],
        "Runs": rows["runs"],
        "With a number": _shown(rows["estimated"], ".0%"),
        "Over 10 too high": _shown(rows["flattering"], ".0%"),
        "Mean absolute error": _shown(100 * rows["error"], ".1f"),
        "Interval holds": _shown(rows["covered"], ".0%"),
        "Its width": _shown(100 * rows["width"], ".0f"),
        "ECE": _shown(rows["ece"], ".3f"),
        "ECE, applied": _shown(rows["ece_applied"], ".3f"),
    }
    return to_markdown(pd.DataFrame(table))


def estimate_by_scene(evidence: Evidence) -> str:
    rows = evidence["fieldwork/scenes"].query("protocol != 'one visit'")
    cells = _shown(100 * rows["truth"], ".1f") + " / " + _shown(100 * rows["bias"], "+.1f")
    titles = rows["method"] + ", " + rows["protocol"]
    wide = rows.assign(cell=cells, title=titles).pivot_table(
        "cell", "scene", "title", "first", sort=False
    )
    return to_markdown(wide.rename_axis("Scene").reset_index())


def _shown(values: pd.Series, form: str, missing: str = "-") -> pd.Series:
    return values.map(lambda v: missing if pd.isna(v) else format(v, form).replace("-", "−"))
