"""Speed beside the peers."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hyperpursuit.render import style


def ratios(*tables: pd.DataFrame) -> Figure:
    table = pd.concat(tables, ignore_index=True)
    works = table["work"].unique().tolist()
    figure, axes = style.panels(1, 1, 0.9 + 0.19 * len(works))
    ax, places = axes[0, 0], table["work"].map(works.index)
    ax.axvline(1, color=style.BLACK, lw=0.8)
    for marker, (threads, rows) in zip(style.MARKERS, table.groupby("threads"), strict=False):
        label = f"{threads} thread" + "s" * (threads > 1)
        ax.plot(rows["ratio"], places[rows.index], marker, alpha=0.85, label=label)
    ax.set_yticks(np.arange(len(works)), works)
    ax.set(ylim=(len(works) - 0.4, -0.6), xlabel="Times faster than the faster peer")
    style.log_x(ax)
    style.legend_above(figure)
    return figure
