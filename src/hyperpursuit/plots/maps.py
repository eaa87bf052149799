"""Class maps of the scene."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from hyperpursuit.render import style


def class_maps(table: pd.DataFrame, counts: pd.DataFrame) -> Figure:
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
