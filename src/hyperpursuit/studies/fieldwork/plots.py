"""The labelling curves."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from hyperpursuit.render import style

_LINES = {
    "random": {"color": style.GREY, "marker": "s"},
    "smallest margin": {"color": style.BLUE, "marker": "^"},
    "suggest": {"color": style.RED, "marker": "o"},
}


def labelling(curves: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 3, 4.6, sharex=True)
    for ax, (name, own) in zip(axes.flat, curves.groupby("scene", sort=False), strict=True):
        for strategy, line in _LINES.items():
            curve = own[own["strategy"] == strategy]
            style.band(ax, curve, "labels", "accuracy", label=strategy, ms=2.5, **line)
        goal = own[own["strategy"] == "random"]["accuracy"].iloc[-1]
        ax.axhline(goal, color=style.BLACK, lw=0.6, ls=":")
        ax.set(
            title=name,
            ylim=(max(own["low"].min(), goal - 0.2), min(own["high"].max() + 0.01, 1.005)),
        )
        ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
        ax.locator_params(axis="y", steps=[1, 2, 5])
    figure.supxlabel("Labelled pixels", size="medium")
    figure.supylabel("Accuracy on the other reference pixels", size="medium")
    style.legend_above(figure)
    return figure
