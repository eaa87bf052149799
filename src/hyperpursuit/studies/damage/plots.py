"""The figures of the damage study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.core.damage import LOST_BYTE
from hyperpursuit.render import style

_COLOURS = {"repaired": style.BLUE, "distributed": style.RED, "scattered": style.GREY}
_BYTES_SHOWN = 24


def evidence(counts: pd.DataFrame, bands: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 2, 4.4)
    for ax, part in zip(axes[0], ["low", "high"], strict=True):
        rows = counts[(counts["part"] == part) & (counts["byte"] < _BYTES_SHOWN)]
        for shift, cube in [(-0.2, "distributed"), (0.2, "repaired")]:
            ax.bar(rows["byte"] + shift, rows[cube] / 1000, 0.4, color=_COLOURS[cube], label=cube)
        ax.set(xlabel=f"The {part} byte of a value", ylabel="Values (thousands)")
        ax.set_xticks(range(LOST_BYTE % 3, _BYTES_SHOWN, 3))
    spectrum, shares = axes[1]
    for cube in ("distributed", "repaired"):
        spectrum.plot(bands["band"], bands[cube], color=_COLOURS[cube], lw=0.9)
    spectrum.set(xlabel="Band", ylabel="One pixel's values")
    shares.bar(bands["band"], 100 * bands["damaged_share"], 1, color=style.BLACK)
    shares.set(xlabel="Band", ylabel="Pixels repaired (%)", xlim=spectrum.get_xlim())
    style.legend_above(figure)
    return figure


def mechanism(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 3, 2.9, width_ratios=[1, 1, 1.5])
    (weight, index, accuracy), places = axes[0], np.arange(len(_COLOURS))

    def rows(quantity: str, used_on: str | None = None) -> pd.DataFrame:
        wanted = table["used_on"] == (used_on or table["chosen_on"])
        found = table[wanted & (table["quantity"] == quantity)]
        return found.set_index("chosen_on").loc[list(_COLOURS)]

    found = 100 * rows("damaged_weight")[["value", "low", "high"]]
    weight.bar(places, found["value"], color=style.SKY, yerr=style.whiskers(found, "value"))
    weight.set(ylabel="Weight on damaged bands (%)")
    means, covariances = (rows(f"{term}_term")["value"] for term in ("mean", "covariance"))
    index.bar(places, means, color=style.GREEN, label="from means")
    index.bar(places, covariances, bottom=means, color=style.ORANGE, label="from covariances")
    index.set(ylabel="Projection index")
    for shift, marker, cube in zip([-0.2, 0, 0.2], style.MARKERS, _COLOURS, strict=False):
        found = 100 * rows("accuracy", cube)[["value", "low", "high"]]
        accuracy.errorbar(
            places + shift, found["value"], style.whiskers(found, "value"), fmt=marker,
            color=_COLOURS[cube], label=f"used on {cube}",
        )  # fmt: skip
    accuracy.set(ylabel="Accuracy (%)", xlim=(-0.5, 2.5))
    for ax in axes[0]:
        ax.set_xticks(places, list(_COLOURS), fontsize=7)
        ax.grid(False, axis="x")
    figure.supxlabel("The cube on which projection pursuit chose its features")
    style.legend_above(figure, 3)
    return figure
