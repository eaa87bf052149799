"""Accuracy against the number of features, and against the number of training pixels."""

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style
from hyperpursuit.replication.aviris.comparisons import gains_by_size
from hyperpursuit.studies.intervals import summarise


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
