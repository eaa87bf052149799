"""Render Markdown, figures and tables as one HTML file that needs no network and no scripts.

A line `::: NAME` in the Markdown stands for the block of that name. Raw HTML is never passed
through, and LaTeX between dollar signs becomes MathML.
"""

import base64
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from hyperpursuit import __version__
from hyperpursuit.render.tables import escape_markdown


class Exhibit(NamedTuple):
    """A PNG figure or a Markdown table, with a title and a caption in plain text."""

    title: str = ""
    caption: str = ""
    png: bytes | None = None
    markdown: str = ""
    source: str = ""


class Listing(NamedTuple):
    """Preformatted text. With a `summary`, it starts folded."""

    text: str
    summary: str = ""
    kind: str = "code"


class Card(NamedTuple):
    """A statement in plain text, with a label, and details in Markdown that start folded."""

    label: str
    text: str
    details: str
    anchor: str


Block = Exhibit | Listing | list[Card]


def fill(template: str, **values: Any) -> str:
    """Fill a Jinja template of Markdown. Values stay text unless filtered with `safe`."""
    environment = Environment(
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else escape_markdown(value),
    )
    return environment.from_string(template).render(values)


def render_page(title: str, markdown: str, blocks: Mapping[str, Block]) -> str:
    """Return the page. A block's name is also its anchor."""
    parser = (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .disable("image")  # A linked image would need the network, or a second file.
        .use(anchors_plugin, max_level=3)
        .use(dollarmath_plugin, renderer=_mathml)
    )

    def html(text: str) -> Markup:
        # Wide tables scroll by themselves, so that the page never has to.
        wrapped = parser.render(text).replace("<table>", '<div class="scroll" tabindex="0"><table>')
        return Markup(wrapped.replace("</table>", "</table></div>"))

    pieces = re.split(r"^::: (\S+)$", markdown, flags=re.MULTILINE)
    parts = [(piece, blocks[piece] if place % 2 else None) for place, piece in enumerate(pieces)]
    return from_template("page.html", title=title, parts=parts, html=html, image=_image)


def from_template(name: str, **values: Any) -> str:
    """Fill one of this package's HTML templates. Every value stays text."""
    environment = Environment(
        loader=PackageLoader("hyperpursuit.render", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template(name).render(values, version=__version__)


def _mathml(latex: str, options: Mapping[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


def _image(png: bytes) -> dict[str, str | int]:
    # A PNG's size stands at a fixed place. Figures are shown below it, to stay sharp.
    width, height = (int.from_bytes(png[at : at + 4]) * 3 // 5 for at in (16, 20))
    return {
        "src": f"data:image/png;base64,{base64.b64encode(png).decode()}",
        "width": width,
        "height": height,
    }
