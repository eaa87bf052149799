"""Labelled pixels; and the choice of those, and of the bands, that a method learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.core.bands import band_ranges
from hyperpursuit.core.legend import Legend, legend_of
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.core.statistics import MAX_CLASSES
from hyperpursuit.errors import InputError

# The largest value that a GeoTIFF's colour table can hold.
MAX_LABEL = 65_535
# More labels than this many values add time and memory, and nothing to a mean or a covariance.
_MOST_VALUES = 10**7


@dataclass(frozen=True, eq=False, repr=False)
class Labels:
    """Labelled pixels of one scene, row by row. `read_labels` makes them.

    Parameters
    ----------
    shape : tuple of int
        The scene's rows and columns.
    rows, columns : ndarray
    class_index : ndarray
        Each pixel's place in the legend, from 0.
    legend : Legend
        The classes' `numbers`, `names` and `colours`.
    spectra, bands : ndarray
        Once they are gathered for training: the pixels' values, and the bands that those are of.
    files : sequence of Path
    numbered_by_name : bool
        Whether the classes came with names alone, so that their numbers are ours.
    notes : sequence of str
        What was left out in reading.
    patches : ndarray or None
        If the labels were thinned: the patch of touching pixels that each came from.

    Examples
    --------
    >>> labels = labels_at((2, 2), np.array([0, 3]), np.array([7, 4]))
    >>> labels.numbers.tolist(), np.asarray(labels).tolist()
    ([7, 4], [[7, 0], [0, 4]])
    """

    shape: tuple[int, ...]
    rows: np.ndarray
    columns: np.ndarray
    class_index: np.ndarray
    legend: Legend
    spectra: np.ndarray
    bands: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    files: Sequence[Any] = ()
    numbered_by_name: bool = False
    notes: Sequence[str] = ()
    patches: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Labels: {len(self)} pixels of {len(self.legend.numbers)} classes>"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        plane = np.full(self.shape, self.legend.blank, dtype or np.int32)
        plane[self.rows, self.columns] = self.numbers
        return plane

    @property
    def numbers(self) -> np.ndarray:
        """Each pixel's class number."""
        return np.array(self.legend.numbers, np.int32)[self.class_index]

    @property
    def positions(self) -> np.ndarray:
        """Each pixel's flat position in the scene."""
        return self.rows.astype(np.int64) * self.shape[1] + self.columns

    @property
    def counts(self) -> np.ndarray:
        """Each class's number of pixels."""
        return np.bincount(self.class_index, minlength=len(self.legend.numbers))

    def subset(self, kept: np.ndarray) -> "Labels":
        parts = {name: getattr(self, name)[kept] for name in _PER_PIXEL}
        return replace(self, **parts, patches=None if self.patches is None else self.patches[kept])

    def joined(self, other: "Labels") -> "Labels":
        """Append the pixels of labels that have the same legend."""
        both = {n: np.concatenate([getattr(self, n), getattr(other, n)]) for n in _PER_PIXEL}
        return replace(self, **both, patches=None)  # type: ignore[arg-type]

    def within(self, window: Window, kept: np.ndarray | bool = True) -> "Labels":
        """Return those `kept` inside the window, counted from its corner, and without spectra."""
        inside = window.holds(self.rows, self.columns) & kept
        rows, columns = self.rows[inside] - window.top, self.columns[inside] - window.left
        spectra = np.empty((len(rows), 0))
        return Labels(window.shape, rows, columns, self.class_index[inside], self.legend, spectra)


_PER_PIXEL = ("rows", "columns", "class_index", "spectra")


def labels_at(
    shape: tuple[int, ...],
    positions: np.ndarray,
    numbers: np.ndarray,
    names: Mapping[int, str] = {},
    colours: Mapping[int, Sequence[int]] = {},
    **source: Any,
) -> Labels:
    """Return the labels that have these class numbers at sorted flat positions."""
    classes = np.unique(numbers)
    rows, columns = (part.astype(np.int32) for part in np.divmod(positions, shape[1]))
    index = np.searchsorted(classes, numbers).astype(np.int32)
    legend = legend_of(classes.tolist(), names, colours)
    return Labels(shape[:2], rows, columns, index, legend, np.empty((len(rows), 0)), **source)


def undisputed(
    shape: tuple[int, ...],
    positions: np.ndarray,
    numbers: np.ndarray,
    names: Mapping[int, str],
    colours: Mapping[int, Sequence[int]],
    notes: Sequence[str],
) -> Labels:
    """As `labels_at`, for positions in any order. Those that two classes claim are left out."""
    pairs = np.unique(positions.astype(np.int64) << 20 | numbers)
    positions, first, claims = np.unique(pairs >> 20, return_index=True, return_counts=True)
    if disputed := np.sum(claims > 1):
        notes = [*notes, f"{disputed} pixels are labelled as two classes, and are left out"]
    numbers = pairs[first][claims == 1] % 2**20
    return labels_at(shape, positions[claims == 1], numbers, names, colours, notes=notes)


