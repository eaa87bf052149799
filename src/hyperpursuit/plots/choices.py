"""Figures of the choices that the paper leaves open."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hyperpursuit.render import style
from hyperpursuit.replication.aviris.records import choice_name
from hyperpursuit.studies.intervals import summarise


def comparisons(table: pd.DataFrame) -> Figure:
    choices = table["choice"].unique().tolist()
    figure, axes = style.panels(3, 3, 2 + 0.78 * len(choices), sharey=True)
    for ax, (_, rows) in zip(axes.flat, table.groupby("comparison", sort=False), strict=True):
        series = rows.groupby(["split", "kept"])
        for place, ((split, kept), part) in enumerate(series):
            colour, marker = (style.BLUE, "o") if split == "fields" else (style.RED, "s")
            hollow = kept == "reduced" and rows["kept"].nunique() > 1
            ax.errorbar(
                part["difference"],
                part["choice"].map(choices.index) + 0.18 * (place - (series.ngroups - 1) / 2),
                xerr=style.whiskers(part, "difference"),
                fmt=marker, color=colour, mfc="white" if hollow else colour,
                ms=2.6, mew=0.7, lw=0.8,
                label=f"{split.title()} split" + (", reduced" if hollow else ""),
            )  # fmt: skip
        first = rows.iloc[0]
        ax.axvline(first["margin"], color=style.BLACK, ls="--", lw=0.8)
        for stripe in range(0, len(choices), 2):
            ax.axhspan(stripe - 0.5, stripe + 0.5, color="#F3F3F3", zorder=0)
        ax.set_title(
            f"{first['classes']} classes: {first['quantity']}".replace(" under", "\n", 1),
            size=7.5,
        )
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        ax.grid(False, axis="y")
    axes[0, 0].set_yticks(range(len(choices)), map(choice_name, choices))
    axes[0, 0].set_ylim(len(choices) - 0.5, -0.5)
    figure.supxlabel("Difference in test accuracy")
    style.legend_above(figure)
    return figure


def index_accuracy(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 2, 5)
    for ax, ((split, _, classes), runs) in zip(
        axes.flat, table.groupby(["split", "experiment", "classes"]), strict=True
    ):
        for place, (choice, seeds) in enumerate(runs.groupby("choice", sort=False)):
            look = {"color": style.COLOURS[place % 6], "marker": style.MARKERS[place % 6], "ls": ""}
            ax.plot(seeds["projection_index"], seeds["accuracy"], alpha=0.4, ms=2.5, mew=0, **look)
            x, y = (summarise(seeds, ["choice"], name) for name in ("projection_index", "accuracy"))
            errors = style.whiskers(y, "accuracy"), style.whiskers(x, "projection_index")
            ax.errorbar(
                x["projection_index"],
                y["accuracy"],
                *errors,
                ms=5,
                lw=1,
                label=choice_name(choice),
                **look,
            )
        ax.set(
            title=f"{split.title()} split, {classes} classes",
            xlabel="Projection index J",
            ylabel="Test accuracy",
        )
    style.legend_above(figure)
    return figure
