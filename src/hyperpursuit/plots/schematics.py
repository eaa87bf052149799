"""Figs 6 and 17, which show no data."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from hyperpursuit.render import style
from hyperpursuit.render.style import BLACK, BLUE, GREY, RED

Point = tuple[float, float]


def projections_tend_to_normal() -> Figure:
    figure, ax = _canvas(14, 4.4)
    turn = np.linspace(0, 2 * np.pi, 300)
    outline = 1.15 + 0.35 * np.sin(3 * turn + 1) + 0.2 * np.cos(5 * turn)
    ax.fill(2.2 + outline * np.cos(turn), 2.6 + outline * np.sin(turn), color=BLUE, alpha=0.3, lw=0)
    ax.text(2.2, 0.35, "Data of almost any shape\nin d dimensions", ha="center", va="center")
    _arrow(ax, (4.2, 2.5), (7.2, 2.5))
    ax.text(5.7, 2.7, "Linear projection", ha="center", va="bottom")
    ax.text(5.7, 2.3, r"as d $\to \infty$", ha="center", va="top")
    x = np.linspace(-3.2, 3.2, 200)
    shapes = [
        np.exp(-(x**2) / 2),
        0.8 * np.exp(-2 * (x + 1.3) ** 2) + 0.6 * np.exp(-1.3 * (x - 1.1) ** 2),
    ]
    for centre, shape, name in zip(
        (8.9, 12.3), shapes, ("A normal law", "A mixture of\nnormal laws"), strict=True
    ):
        ax.fill_between(centre + 0.42 * x, 1.4, 1.4 + 2.2 * shape, color=RED, alpha=0.3, lw=0)
        ax.plot(centre + 0.42 * x, 1.4 + 2.2 * shape, color=RED)
        ax.text(centre, 0.35, name, ha="center", va="center")
    ax.text(10.6, 2.5, "or", ha="center", va="center")
    return figure


def processing_chain() -> Figure:
    figure, ax = _canvas(14, 5.2)
    stages = [
        "Pixels in\nall bands",
        "Preprocessing:\nprojection pursuit",
        "Feature extraction:\nDA or DBFE",
        "Classifier:\nML or ECHO",
        "Class map",
    ]
    centres, halves = [1, 3.75, 7.1, 10.25, 12.95], [0.8, 1.25, 1.3, 1.1, 0.85]
    for place, (name, x, half) in enumerate(zip(stages, centres, halves, strict=True)):
        _box(ax, (x, 2.7), half, name, BLUE if 0 < place < 4 else GREY)
        if place:
            _arrow(ax, (centres[place - 1] + halves[place - 1], 2.7), (x - half, 2.7))
    _box(ax, (7.1, 0.6), 4.0, "Labelled training pixels", RED, height=0.7)
    for x in centres[1:4]:
        _arrow(ax, (x, 0.95), (x, 2.1))
    ax.plot([1, 1, 7.1], [3.3, 4.3, 4.3], color=BLACK, lw=0.9, ls="--")
    _arrow(ax, (7.1, 4.3), (7.1, 3.3))
    ax.text(4.05, 4.45, "The usual way: straight from all the bands", ha="center", va="bottom")
    return figure


def _canvas(width: float, height: float) -> tuple[Figure, Axes]:
    figure, ((ax,),) = style.panels(1, 1, style.WIDE * height / width)
    ax.set(xlim=(0, width), ylim=(0, height))
    ax.set_axis_off()
    return figure, ax


def _arrow(ax: Axes, start: Point, end: Point) -> None:
    look = {"arrowstyle": "-|>", "color": BLACK, "lw": 0.9, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", end, start, arrowprops=look)


def _box(ax: Axes, centre: Point, half: float, text: str, colour: str, height: float = 1.2) -> None:
    corner = centre[0] - half, centre[1] - height / 2
    shape = "round,pad=0,rounding_size=0.12"
    ax.add_patch(FancyBboxPatch(corner, 2 * half, height, shape, fc=(colour, 0.15), ec=colour))
    ax.text(*centre, text, ha="center", va="center")
