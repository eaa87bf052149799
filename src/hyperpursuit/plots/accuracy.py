"""Figs 18 and 19, and the figures that break their accuracies down."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from hyperpursuit.render import style
from hyperpursuit.studies.intervals import summarise


def by_classifier(table: pd.DataFrame) -> Figure:
    facets = ["split", "kept"] if "kept" in table else ["split"]
    means = summarise(table, [*facets, "features", "classifier"], "accuracy")
    figure, axes = _bar_grid(means, facets, "classifier", "accuracy", "Test accuracy")
    axes[0, 0].set_ylim(0, 1)
    return figure


def kappa(table: pd.DataFrame) -> Figure:
    return _bar_grid(table, ["split", "classes"], "classifier", "kappa", "Kappa")[0]


def per_class(table: pd.DataFrame) -> Figure:
    widths = table.groupby("experiment")["class"].nunique() * [2, 1.6]
    figure, axes = _bar_grid(
        table, ["split", "classes"], "class", "accuracy", "Test accuracy", widths.tolist()
    )
    axes[0, 0].set_ylim(0, 1)
    for ax in axes[-1]:
        ax.tick_params("x", labelrotation=30, labelrotation_mode="xtick")
    return figure


def rejections(table: pd.DataFrame) -> Figure:
    figure, axes = _bar_grid(
        table, ["split", "classes", "kept"], "classifier", "share", "Test pixels rejected"
    )
    axes[0, 0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for ax in axes.flat:
        ax.axhline(table["nominal"].iloc[0], color=style.BLACK, ls=":", lw=0.8, label="Nominal")
    figure.legends.clear()
    style.legend_above(figure, 6)
    return figure


def confusions(table: pd.DataFrame) -> Figure:
    names, splits, chains = (table[key].unique().tolist() for key in ("class", "split", "features"))
    figure, axes = style.panels(
        len(splits),
        len(chains),
        3.8,
        style.WIDE if len(chains) > 2 else 5,
        sharex=True,
        sharey=True,
    )
    places = range(len(names))
    for (split, features), cells in table.groupby(["split", "features"]):
        ax = axes[splits.index(split), chains.index(features)]
        shares = cells["share"].to_numpy().reshape(len(names), -1)
        ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for i, j in np.argwhere(shares > 0.005):
            colour = "white" if shares[i, j] > 0.55 else style.BLACK
            ax.text(
                j,
                i,
                f"{100 * shares[i, j]:.0f}",
                ha="center",
                va="center",
                color=colour,
                size=min(8, 46 / len(names)),
            )
        ax.set_xticks(places, [str(place + 1) for place in places])
        ax.set_yticks(
            places, [f"{style.plain(name)}  {place + 1}" for place, name in enumerate(names)]
        )
        ax.set_title(f"{features}, {split} split")
        ax.tick_params(length=0, labelsize=7)
        ax.grid(False)
        ax.spines[:].set(visible=True, color=style.GREY)
    figure.supxlabel("Predicted class")
    figure.supylabel("True class")
    return figure


def _bar_grid(
    table: pd.DataFrame,
    facets: list[str],
    x: str,
    y: str,
    ylabel: str,
    widths: list[float] | None = None,
) -> tuple[Figure, np.ndarray]:
    """Draw a panel for each value of `facets`; with several, each split has a row."""
    keys = [*facets, "experiment"] if "experiment" in table else facets
    parts = list(table.sort_values("split", kind="stable").groupby(keys, sort=False))
    rows = table["split"].nunique() if len(facets) > 1 else 1
    figure, axes = style.panels(
        rows, len(parts) // rows, 0.7 + 2 * rows, sharex="col", sharey=True, width_ratios=widths
    )
    for ax, (key, part) in zip(axes.flat, parts, strict=True):
        _bars(ax, part, x, y)
        ax.set_title(
            ", ".join(_facet_name(name, value) for name, value in zip(facets, key, strict=False))
        )
    for ax in axes[:, 0]:
        ax.set_ylabel(ylabel)
    for ax in axes[-1]:
        ax.set_xlabel(x.title())
    style.legend_above(figure)
    return figure, axes


def _facet_name(facet: str, value: object) -> str:
    if facet == "kept":
        return "reduced" if value == "reduced" else f"{value} kept"
    return f"{value} {facet}".capitalize()


def _bars(ax: Axes, table: pd.DataFrame, x: str, y: str) -> None:
    chains = table.groupby("features", sort=False)
    width = 0.8 / chains.ngroups
    for place, (features, bars) in enumerate(chains):
        centres = np.arange(len(bars)) - 0.4 + width * (place + 0.5)
        ax.bar(
            centres, bars[y], width, yerr=style.whiskers(bars, y), label=features,
            color=style.CHAIN_COLOURS[features], ec="white", lw=0.4, error_kw={"lw": 0.8},
        )  # fmt: skip
        if "if_normal" in bars:
            ax.plot(
                centres, bars["if_normal"], "_", color=style.BLACK, ms=9, mew=1.4, label="If normal"
            )
    ax.set_xticks(range(len(bars)), map(style.plain, bars[x]))
    ax.grid(False, axis="x")
