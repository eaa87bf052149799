"""The report of one folder of results: a user's scene, or the comparison with the peers."""

from collections.abc import Mapping

import pandas as pd

from hyperpursuit.render.page import Block, Exhibit, fill, render_page
from hyperpursuit.render.tables import to_markdown
from hyperpursuit.report.catalogue import Output, data_of

_PAGE = """\
# {{ title }}

Accuracy is the share of test pixels that get their own class. The *fields* split trains on compact
patches and tests away from them. The *random* split mixes the pixels, which flatters every method.
Seeds resample one scene, and do not speak for others.

{% for key in blocks %}
::: {{ key | safe }}

{% endfor %}
"""


def exhibits(
    catalogue: Mapping[str, Output],
    tables: Mapping[str, pd.DataFrame],
    pictures: Mapping[str, bytes],
) -> dict[str, Block]:
    """Return a figure or a table for each output. The three mappings share their keys."""
    return {
        key: Exhibit(
            output.title,
            output.caption,
            pictures[key] if output.plot else None,
            "" if output.plot else to_markdown(tables[key], **output.layout),
            ", ".join(f"results/{name}.csv" for name in data_of(key, output)),
        )
        for key, output in catalogue.items()
    }


def folder_report(title: str, blocks: Mapping[str, Block]) -> str:
    return render_page(title, fill(_PAGE, title=title, blocks=blocks), blocks)
