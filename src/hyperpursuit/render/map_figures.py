"""The figures of one classification."""

import textwrap

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from hyperpursuit.core.labels import Labels
from hyperpursuit.core.legend import Legend
from hyperpursuit.render import style

_KEY_ROWS = 24


def class_map(decisions: np.ndarray, legend: Legend) -> Figure:
    height = float(np.clip(5 * decisions.shape[0] / decisions.shape[1], 3.6, 9))
    figure, axes = style.panels(1, 1, height)
    colours = np.array([*legend.colours, (255, 255, 255), (0, 0, 0)], np.uint8)
    style.show_map(axes[0, 0], colours[decisions])
    _key(figure, legend)
    return figure


def class_spectra(training: Labels, legend: Legend, wavelengths: np.ndarray | None) -> Figure:
    figure, axes = style.panels(1, 1, 3.6)
    places = training.bands + 1 if wavelengths is None else wavelengths[training.bands]
    gaps = np.flatnonzero(np.diff(training.bands) > 1) + 1
    for index, colour in enumerate(legend.colours):
        mean = training.spectra[training.class_index == index].mean(axis=0)
        x, y = (np.insert(values.astype(float), gaps, np.nan) for values in (places, mean))
        axes[0, 0].plot(x, y, ".-", color=np.divide(colour, 255), lw=0.9, ms=1)
    axes[0, 0].set(xlabel="Band" if wavelengths is None else "Wavelength (nm)", ylabel="Value")
    _key(figure, legend)
    return figure


def _key(figure: Figure, legend: Legend) -> None:
    """List the classes beside the plot, unless they are too many to tell apart."""
    if len(legend.numbers) <= 2 * _KEY_ROWS:
        handles = [Patch(color=f"#{bytes(colour).hex()}") for colour in legend.colours]
        titles = [style.plain(textwrap.fill(title, 28, max_lines=1)) for title in legend.titles]
        columns = -(-len(titles) // _KEY_ROWS)
        figure.legend(handles, titles, loc="outside right center", ncols=columns, fontsize=7)
