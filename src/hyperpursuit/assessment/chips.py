"""Small windows of a scene, read in one pass and then mapped by any number of models."""

from dataclasses import replace
from math import isqrt

import numpy as np

from hyperpursuit.core.labels import Labels
from hyperpursuit.core.mapping import map_strips, thread_limit
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.kernels.threads import ordered_map


class Chips:
    """Windows of one shape around some centres, moved where need be to lie inside the scene."""

    def __init__(self, scene: Scene, centres: np.ndarray, side: int) -> None:
        self.shape = np.minimum(side, scene.shape[:2])
        self.corners = np.clip(centres - self.shape // 2, 0, scene.shape[:2] - self.shape)
        self._hidden = np.zeros((len(centres), *self.shape), bool)
        self._pixels: np.ndarray | None = None

    def window(self, chip: int) -> Window:
        (top, left), (height, width) = self.corners[chip].tolist(), self.shape.tolist()
        return Window(top, top + height, left, left + width)

    def take(self, scene: Scene, part: Window, stored: np.ndarray, bands: np.ndarray) -> None:
        """Copy what the chips need from the `stored` values of a part of the scene."""
        if self._pixels is None:
            self._pixels = _laid_out_as(stored, self._hidden.shape)
        for chip in self.touching(part):
            own = self.window(chip)
            shared = own.grown(0, part)
            values = self._pixels[chip, *shared.slices(own)] = stored[shared.slices(part)]
            hidden = self._hidden[chip, *shared.slices(own)]
            if (missing := scene.missing(values)) is not None:
                hidden |= missing[..., bands].any(axis=2)
            if (masked := scene.masked(shared)) is not None:
                hidden |= masked

    def touching(self, part: Window) -> np.ndarray:
        before = (self.corners < (part.bottom, part.right)).all(axis=1)
        return np.flatnonzero(
            before & (self.corners + self.shape > (part.top, part.left)).all(axis=1)
        )

    def mapped(self, model: Model, training: Labels, chosen: np.ndarray) -> np.ndarray:
        """Return the decisions and top posteriors (2, chips, rows, columns) of the `chosen`.

        They are mapped as one mosaic, with gutters of no data, which nothing crosses.
        """
        across, (height, width) = isqrt(len(chosen)), self.shape
        down = -(-len(chosen) // across)
        cells = down, height + 1, across, width + 1
        assert self._pixels is not None
        pixels = _laid_out_as(self._pixels, cells)
        hidden, at = np.ones(cells, bool), np.divmod(np.arange(len(chosen)), across)
        inside = at[0], slice(height), at[1], slice(width)
        hidden[inside] = self._hidden[chosen]
        for chip, i, j in zip(chosen, *at, strict=True):
            pixels[i, :height, j, :width] = self._pixels[chip]
        hidden = hidden.reshape(down * (height + 1), -1)
        mosaic = Scene(
            pixels.reshape(*hidden.shape, -1), finds_fill=False, hidden=lambda w: hidden[w.slices()]
        )
        near = [training.within(self.window(chip)) for chip in chosen]
        labels = replace(
            near[0],
            shape=hidden.shape,
            rows=np.concatenate(
                [n.rows + i * (height + 1) for n, i in zip(near, at[0], strict=True)]
            ),
            columns=np.concatenate(
                [n.columns + j * (width + 1) for n, j in zip(near, at[1], strict=True)]
            ),
            class_index=np.concatenate([n.class_index for n in near]),
            spectra=np.concatenate([n.spectra for n in near]),
        )
        planes = [
            [
                strip.decisions,
                np.ones(strip.decisions.shape) if strip.confidence is None else strip.confidence,
            ]
            for strip in map_strips(model, mosaic, labels, confidence=True)
        ]
        return np.array([plane.reshape(cells)[inside] for plane in np.concatenate(planes, axis=1)])


def _laid_out_as(spectra: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Return zeros (*shape, bands), by band or by pixel as `spectra` are: to transpose is slow."""
    if spectra.strides[-1] > spectra.itemsize:
        return np.moveaxis(np.zeros((spectra.shape[-1], *shape), spectra.dtype), 0, -1)
    return np.zeros((*shape, spectra.shape[-1]), spectra.dtype)


def read_chips(scene: Scene, bands: np.ndarray, *sets: Chips) -> None:
    """Fill all the sets, and decode no block of the file twice."""
    needed = []
    for part in scene.whole.cut(*scene.read_shape):
        if windows := [chips.window(chip) for chips in sets for chip in chips.touching(part)]:
            tops, bottoms, lefts, rights = zip(*windows, strict=True)
            needed.append(Window(min(tops), max(bottoms), min(lefts), max(rights)).grown(0, part))

    def read(part: Window) -> None:
        stored = scene.stored(part)
        for chips in sets:
            chips.take(scene, part, stored, bands)

    read(needed[0])  # Alone, as this allocates the chips.
    list(ordered_map(read, needed[1:], thread_limit(scene, 0)))


def lattice(scene: Scene, count: int) -> np.ndarray:
    """Return places (count, 2) spread evenly over a scene of any shape, by the golden ratio."""
    steps = np.arange(count) + 0.5
    shares = np.column_stack([steps / count, steps * (5**0.5 - 1) / 2 % 1])
    return (shares * scene.shape[:2]).astype(int)
