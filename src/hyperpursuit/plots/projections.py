"""Figs 7 to 10."""

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style


def histograms(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, table["dimension"].nunique(), 2.6, sharey=True)
    for ax, (d, classes) in zip(axes.flat, table.groupby("dimension"), strict=True):
        floor = 0
        for (name, bins), colour in zip(
            classes.groupby("class", sort=False), (style.SKY, style.RED), strict=False
        ):
            edges, top = [*bins["left"], bins["right"].iloc[-1]], floor + bins["density"].to_numpy()
            ax.stairs(top, edges, baseline=floor, fill=True, color=colour, label=style.plain(name))
            floor = top
        ax.plot(
            (bins["left"] + bins["right"]) / 2, bins["normal"], color=style.BLACK, label="Normal"
        )
        summary = classes.iloc[0]
        kept = f", kept {summary['retained']:.1%}" if "retained" in summary else ""
        ax.set(
            title=f"From d = {d}\nKS {summary['ks']:.3f}{kept}", xlabel="Standardised projection"
        )
    axes[0, 0].set_ylabel("Density" + (", stacked" if "retained" in table else ""))
    style.legend_above(figure)
    return figure
