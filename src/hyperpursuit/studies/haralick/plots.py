"""Figures for Haralick's text."""

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style
from hyperpursuit.render.style import BLACK, BLUE, GREY, RED


def bound_by_distance(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 4, 2.4, sharey=True)
    for ax, (form, curves) in zip(axes.flat, table.groupby("form", sort=False), strict=True):
        for n, curve in curves.groupby("N"):
            (line,) = ax.plot(curve["r0"], curve["exact"], label=f"N = {n}")
            ax.plot(curve["r0"], curve["bound"], "--", color=line.get_color())
        ax.set(title=form, xlabel="Distance $r_0$")
    for name, look in [("Exact", "-"), ("Bound", "--")]:
        axes[0, -1].plot([], [], look, color=BLACK, label=name)
    axes[0, 0].set_ylabel("Accuracy")
    style.legend_above(figure, 6)
    return figure


def bound_by_dimension(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 4, 2.4, sharey=True)
    for ax, (form, curve) in zip(axes.flat, table.groupby("form", sort=False), strict=True):
        ax.plot(curve["N"], curve["exact"], label="Exact")
        ax.plot(curve["N"], curve["bound"], "--", label="Bound")
        ax.set(title=f"{form}, $r_0$ = {curve['r0'].iloc[0]:g}", xlabel="Dimension N")
        style.log_x(ax)
    axes[0, 0].set_ylabel("Accuracy")
    style.legend_above(figure)
    return figure


def wilson_hilferty(table: pd.DataFrame) -> Figure:
    figure, ax = style.panel("Exact probability", "Error of the approximation")
    for place, (n, curve) in enumerate(table.groupby("N")):
        ax.plot(curve["probability"], curve["error"], style.LINES[place % 4], label=f"N = {n}")
    style.legend_above(figure)
    return figure


def binomial_identity(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, table["N"].nunique(), 2.3, sharey=True)
    for ax, (n, curve) in zip(axes.flat, table.groupby("N"), strict=True):
        ax.plot(curve["r0"], curve["exact"], label="Exact")
        ax.plot(curve["r0"], curve["binomial"], "o", markevery=2, ms=2.5, label="Binomial tail")
        ax.set(title=f"N = {n}", xlabel="Distance $r_0$")
    axes[0, 0].set_ylabel("Pr($R \\leq r_0/2$)")
    style.legend_above(figure)
    return figure


def bahadur(table: pd.DataFrame) -> Figure:
    figure, ((tail, ratio),) = style.panels(1, 2, 2.7)
    tail.semilogy(table["k"], table["exact"], "o", color=BLACK, ms=2, label="Exact", zorder=3)
    for name, colour, line in [("upper", RED, "-"), ("lower", BLUE, "--")]:
        tail.plot(table["k"], table[name], line, color=colour, label=f"{name.title()} bound")
        ratio.plot(table["k"], table[name] / table["exact"], line, color=colour)
    for ax, label in [(tail, "Pr($X \\geq k$)"), (ratio, "Bound / exact")]:
        ax.axvline(table.loc[table["above_mean"], "k"].min() - 0.5, color=GREY, ls=":")
        ax.set(xlabel="Successes k", ylabel=label)
    style.legend_above(figure)
    return figure


def feature_selection(table: pd.DataFrame) -> Figure:
    figure, ax = style.panel("Distance $r_0$ of the subset", "Accuracy")
    ax.plot(table["r0"], table["exact"], label="Exact")
    ax.plot(table["r0"], table["bound"], "--", label="Bound")
    ax.plot(table["r0"], table["linear_rule"], "o", color=BLACK, ms=2, label="Simulated")
    style.legend_above(figure)
    return figure
