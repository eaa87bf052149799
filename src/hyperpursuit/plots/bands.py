"""Figures of the cube itself: its spectra under the band groups, and its damage."""

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style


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
