"""The figures of one scene and its classes."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from hyperpursuit.core.legend import Legend
from hyperpursuit.render import style
from hyperpursuit.render.map_pictures import painted

_KEY_ROWS = 24


def class_map(decisions: np.ndarray, legend: Legend) -> Figure:
    """Draw the map, with its classes beside it unless they are too many to tell apart."""
    height = float(np.clip(5 * decisions.shape[0] / decisions.shape[1], 3.6, 9))
    figure, axes = style.panels(1, 1, height)
    style.show_map(axes[0, 0], painted(decisions, legend))
    if len(legend.numbers) <= 2 * _KEY_ROWS:
        handles = [Patch(color=f"#{bytes(colour).hex()}") for colour in legend.colours]
        titles = [style.plain(textwrap.fill(title, 28, max_lines=1)) for title in legend.titles]
        columns = -(-len(titles) // _KEY_ROWS)
        figure.legend(handles, titles, loc="outside right center", ncols=columns, fontsize=7)
    return figure


def band_curves(
    curves: Sequence[tuple[np.ndarray, str]],
    bands: np.ndarray,
    wavelengths: np.ndarray | None,
    quantity: str,
) -> Figure:
    """Draw values by band, each curve in its colour, with gaps where bands are left out."""
    figure, ax = style.panel("Band" if wavelengths is None else "Wavelength (nm)", quantity)
    places = bands + 1.0 if wavelengths is None else wavelengths[bands]
    steps = np.diff(places)
    breaks = (np.diff(bands) > 1) | (steps * (places[-1] - places[0]) < 0)  # Detectors overlap.
    if len(bands) > 30:  # A product may also have dropped bands that it never lists.
        breaks |= abs(steps) > 6 * np.median(abs(steps))
    for values, colour in curves:
        x, y = (np.insert(v, np.flatnonzero(breaks) + 1, np.nan) for v in (places, values))
        ax.plot(x, y, ".-", color=colour, lw=1, ms=1 if len(bands) > 30 else 4)
    style.whole_ticks(ax)
    return figure
