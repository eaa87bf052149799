"""`auto` beside the baselines, case by case."""

import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style
from hyperpursuit.studies.comparison import names


def accuracies(means: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 2, 2.9, sharex=True, sharey=True)
    scenes = means["scene"].unique().tolist()
    titles = {"points": "10 random pixels a class", "patches": "3 patches of 9 pixels a class"}
    for ax, (protocol, part) in zip(axes.flat, means.groupby("protocol", sort=False), strict=True):
        baselines = part[part["method"].isin(names.BASELINES)]
        best = baselines.loc[baselines.groupby("scene")["accuracy"].idxmax()]
        for rows, label, look in (
            (baselines.drop(best.index), "other baselines", {"marker": "|", "color": style.GREY}),
            (best, "best of 8 baselines", {"marker": "s", "color": style.BLUE}),
            (part[part["method"] == names.AUTO], names.AUTO, {"marker": "o", "color": style.RED}),
        ):
            places = rows["scene"].map(scenes.index)
            ax.plot(100 * rows["accuracy"], places, ls="", ms=6, label=label, **look)
        ax.set(title=titles[protocol], xlabel="Test accuracy (%)")
    axes[0, 0].set(yticks=range(len(scenes)), yticklabels=scenes, ylim=(len(scenes) - 0.5, -0.5))
    style.legend_above(figure)
    return figure
