"""The page that `classify --report` writes."""

from functools import partial

import numpy as np
import pandas as pd

from hyperpursuit.core.labels import Labels
from hyperpursuit.core.legend import Legend
from hyperpursuit.render import map_figures
from hyperpursuit.render.page import Block, Exhibit, fill, render_page
from hyperpursuit.render.style import render
from hyperpursuit.render.tables import to_markdown
from hyperpursuit.render.wording import Summary, class_rows, map_facts

_PAGE = """\
# Class map

{% for heading, text in facts %}
- **{{ heading }}:** {{ text }}
{% endfor %}

{% for name in blocks %}
::: {{ name }}

{% endfor %}
"""


def classification_report(
    summary: Summary,
    preview: np.ndarray,
    legend: Legend,
    training: Labels | None,
    wavelengths: np.ndarray | None,
) -> str:
    """Return one HTML file with the map, the accuracy, the confusion matrix and the spectra."""
    headings, *rows = class_rows(summary)
    blocks: dict[str, Block] = {
        "map": Exhibit(
            "Map",
            "White is nodata, and black is rejected. A large scene is shown thinned.",
            _png(partial(map_figures.class_map, preview, legend)),
        ),
        "classes": Exhibit(
            "Classes",
            "Producer's accuracy is the share of a class's scored pixels that the map gets right. "
            "User's is the share of those mapped as the class that belong to it.",
            markdown=to_markdown(pd.DataFrame(rows, columns=headings)),
        ),
    }
    if scored := summary["accuracy"]:
        numbers = [str(entry["number"]) for entry in scored["classes"]]
        matrix = pd.DataFrame(scored["confusion"], columns=[*numbers, "Rejected"])
        matrix.insert(0, "True class", [f"{row[0]} {row[1]}" for row in rows])
        blocks["confusion"] = Exhibit(
            "Confusion matrix",
            f"Pixels by true class (rows) and mapped class (columns), in the {scored['kind']}.",
            markdown=to_markdown(matrix),
        )
    if training:
        blocks["spectra"] = Exhibit(
            "Class spectra",
            "The mean of each class's training pixels, as stored. Gaps are dropped bands.",
            _png(partial(map_figures.class_spectra, training, legend, wavelengths)),
        )
    markdown = fill(_PAGE, facts=map_facts(summary), blocks=blocks)
    return render_page(f"Class map of {summary['scene']['path']}", markdown, blocks)


def _png(plot: partial) -> bytes:
    return render(plot, formats=["png"])["png"]
