"""Figs 1 to 17, and Cases 1 and 2."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from hyperpursuit.render import style
from hyperpursuit.render.style import BLACK, BLUE, GREY, RED
from hyperpursuit.studies.intervals import summarise


def ball_in_cube(table: pd.DataFrame) -> Figure:
    """Draw fig01."""
    figure, axes = style.panels(1, 2, 2.6)
    for ax, scale in zip(axes.flat, ("linear", "log"), strict=True):
        ax.plot(table["dimension"], table["fraction"], "o-")
        ax.set(xlabel="Dimension d", ylabel="Ball's share of the cube", yscale=scale)
        style.whole_ticks(ax)
    return figure


def shells(table: pd.DataFrame) -> Figure:
    """Draw fig02."""
    figure, ax = style.panel("Dimension d", "Share of the volume in the shell")
    ax.plot(table["dimension"], table["sphere"], "o-", label="Ball")
    ax.plot(table["dimension"], table["ellipsoid"], "s-", label="Ellipsoid")
    ax.plot(table["dimension"], table["ellipsoid_bound"], "--", color=style.RED, label="Its bound")
    ax.set_ylim(0, 1.03)
    style.whole_ticks(ax)
    style.legend_above(figure)
    return figure


def lengths(table: pd.DataFrame) -> Figure:
    """Draw fig03 and fig04."""
    figure, axes = style.panels(2, table["dimension"].nunique(), 3.9)
    for row, (name, meaning) in zip(axes, [("r", "Length"), ("R", "Squared length")], strict=True):
        histograms = table[table["statistic"] == name].groupby("dimension")
        for ax, (d, bins) in zip(row, histograms, strict=True):
            ax.stairs(bins["density"], [*bins["left"], bins["right"].iloc[-1]], fill=True)
            moments = bins.iloc[0]
            lines = [
                f"{s} {moments[f'{s}_mean']:.2f} ± {moments[f'{s}_sd']:.2f}"
                for s in ("sample", "exact")
            ]
            ax.set_title("\n".join([f"d = {d}", *lines]), size=7.5)
            ax.set(xlabel=f"{meaning} {name}", xlim=(0, None))
        row[0].set_ylabel("Density")
    return figure


def diagonal_angle(table: pd.DataFrame) -> Figure:
    """Draw fig05."""
    figure, ax = style.panel("Dimension d", "Angle to an axis (degrees)")
    ax.plot(table["dimension"], table["degrees"])
    ax.axhline(90, color=style.GREY, ls=":")
    ax.set_yticks(range(0, 91, 15))
    return figure


def histograms(table: pd.DataFrame) -> Figure:
    """Draw fig07, fig08, fig09 and fig10. Two classes overlap, each with an area of 1."""
    panels, names = table.groupby(["dimension", "line"], sort=False), table["class"].unique()
    colours = style.label_colours(table["label"].unique()) if "label" in table else style.COLOURS
    figure, axes = style.panels(1, panels.ngroups, 2.6, sharey=True)
    for ax, ((d, line), classes) in zip(axes.flat, panels, strict=True):
        for name, colour in zip(names, colours, strict=False):
            bins = classes[classes["class"] == name]
            edges, label = [*bins["left"], bins["right"].iloc[-1]], style.plain(name)
            ax.stairs(
                bins["density"], edges, fill=True, fc=(colour, 0.5), ec=colour, lw=0.9, label=label
            )
        centres, summary = (bins["left"] + bins["right"]) / 2, classes.iloc[0]
        ax.plot(centres, bins["normal"], color=style.BLACK, lw=0.9, label="One normal")
        if len(names) == 1:
            title = f"d = {d}\nKS {summary['ks']:.3f}; from a mixture {summary['ks_mixture']:.3f}"
        else:
            distance = summary["best_distance" if line == "best" else "distance"]
            title = f"d = {d}, {line} line\nSeparation {distance:.3f}"
        ax.set_title(title)
    axes[0, 0].set_ylabel("Density")
    figure.supxlabel("Standardised position on the line")
    style.legend_above(figure)
    return figure


def accuracies(table: pd.DataFrame) -> Figure:
    """Draw fig11 and fig14."""
    figure, ax = style.panel("Dimension d", "Accuracy on fresh points")
    for name, marker in zip(("ML", "ML Cov", "Min Dist"), style.MARKERS, strict=False):
        style.band(
            ax, summarise(table, ["dimension"], name), "dimension", name, marker=marker, label=name
        )
    style.whole_ticks(ax)
    style.legend_above(figure)
    return figure


def terms(table: pd.DataFrame) -> Figure:
    """Draw fig12 and fig15."""
    names = {"total": "Sum", "covariance": "Covariance term", "mean": "Mean term"}
    return _exact_and_sample(table, names, "Bhattacharyya distance")


def ratio(table: pd.DataFrame) -> Figure:
    """Draw fig13 and fig16."""
    column = table.columns[-1]
    label = " / ".join(f"{name} term" for name in column.split("/")).capitalize()
    return _exact_and_sample(table, {column: ""}, label)


def _exact_and_sample(table: pd.DataFrame, names: Mapping[str, str], ylabel: str) -> Figure:
    figure, ax = style.panel("Dimension d", ylabel)
    exact, sample = (table[table["source"] == source] for source in ("exact", "sample"))
    for (column, name), look in zip(names.items(), style.LINES, strict=False):
        (line,) = ax.plot(exact["dimension"], exact[column], look, label=name)
        ax.plot(sample["dimension"], sample[column], "o", color=line.get_color(), ms=2.5)
    key = style.GREY if len(names) > 1 else style.BLUE
    ax.plot([], [], "-", color=key, label="Lines: exact")
    ax.plot([], [], "o", color=key, ms=2.5, label="Dots: estimated from samples")
    ax.set_ylim(0)
    style.whole_ticks(ax)
    style.legend_above(figure, 2)
    return figure


def cases(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 3, 2.7)
    for ax, (case, curve) in zip(axes.flat, table.groupby("case", sort=False), strict=True):
        ax.plot(curve["dimension"], curve["bound"], "-", label="Corrected bound")
        ax.plot(curve["dimension"], curve["printed_bound"], "--", label="Bound as printed")
        ax.plot(curve["dimension"], curve["ratio"], "o", color=style.BLACK, label="True ratio")
        ylabel = (
            "Covariance term / mean term" if case == "Case 2" else "Mean term / covariance term"
        )
        ax.set(title=case, xlabel="Dimension d", ylabel=ylabel, yscale="log")
        style.log_x(ax)
    style.legend_above(figure)
    return figure


Point = tuple[float, float]


def projections_tend_to_normal() -> Figure:
    """Draw fig06."""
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
        (8.9, 12.3), shapes, ("A normal", "A mixture\nof normals"), strict=True
    ):
        ax.fill_between(centre + 0.42 * x, 1.4, 1.4 + 2.2 * shape, color=RED, alpha=0.3, lw=0)
        ax.plot(centre + 0.42 * x, 1.4 + 2.2 * shape, color=RED)
        ax.text(centre, 0.35, name, ha="center", va="center")
    ax.text(10.6, 2.5, "or", ha="center", va="center")
    return figure


def processing_chain() -> Figure:
    """Draw fig17."""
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
