"""Figs 11 to 16, and Cases 1 and 2."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style
from hyperpursuit.studies.intervals import summarise


def accuracies(table: pd.DataFrame) -> Figure:
    figure, ax = style.panel("Dimension d", "Accuracy on fresh points")
    for name, marker in zip(("ML", "ML Cov", "Min Dist"), style.MARKERS, strict=False):
        style.band(
            ax, summarise(table, ["dimension"], name), "dimension", name, marker=marker, label=name
        )
    style.whole_ticks(ax)
    style.legend_above(figure)
    return figure


def terms(table: pd.DataFrame) -> Figure:
    names = {"total": "Sum", "covariance": "Covariance term", "mean": "Mean term"}
    return _exact_and_sample(table, names, "Bhattacharyya distance")


def ratio(table: pd.DataFrame) -> Figure:
    column = table.columns[-1]
    label = " / ".join(f"{name} term" for name in column.split("/")).capitalize()
    return _exact_and_sample(table, {column: "Ratio"}, label)


def _exact_and_sample(table: pd.DataFrame, names: Mapping[str, str], ylabel: str) -> Figure:
    figure, ax = style.panel("Dimension d", ylabel)
    exact, sample = (table[table["source"] == source] for source in ("exact", "sample"))
    for (column, name), look, marker in zip(
        names.items(), style.LINES, style.MARKERS, strict=False
    ):
        (line,) = ax.plot(exact["dimension"], exact[column], look, label=name)
        ax.plot(sample["dimension"], sample[column], marker, color=line.get_color(), ms=2.5)
    ax.set_ylim(0)
    style.whole_ticks(ax)
    if len(names) > 1:
        style.legend_above(figure)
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
