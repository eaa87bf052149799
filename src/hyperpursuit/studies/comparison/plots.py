"""`auto` beside the baselines."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style
from hyperpursuit.studies.comparison import names

_COLOURS = {
    names.FOREST: style.GREY,
    names.SVM: style.SKY,
    names.FILTERED: style.BLUE,
    names.PER_PIXEL: style.PINK,
    names.APPLIED: style.ORANGE,
    names.AUTO: style.RED,
}


def accuracies(table: pd.DataFrame, draws: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 1, 4.6, sharex=True, sharey=True)
    cases = table["case"].unique().tolist()
    for ax, (split, part) in zip(axes.flat, table.groupby("split"), strict=True):
        for place, (method, colour) in enumerate(_COLOURS.items()):
            bars = part[part["method"] == method]
            centres = bars["case"].map(cases.index) + 0.14 * (place - 2.5)
            ax.bar(
                centres, bars["accuracy"], 0.14, yerr=style.whiskers(bars, "accuracy"),
                label=method, color=colour, ec="white", lw=0.4, error_kw={"lw": 0.8},
            )  # fmt: skip
            own = draws[(draws["split"] == split) & (draws["method"] == method)]
            places = own["case"].map(cases.index) + 0.14 * (place - 2.5)
            ax.plot(places + 0.035, own["accuracy"], ".", color=style.BLACK, ms=1, alpha=0.6)
        ax.set(title=f"{split.title()} split", ylabel="Test accuracy", ylim=(0, 1))
        ax.set_xticks(range(len(cases)), cases)
        ax.grid(False, axis="x")
    style.legend_above(figure, 6)
    return figure


def ablation(table: pd.DataFrame) -> Figure:
    groups = table.groupby("group", sort=False)
    figure, axes = style.panels(1, groups.ngroups, 3.1, sharey=True, sharex=True)
    parts = table["method"].unique().tolist()
    for ax, (group, rows) in zip(axes.flat, groups, strict=True):
        for place, (split, points) in enumerate(rows.groupby("split")):
            ax.errorbar(
                points["value"], points["method"].map(parts.index) + 0.3 * (place - 0.5),
                xerr=style.whiskers(points, "value"), fmt=style.MARKERS[place], lw=0.8,
                label=f"{split} split",
            )  # fmt: skip
        ax.axvline(1, color=style.BLACK, lw=0.6)
        ax.set_title(group)
        style.log_x(ax, [t for t in (0.5, 1, 2, 4, 8, 16) if t < 1.3 * table["high"].max()])
    axes[0, 0].set_yticks(np.arange(len(parts)), parts)
    axes[0, 0].invert_yaxis()
    figure.supxlabel("Error, as a multiple of the whole method's")
    style.legend_above(figure)
    return figure


def maps(table: pd.DataFrame) -> Figure:
    colours = style.map_colours(int(table.iloc[:, 2:].to_numpy().max()))
    figure, axes = style.panels(2, 4, 3.9)
    for ax, (name, lines) in zip(axes.flat, table.groupby("map", sort=False), strict=True):
        style.show_map(ax, colours[lines.iloc[:, 2:].to_numpy()], name)
    return figure
