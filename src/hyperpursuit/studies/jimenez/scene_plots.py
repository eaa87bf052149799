"""Figs 18 and 19, their maps, and the side studies on the same scene."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from hyperpursuit.render import style
from hyperpursuit.studies.intervals import summarise
from hyperpursuit.studies.jimenez.comparisons import gains_by_size
from hyperpursuit.studies.jimenez.plan import choice_name


def by_classifier(table: pd.DataFrame) -> Figure:
    """Draw fig18 and fig19."""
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


def class_maps(table: pd.DataFrame, counts: pd.DataFrame) -> Figure:
    """Draw fig18_maps and fig19_maps."""
    names = counts["class"][:-1]  # The last row is the total.
    colours = style.map_colours(len(names))
    rows = table.groupby("features", sort=False)
    shape = table["row"].max() + 1, table.shape[1] - 3
    side = 1.65 * np.clip(shape[0] / shape[1], 0.4, 2)
    figure, axes = style.panels(rows.ngroups, 4, (side + 0.2) * rows.ngroups)
    for row, (features, panels) in zip(axes, rows, strict=True):
        for ax, (name, lines) in zip(row, panels.groupby("classifier", sort=False), strict=False):
            title = name if features == "Reference" else f"{features}, {name}"
            style.show_map(ax, colours[lines.iloc[:, 3:].to_numpy()], title)
    handles = [Patch(color=colour) for colour in style.class_colours(len(names))]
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
    figure, axes = style.panels(1, 2, 2.9, sharey=True)
    for ax, (split, curves) in zip(axes.flat, means.groupby("split"), strict=True):
        for place, (train, curve) in enumerate(curves.groupby("train")):
            marker = style.MARKERS[place % len(style.MARKERS)]
            style.band(
                ax, curve, "n_features", "accuracy", marker=marker, label=f"{train} pixels a class"
            )
        ax.set(title=f"{split.title()} split", xlabel="Features")
        counts = curves["n_features"].unique()
        style.log_x(ax, counts if counts.max() < 30 else None)
    axes[0, 0].set_ylabel("Test accuracy")
    style.legend_above(figure)
    return figure


def training_size(table: pd.DataFrame) -> Figure:
    facets = ["experiment", "classes", "split"]
    means = summarise(table, [*facets, "features", "train"], "accuracy")
    gains = gains_by_size(table)
    figure, axes = style.panels(3, 4, 6.2, sharex="col", sharey="row")
    for (top, *lower), (key, curves) in zip(axes.T, means.groupby(facets), strict=True):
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
                ax.set_ylabel(f"PPDA − {rival}")
        top.set_title(f"{key[1]} classes, {key[2]} split")
        sizes = sorted(set(curves["train"]))
        style.log_x(top, [sizes[0], sizes[len(sizes) // 2], sizes[-1]])
    axes[0, 0].set_ylabel("Test accuracy")
    figure.supxlabel("Training pixels a class")
    style.legend_above(figure)
    return figure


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


def band_groups(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(6, 1, 7.4, sharex=True, height_ratios=[3, 1, 1] * 2)
    for (spectra, weights, cuts), (_, rows) in zip(
        axes.reshape(2, 3), table.groupby("experiment"), strict=True
    ):
        series = dict(list(rows.groupby("quantity")))
        classes = series["spectrum"].groupby("class", sort=False)
        for (name, spectrum), colour in zip(
            classes, style.class_colours(classes.ngroups), strict=True
        ):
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


def damage(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 2, 2.6)
    last = table.loc[(table["part"] == "high") & (table["repaired"] > 0), "byte"].max()
    for ax, (part, counts) in zip(
        axes.flat, table[table["byte"] <= last].groupby("part"), strict=True
    ):
        ax.bar(
            counts["byte"], counts["distributed"] / 1000, color=style.SKY, label="As distributed"
        )
        if part == "high":
            ax.plot(
                counts["byte"],
                counts["repaired"] / 1000,
                "o",
                color=style.BLACK,
                ms=2.5,
                label="Repaired",
            )
        ax.set(xlabel=f"{part.title()} byte", ylabel="Values (thousands)")
    style.legend_above(figure)
    return figure


_LAWS: dict[str, dict[str, Any]] = {
    "observed": {"color": style.BLACK, "ls": "", "marker": "o", "ms": 1.8, "zorder": 3},
    "normal": {"color": style.BLUE, "ls": "-"},
    "normal, estimated": {"color": style.SKY, "ls": "--"},
    "Pearson VII": {"color": style.RED, "ls": "-."},
}


def radii(table: pd.DataFrame) -> Figure:
    lines = -(-table["class"].nunique() // 4)
    figure, axes = style.panels(2 * lines, 4, 0.6 + 2.9 * lines, sharex=True, sharey=True)
    for block, (split, classes) in zip(axes.reshape(2, -1), table.groupby("split"), strict=True):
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
    for ax, ((split, _, classes), pairs) in zip(
        axes.flat, table.groupby(["split", "experiment", "classes"]), strict=True
    ):
        ax.vlines(pairs["r0"], pairs["bound"], pairs["exact"], color="#D0D0D0", lw=0.7, zorder=1)
        ax.plot(pairs["r0"], pairs["exact"], "v", label="Exact, if normal")
        ax.plot(pairs["r0"], pairs["bound"], "^", label="Haralick's bound")
        ax.plot(
            pairs["r0"], pairs["measured"], "o", color=style.BLACK, mfc="none", label="Measured"
        )
        ax.set(
            title=f"{split.title()} split, {classes} classes",
            xlabel="Distance $r_0$ on the training pixels",
        )
    for ax in axes[:, 0]:
        ax.set_ylabel("Accuracy")
    style.legend_above(figure)
    return figure
