"""Figs 1 to 5."""

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style


def ball_in_cube(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 2, 2.6)
    for ax, scale in zip(axes.flat, ("linear", "log"), strict=True):
        ax.plot(table["dimension"], table["fraction"], "o-")
        ax.set(xlabel="Dimension d", ylabel="Ball's share of the cube", yscale=scale)
        style.whole_ticks(ax)
    return figure


def shells(table: pd.DataFrame) -> Figure:
    figure, ax = style.panel("Dimension d", "Share of the volume in the shell")
    ax.plot(table["dimension"], table["sphere"], "o-", label="Ball")
    ax.plot(table["dimension"], table["ellipsoid"], "s-", label="Ellipsoid")
    ax.plot(table["dimension"], table["ellipsoid_bound"], "--", color=style.RED, label="Its bound")
    ax.set_ylim(0, 1.03)
    style.whole_ticks(ax)
    style.legend_above(figure)
    return figure


def lengths(table: pd.DataFrame) -> Figure:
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
    figure, ax = style.panel("Dimension d", "Angle to an axis (degrees)")
    ax.plot(table["dimension"], table["degrees"])
    ax.axhline(90, color=style.GREY, ls=":")
    ax.set_yticks(range(0, 91, 15))
    return figure
