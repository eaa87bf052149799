"""The labelled pixels that a method learns from, and the bands that it can use."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hyperpursuit.core.scene import Image, Window
from hyperpursuit.core.statistics import MAX_CLASSES
from hyperpursuit.errors import InputError

# More labels than this many values add time and memory, and nothing to a mean or a covariance.
_MOST_VALUES = 10**7


class Seeds(NamedTuple):
    """Labelled pixels, with their classes as 0, 1, …"""

    rows: np.ndarray
    columns: np.ndarray
    members: np.ndarray

    def within(self, window: Window) -> "Seeds":
        """Return those inside the window, counted from its corner."""
        inside = window.holds(self.rows, self.columns)
        rows, columns = self.rows[inside] - window.top, self.columns[inside] - window.left
        return Seeds(rows, columns, self.members[inside])

    def subset(self, kept: np.ndarray) -> "Seeds":
        return Seeds(self.rows[kept], self.columns[kept], self.members[kept])


class Training(NamedTuple):
    """Pixels with data: where they lie, their classes as 0, 1, …, and their values in `bands`."""

    rows: np.ndarray
    columns: np.ndarray
    members: np.ndarray
    spectra: np.ndarray
    bands: np.ndarray
    classes: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.members, minlength=len(self.classes))

    @property
    def seeds(self) -> Seeds:
        return Seeds(self.rows, self.columns, self.members)

    def subset(self, kept: np.ndarray) -> "Training":
        rows, columns, members, spectra = (part[kept] for part in self[:4])
        return Training(rows, columns, members, spectra, self.bands, self.classes)


class Omissions(NamedTuple):
    """The bands left out, by reason, and the numbers of labelled pixels left out."""

    bands: dict[str, list[int]]
    no_data: int
    surplus: int


def gather_training(
    image: Image,
    positions: np.ndarray,
    labels: np.ndarray,
    unwanted: Mapping[str, Sequence[int]] = {},
) -> tuple[Training, Omissions]:
    """Read the labelled pixels, at flat `positions`, and leave out what no method can use."""
    classes, members = np.unique(labels, return_inverse=True)
    if not 2 <= len(classes) <= MAX_CLASSES:
        found = f"only class {classes[0]}" if len(classes) == 1 else f"{len(classes)} classes"
        raise InputError(f"The training labels hold {found}. Label from 2 to {MAX_CLASSES}.")
    affordable = _MOST_VALUES // max(image.shape[2], 100)
    most = max(affordable // len(classes), 2 * image.shape[2])
    chosen = evenly(members, most if len(labels) > affordable else len(labels))
    positions, members = positions[chosen], members[chosen]
    spectra = image.spectra(positions)
    usable, dropped = np.ones(image.shape[2], bool), {}

    def drop(reason: str, bands: np.ndarray) -> None:
        if (bands := bands & usable).any():
            dropped[reason], usable[bands] = np.flatnonzero(bands).tolist(), False
        if not usable.any():
            raise InputError(
                f"No band is left at the training pixels: the last are {reason}. "
                "Check that the labels lie on the scene's data."
            )

    for reason, bands in unwanted.items():
        drop(reason, np.isin(np.arange(len(usable)), bands))
    drop("nodata", np.isnan(spectra).all(axis=0))
    drop("constant", np.fmax.reduce(spectra) == np.fmin.reduce(spectra))
    known = ~np.isnan(spectra[:, usable]).any(axis=1)
    counts = np.bincount(members[known], minlength=len(classes))
    if counts.min() < 2:
        lost = np.sum(members[~known] == counts.argmin())
        raise InputError(
            f"Class {classes[counts.argmin()]} has {counts.min()} training pixel(s) with data"
            + (f", and {lost} without. Drop the bands that they lack, or" if lost else ". Please")
            + " label at least 2, or leave the class out."
        )
    used = np.flatnonzero(usable)
    rows, columns = np.divmod(positions[known], image.shape[1])
    training = Training(rows, columns, members[known], spectra[known][:, used], used, classes)
    return training, Omissions(dropped, int(np.sum(~known)), len(labels) - len(positions))


def evenly(members: np.ndarray, most: int) -> np.ndarray:
    """Return the sorted indices of at most `most` members of each class, evenly spread."""
    groups = [np.flatnonzero(members == index) for index in np.unique(members)]
    picks = [np.linspace(0, len(g) - 1, min(len(g), most)).round().astype(int) for g in groups]
    return np.sort(np.concatenate([np.empty(0, int), *map(np.take, groups, picks)]))
