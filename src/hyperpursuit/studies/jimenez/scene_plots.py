"""Figs 18 and 19, their maps, and the Hughes effect."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Patch

from hyperpursuit.render import style
from hyperpursuit.studies.intervals import summarise
from hyperpursuit.studies.jimenez.plan import (
    REDUCED,
)


def fig18(table: pd.DataFrame, setting: pd.DataFrame) -> Figure:
    return _headed(by_classifier(table), setting["cube"].iloc[0])


def fig19(table: pd.DataFrame, setting: pd.DataFrame) -> Figure:
    return _headed(by_classifier(table, setting.query("experiment == 2")), setting["cube"].iloc[0])


def fig18_damaged(table: pd.DataFrame, setting: pd.DataFrame) -> Figure:
    return fig18(table, setting.assign(cube=setting["before_repair"]))


def fig19_damaged(table: pd.DataFrame, setting: pd.DataFrame) -> Figure:
    return fig19(table, setting.assign(cube=setting["before_repair"]))


def by_classifier(table: pd.DataFrame, largest: pd.DataFrame | None = None) -> Figure:
    """Draw a panel for each split and number of features, perhaps with the `largest` class."""
    facets = ["split", "kept"] if "kept" in table else ["split"]
    means = summarise(table, [*facets, "features", "classifier"], "accuracy")
    panels = [part for _, part in means.groupby(facets, sort=False)]
    figure, axes = bar_grid(
        panels,
        means["split"].nunique() if "kept" in table else 1,
        "classifier",
        "accuracy",
        "Test accuracy",
    )
    axes[0, 0].set_ylim(0, 1)
    if largest is not None:
        for ax, row in zip(axes.flat, largest.itertuples(), strict=True):
            label = "Always answering with the largest class"
            ax.axhline(row.share, color=style.BLACK, ls="--", lw=0.9, label=label)
    style.legend_above(figure)
    return figure


def _headed(figure: Figure, cube: str) -> Figure:
    figure.legends[0].set_title(style.plain(cube), FontProperties(weight="bold", size=9))
    return figure


def bar_grid(
    panels: list[pd.DataFrame], rows: int, x: str, y: str, ylabel: str, **options: Any
) -> tuple[Figure, np.ndarray]:
    """Draw a bar for each chain and value of `x`, in one panel for each table."""
    figure, axes = style.panels(
        rows, len(panels) // rows, 0.9 + 2 * rows, sharex="col", sharey=True, **options
    )
    for ax, part in zip(axes.flat, panels, strict=True):
        bars(ax, part, x, y)
        ax.set_title(panel_title(part.iloc[0]))
    for ax in axes[:, 0]:
        ax.set_ylabel(ylabel)
    figure.supxlabel(x.title())
    return figure, axes


def panel_title(row: pd.Series) -> str:
    """Name a panel by its classes, split and number of features, as far as the table has them."""
    words = [f"{row['classes']} classes"] if "classes" in row else []
    words.append(f"{row['split']} split")
    if "kept" in row:
        words.append(REDUCED if row["kept"] == REDUCED else f"{row['kept']} features")
    return ", ".join(words).capitalize()


def bars(ax: Axes, table: pd.DataFrame, x: str, y: str) -> None:
    chains = table.groupby("features", sort=False)
    width = 0.8 / chains.ngroups
    for place, (features, rows) in enumerate(chains):
        centres = np.arange(len(rows)) - 0.4 + width * (place + 0.5)
        ax.bar(
            centres, rows[y], width, yerr=style.whiskers(rows, y), label=features,
            color=style.CHAIN_COLOURS[features], ec="white", lw=0.4, error_kw={"lw": 0.8},
        )  # fmt: skip
        if "if_normal" in rows:
            ax.plot(
                centres, rows["if_normal"], "_", color=style.BLACK, ms=9, mew=1.4, label="If normal"
            )
    ax.set_xticks(range(len(rows)), map(style.plain, rows[x]))
    ax.grid(False, axis="x")


def class_maps(table: pd.DataFrame, counts: pd.DataFrame) -> Figure:
    """Draw fig18_maps and fig19_maps."""
    names, labels = counts["class"][:-1], counts["label"][:-1]  # The last row is the total.
    colours = style.map_colours(labels)
    rows = table.groupby("features", sort=False)
    shape = table["row"].max() + 1, table.shape[1] - 3
    side = 1.65 * np.clip(shape[0] / shape[1], 0.4, 2)
    figure, axes = style.panels(rows.ngroups, 4, (side + 0.2) * rows.ngroups)
    for row, (features, panels) in zip(axes, rows, strict=True):
        for ax, (name, lines) in zip(row, panels.groupby("classifier", sort=False), strict=False):
            title = name if features == "Reference" else f"{features}, {name}"
            style.show_map(ax, colours[lines.iloc[:, 3:].to_numpy()], title)
    handles = [Patch(color=colour) for colour in style.label_colours(labels)]
    key = axes[0, -1].legend(
        handles,
        map(style.plain, names),
        loc="center left",
        fontsize=min(7.5, 48 * side / len(names)),
        borderaxespad=0,
    )
    key.set_in_layout(False)
    axes[0, -1].set_axis_off()
    return figure


def hughes(table: pd.DataFrame) -> Figure:
    means = summarise(table, ["split", "train", "n_features"], "accuracy")
    figure, axes = style.panels(1, means["split"].nunique(), 2.9, sharey=True)
    for ax, (split, curves) in zip(axes.flat, means.groupby("split", sort=False), strict=True):
        for place, (train, curve) in enumerate(curves.groupby("train")):
            marker = style.MARKERS[place % len(style.MARKERS)]
            style.band(
                ax,
                curve,
                "n_features",
                "accuracy",
                marker=marker,
                label=f"{train} pixels per class",
            )
        ax.set(title=f"{split.title()} split", xlabel="Features")
        counts = curves["n_features"].unique()
        style.log_x(ax, counts if counts.max() < 30 else None)
    axes[0, 0].set_ylabel("Test accuracy")
    style.legend_above(figure)
    return figure
