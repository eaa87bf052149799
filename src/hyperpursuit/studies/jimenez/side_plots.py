"""The figures of the side studies on a real scene."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from hyperpursuit.render import style
from hyperpursuit.studies.intervals import summarise
from hyperpursuit.studies.jimenez.comparisons import as_printed, gains_by_size
from hyperpursuit.studies.jimenez.plan import (
    BASELINE,
    FIXED,
    OPEN_CHOICE,
    choice_name,
)
from hyperpursuit.studies.jimenez.scene_plots import bar_grid, bars, panel_title

_SHOWN_COMPARISONS = {
    "fig18-da-ml": "PPDA over DA, ML",
    "fig18-da-ml2": "PPDA over DA, ML-2%",
    "fig18-db-ml": "PPDB over DB, ML",
    "fig19-da-ml": "PPDA over DA, ML",
}
_ROLES = {
    FIXED: ("Our main run", style.BLACK, "o"),
    OPEN_CHOICE: ("A choice open to the authors", style.BLUE, "s"),
    BASELINE: ("Modern baseline: DA or DB with shrinkage", style.GREEN, "D"),
}
_LAWS: dict[str, dict[str, Any]] = {
    "observed": {"color": style.BLACK, "ls": "", "marker": "o", "ms": 1.8, "zorder": 3},
    "normal": {"color": style.BLUE, "ls": "-"},
    "normal, estimated": {"color": style.SKY, "ls": "--"},
    "Pearson VII": {"color": style.RED, "ls": "-."},
}


def _panels(table: pd.DataFrame, *facets: str) -> list[pd.DataFrame]:
    """Return each experiment's panels for its leading split, and then those for the random one."""
    leading = table["split"] == table.groupby("experiment")["split"].transform("first")
    rows = table[leading], table[table["split"] == "random"]
    return [part for row in rows for _, part in row.groupby(["experiment", *facets])]


def normality(table: pd.DataFrame) -> Figure:
    keys = ["experiment", "classes", "split", "features"]
    means = summarise(table[table["choice"] == FIXED], keys, "ks")
    figure, axes = style.panels(1, 2, 2.7, sharey=True)
    for ax, ((_, classes), part) in zip(axes.flat, means.groupby(keys[:2]), strict=True):
        bars(ax, part, "split", "ks")
        ax.set(title=f"{classes} classes", xlabel="Split")
    axes[0, 0].set_ylabel("Distance from normal")
    style.legend_above(figure)
    return figure


def choices(table: pd.DataFrame) -> Figure:
    runs = table.sort_values("role", key=lambda roles: roles.map(list(_ROLES).index), kind="stable")
    names = runs["choice"].unique().tolist()
    figure, axes = style.panels(1, len(_SHOWN_COMPARISONS), 1.3 + 0.24 * len(names), sharey=True)
    for ax, (comparison, title) in zip(axes.flat, _SHOWN_COMPARISONS.items(), strict=True):
        rows = as_printed(runs[runs["comparison"] == comparison])
        first = rows.iloc[0]
        for role, part in rows[rows["split"] == first["split"]].groupby("role", sort=False):
            label, colour, marker = _ROLES[role]
            ax.errorbar(
                100 * part["difference"], part["choice"].map(names.index),
                xerr=100 * style.whiskers(part, "difference"),
                fmt=marker, color=colour, lw=1, label=label,
            )  # fmt: skip
        ax.axvline(100 * first["margin"], color=style.RED, ls="--", lw=0.8)
        ax.set_title(f"{title}\n{first['classes']} classes, {first['split']}", size=8)
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes[0, 0].set_yticks(range(len(names)), map(choice_name, names))
    axes[0, 0].set_ylim(len(names) - 0.5, -0.5)
    figure.supxlabel("Gain in test accuracy from projection pursuit, in percentage points")
    style.legend_above(figure)
    return figure


def kappa(table: pd.DataFrame) -> Figure:
    figure = bar_grid(_panels(table), 2, "classifier", "kappa", "Kappa")[0]
    style.legend_above(figure)
    return figure


def per_class(table: pd.DataFrame) -> Figure:
    widths = (table.groupby("experiment")["class"].nunique() * [2, 1.6]).tolist()
    figure, axes = bar_grid(
        _panels(table), 2, "class", "accuracy", "Test accuracy", width_ratios=widths
    )
    axes[0, 0].set_ylim(0, 1)
    for ax in axes[-1]:
        ax.tick_params("x", labelrotation=30, labelrotation_mode="xtick")
    style.legend_above(figure)
    return figure