def require_class_numbers(values: np.ndarray, source: object) -> None:
    """Refuse values that are not whole numbers from 0 to MAX_LABEL."""
    if (fractional := values[values != np.floor(values)]).size:
        raise InputError(
            f"There are fractional labels in {source}, such as {fractional[0]:g}. Classes are "
            "whole numbers: resample labels by nearest neighbour."
        )
    if (outside := values[(values < 0) | (values > MAX_LABEL)]).size:
        raise InputError(
            f"Found the label {outside[0]:g} in {source}. Number the classes from 0 to "
            f"{MAX_LABEL:,}, or say `unlabelled={outside[0]:g}`."
        )


class Omissions(NamedTuple):
    """The bands left out, by reason, and the numbers of labelled pixels left out."""

    bands: dict[str, list[int]]
    no_data: int
    surplus: int


def gather_training(
    scene: Scene, labels: Labels, drop_bands: Sequence[int] = (), full_rank: bool = False
) -> tuple[Labels, Omissions]:
    """Read the labels' spectra, and leave out what no method can use. Bands count from 0.

    A surplus is thinned, but with `full_rank` not below what a covariance in all bands needs.
    """
    titles = labels.legend.short_titles
    if not 2 <= len(titles) <= MAX_CLASSES:
        found = f"only class {titles[0]}" if len(titles) == 1 else f"{len(titles)} classes"
        raise InputError(f"The training labels hold {found}. Label from 2 to {MAX_CLASSES}.")
    unwanted, chosen = scene.unwanted_bands(drop_bands), labels
    if len(labels) > (affordable := _MOST_VALUES // max(scene.shape[2], 100)):
        most = max(affordable // len(titles), 2 * scene.shape[2] * full_rank)
        # Thinning breaks patches apart, and validation must still hold each out whole.
        chosen = replace(labels, patches=patches_of(labels))
        chosen = chosen.subset(evenly(labels.class_index, most))
    spectra = scene.spectra(chosen.rows, chosen.columns)
    usable, dropped = np.ones(scene.shape[2], bool), {}

    def drop(reason: str, bands: np.ndarray) -> None:
        if (bands := bands & usable).any():
            dropped[reason], usable[bands] = np.flatnonzero(bands).tolist(), False
        if not usable.any():
            raise InputError(
                f"No band is left at the training pixels: the last are {reason}. "
                "Check that the labels lie on the scene's data, and inside any `mask`."
            )

    for reason, bands in unwanted.items():
        drop(reason, np.isin(np.arange(len(usable)), bands))
    drop("nodata", np.isnan(spectra).all(axis=0))
    drop("constant", np.fmax.reduce(spectra) == np.fmin.reduce(spectra))
    known = ~np.isnan(spectra[:, usable]).any(axis=1)
    used = np.flatnonzero(usable)
    training = replace(chosen, spectra=spectra[:, used], bands=used).subset(known)
    counts = training.counts
    if counts.min() < 2:
        lost = (chosen.class_index == counts.argmin()) & ~known
        lacking = used[np.isnan(spectra[lost][:, used]).any(axis=0)]
        if not lost.any():
            advice = ". Label at least 2"
        elif len(lacking) < len(used):
            listed = band_ranges(lacking)
            advice = f', and {lost.sum()} that lack band(s) {listed}. Say `drop_bands="{listed}"`'
        elif scene.border_fills:
            advice = f', and {lost.sum()} without. If the fill is data, say `nodata="none"`'
        else:
            advice = f", and {lost.sum()} without. Label at least 2 that have data"
        raise InputError(
            f"Class {titles[counts.argmin()]} has {counts.min()} training pixel(s) with data"
            f"{advice}, or leave the class out."
        )
    return training, Omissions(dropped, int(np.sum(~known)), len(labels) - len(chosen))


def patches_of(labels: Labels) -> np.ndarray:
    """Number, from 0, the patches in which pixels of one class touch at a side or a corner."""
    from scipy.sparse import coo_array, csgraph  # Slow to import.

    if labels.patches is not None:
        return np.unique(labels.patches, return_inverse=True)[1]
    # Runs along the rows are joined, as they are far fewer than the pixels. A spare row and
    # column keep one class's keys, and one row's, from touching the next.
    height, width = int(labels.rows.max()) + 2, int(labels.columns.max()) + 2
    keys = (labels.class_index.astype(np.int64) * height + labels.rows) * width + labels.columns
    ordered = np.sort(keys)
    breaks = np.diff(ordered) > 1
    starts, ends = ordered[np.append(True, breaks)], ordered[np.append(breaks, True)]
    first = np.searchsorted(ends, starts + width - 1)
    counts = np.searchsorted(starts, ends + width + 1, "right") - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + np.repeat(first + counts - np.cumsum(counts), counts)
    links = coo_array((np.ones(len(upper), bool), (upper, lower)), (len(starts),) * 2)
    return csgraph.connected_components(links, False)[1][np.searchsorted(ends, keys)]


def evenly(class_index: np.ndarray, most: int) -> np.ndarray:
    """Return the sorted indices of at most `most` pixels of each class, evenly spread."""
    groups = [np.flatnonzero(class_index == index) for index in np.unique(class_index)]
    picks = [np.linspace(0, len(g) - 1, min(len(g), most)).round().astype(int) for g in groups]
    return np.sort(np.concatenate([np.empty(0, int), *map(np.take, groups, picks)]))
