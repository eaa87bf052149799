"""Haralick's laws against real classes."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style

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