def rejections(table: pd.DataFrame) -> Figure:
    figure, axes = bar_grid(
        _panels(table, "kept"), 2, "classifier", "share", "Test pixels rejected"
    )
    axes[0, 0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for ax in axes.flat:
        ax.axhline(table["nominal"].iloc[0], color=style.BLACK, ls=":", lw=0.8, label="Intended")
        ax.title.set_size(7.5)
    style.legend_above(figure, 6)
    return figure


def confusions(table: pd.DataFrame) -> Figure:
    names, splits, chains = (table[key].unique().tolist() for key in ("class", "split", "features"))
    figure, axes = style.panels(
        len(splits),
        len(chains),
        0.4 + 1.7 * len(splits),
        style.WIDE if len(chains) > 2 else style.NARROW,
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


def training_size(table: pd.DataFrame) -> Figure:
    facets = ["experiment", "classes", "split"]
    means = summarise(table, [*facets, "features", "train"], "accuracy")
    gains = gains_by_size(table)
    figure, axes = style.panels(3, 2, 5.6, sharex="col", sharey="row")
    for (top, *lower), (key, curves) in zip(axes.T, means.groupby(facets, sort=False), strict=True):
        for features in (name for name in style.CHAIN_COLOURS if name in set(curves["features"])):
            look = {"color": style.CHAIN_COLOURS[features], "marker": style.CHAIN_MARKERS[features]}
            style.band(
                top,
                curves[curves["features"] == features],
                "train",
                "accuracy",
                label=features,
                **look,
            )
        for ax, (rival, gain) in zip(
            lower, gains.groupby(facets).get_group(key).groupby("rival"), strict=True
        ):
            style.band(ax, gain, "train", "difference", color=style.BLACK, marker="o")
            ax.axhline(0, color=style.GREY, lw=0.8)
            if top is axes[0, 0]:
                ax.set_ylabel(f"Gain of PPDA\nover {rival}")
        top.set_title(f"{key[1]} classes, {key[2]} split")
        sizes = sorted(set(curves["train"]))
        style.log_x(top, sizes)
    axes[0, 0].set_ylabel("Test accuracy")
    figure.supxlabel("Training pixels per class")
    style.legend_above(figure)
    return figure


def index_accuracy(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 2, 3)
    for ax, (_, runs) in zip(axes.flat, table.groupby("experiment"), strict=True):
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
            title=panel_title(runs.iloc[0]),
            xlabel="Projection index",
            ylabel="Test accuracy",
        )
    style.legend_above(figure)
    return figure


def band_groups(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(6, 1, 7.4, sharex=True, height_ratios=[3, 1, 1] * 2)
    for (spectra, weights, cuts), (_, rows) in zip(
        axes.reshape(2, 3), table.groupby("experiment"), strict=True
    ):
        series = dict(list(rows.groupby("quantity")))
        classes = series["spectrum"].groupby("class", sort=False)
        colours = style.label_colours(classes["label"].first())
        for (name, spectrum), colour in zip(classes, colours, strict=True):
            spectra.plot(
                spectrum["band"], spectrum["amount"], color=colour, lw=0.9, label=style.plain(name)
            )
        spectra.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=7.5)
        spectra.set(title=f"{classes.ngroups} classes", ylabel="Mean pixel value")
        weights.bar(series["weight"]["band"], series["weight"]["amount"], 1, color=style.BLUE)
        weights.set_ylabel("Weight")
        cuts.bar(
            series["cut_after"]["band"] + 0.5, series["cut_after"]["amount"], 0.8, color=style.BLACK
        )
        cuts.set(ylabel="Seeds that\ncut here", ylim=(0, 1))
        for ax in (spectra, weights):
            ax.grid(False)
            for _, group in list(series["group"].groupby("amount"))[::2]:
                ax.axvspan(
                    group["band"].min() - 0.5,
                    group["band"].max() + 0.5,
                    color="#E6E6E6",
                    lw=0,
                    zorder=0,
                )
    axes[-1, 0].set(xlabel="Band", xlim=(0.5, table["band"].max() + 0.5))
    return figure


def radii(table: pd.DataFrame) -> Figure:
    table = pd.concat(_panels(table.assign(experiment=1)))
    lines = -(-table["class"].nunique() // 4)
    figure, axes = style.panels(2 * lines, 4, 0.6 + 2.9 * lines, sharex=True, sharey=True)
    for block, (split, classes) in zip(
        axes.reshape(2, -1), table.groupby("split", sort=False), strict=True
    ):
        for ax in block[classes["class"].nunique() :]:
            ax.set_axis_off()
        for ax, (name, laws) in zip(block, classes.groupby("class", sort=False), strict=False):
            for law, curve in laws[laws["share"] > 0].groupby("law", sort=False):
                ax.plot(
                    curve["radius"], curve["share"], label=law[0].upper() + law[1:], **_LAWS[law]
                )
            ax.set(title=f"{style.plain(name)}, {split}", yscale="log", ylim=(1e-3, 1.5))
    figure.supxlabel("Mahalanobis radius")
    figure.supylabel("Share of test pixels beyond")
    style.legend_above(figure)
    return figure


def class_pairs(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 2, 4.8, sharey=True)
    for ax, pairs in zip(axes.flat, _panels(table), strict=True):
        ax.vlines(pairs["r0"], pairs["bound"], pairs["exact"], color="#D0D0D0", lw=0.7, zorder=1)
        ax.plot(pairs["r0"], pairs["exact"], "v", label="Exact, if normal")
        ax.plot(pairs["r0"], pairs["bound"], "^", label="Haralick's bound")
        ax.plot(
            pairs["r0"], pairs["measured"], "o", color=style.BLACK, mfc="none", label="Measured"
        )
        ax.set(
            title=panel_title(pairs.iloc[0]),
            xlabel="Distance $r_0$ on the training pixels",
        )
    for ax in axes[:, 0]:
        ax.set_ylabel("Accuracy")
    style.legend_above(figure)
    return figure
