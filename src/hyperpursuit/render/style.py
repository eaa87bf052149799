"""The one look of every figure."""

import io
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from hyperpursuit.core import legend

# Okabe and Ito's palette, which is colour-blind safe.
BLUE, RED, GREEN, ORANGE, SKY, PINK = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#E69F00",
    "#56B4E9",
    "#CC79A7",
)
GREY, BLACK = "#8C8C8C", "#1A1A1A"
COLOURS = [BLUE, RED, GREEN, ORANGE, PINK, SKY]
# A chain with projection pursuit is the darker shade of the one without.
CHAIN_COLOURS = {"DB": SKY, "DA": ORANGE, "PPDB": BLUE, "PPDA": RED, "DA shrunk": GREEN}
CHAIN_MARKERS = {"DB": "s", "DA": "o", "PPDB": "D", "PPDA": "^", "DA shrunk": "v"}
MARKERS = ["o", "s", "^", "D", "v", "P"]
LINES = ["-", "--", "-.", ":"]
# A journal's full and single column, in inches.
WIDE, NARROW = 7.0, 4.2

# Each label's place in the palette. The crops that Indian Pines confuses lie far apart in it.
_LABEL_ORDER = (11, 0, 1, 8, 4, 5, 15, 7, 12, 2, 3, 10, 9, 6, 13, 14)
_STAMPS = {"png": "Software", "pdf": "CreationDate"}
_SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "figure.labelsize": 8,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}


def render(
    plot: Callable[..., Figure], *tables: pd.DataFrame, formats: Iterable[str]
) -> dict[str, bytes]:
    """Return a figure in each format, free of time stamps and of the user's own settings."""
    files = {}
    with mpl.style.context(_SETTINGS, after_reset=True):
        figure = plot(*tables)
        for suffix in formats:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=suffix, metadata={_STAMPS[suffix]: None})
            files[suffix] = buffer.getvalue()
            figure.set_layout_engine("none")
    return files


def shown(plot: Callable[..., Figure], *arguments: Any) -> Figure:
    """Return a figure in our style that Jupyter shows, although pyplot does not know it."""
    with mpl.style.context(_SETTINGS, after_reset=True):
        figure = plot(*arguments)
    figure.__class__ = _Shown
    return figure


class _Shown(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(buffer := io.BytesIO(), format="png", dpi=120)
        return buffer.getvalue()


def panels(
    rows: int, columns: int, height: float, width: float = WIDE, **options: Any
) -> tuple[Figure, np.ndarray]:
    """Return a figure and its grid of axes, which always has two dimensions."""
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def panel(xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    """Return a small figure of one plot."""
    figure, axes = panels(1, 1, 2.9, NARROW, subplot_kw={"xlabel": xlabel, "ylabel": ylabel})
    return figure, axes[0, 0]


def legend_above(figure: Figure, columns: int | None = None) -> None:
    """Put one legend for all the panels above them, where it can hide nothing."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(
        entries.values(), entries, loc="outside upper center", ncols=columns or min(len(entries), 5)
    )


def band(ax: Axes, table: pd.DataFrame, x: str, y: str, **line: Any) -> None:
    """Draw a mean, and the interval in the columns `low` and `high`."""
    (drawn,) = ax.plot(table[x], table[y], **line)
    ax.fill_between(
        table[x], table["low"], table["high"], color=drawn.get_color(), alpha=0.18, lw=0
    )


def whiskers(table: pd.DataFrame, column: str) -> np.ndarray:
    """Return the lengths of the error bars from `low` to `high`."""
    return abs(table[["low", "high"]].to_numpy().T - table[column].to_numpy())


def whole_ticks(ax: Axes) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def log_x(ax: Axes, ticks: Any = None) -> None:
    """Make the x axis logarithmic, with plain numbers."""
    ax.set_xscale("log")
    if ticks is not None:
        ax.set_xticks(ticks)
        ax.set_xticks([], minor=True)
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())


def show_map(ax: Axes, colours: np.ndarray, title: str = "") -> None:
    ax.imshow(colours, interpolation="none")
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color=GREY)


def label_colours(labels: Iterable[int]) -> list[str]:
    """Return a colour for each class, which for labels up to 16 is the same in every figure."""
    labels = list(labels)
    palette = [f"#{bytes(rgb).hex()}" for rgb in legend.class_colours(max(16, len(labels)))]
    if max(labels) > len(_LABEL_ORDER):
        return palette[: len(labels)]
    return [palette[_LABEL_ORDER[label - 1]] for label in labels]


def map_colours(labels: int | Iterable[int]) -> np.ndarray:
    """Return a table of colours: white for 0, then each label's. A number n means 1 to n."""
    colours = label_colours(range(1, labels + 1) if isinstance(labels, int) else labels)
    return np.array([list(bytes.fromhex(code[1:])) for code in ["#FFFFFF", *colours]], np.uint8)


def plain(name: object) -> str:
    """Keep Matplotlib from reading a class name as a formula, or hiding it from the legend."""
    return "\u200b" * str(name).startswith("_") + str(name).replace("$", r"\$")
