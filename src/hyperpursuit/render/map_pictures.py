"""Small pictures of a scene or its map, with marks and a scale bar, for a page."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from hyperpursuit.core.labels import Labels, evenly, labels_at
from hyperpursuit.core.legend import Colour, Legend
from hyperpursuit.core.scene import Scene
from hyperpursuit.io.map_files import preview_step
from hyperpursuit.io.pixel_areas import pixel_metres

NO_DATA_COLOUR, UNCLASSIFIED_COLOUR = (255, 255, 255), (0, 0, 0)
# From no confidence to full confidence, in even steps of lightness.
CONFIDENCE_COLOURS = [(40, 11, 84), (137, 34, 106), (221, 81, 58), (250, 170, 40), (245, 240, 170)]
_COLOUR_INFRARED_NM = (850, 660, 550)
_MARKS_A_SIDE, _SAMPLE_SIDE = 60, 48
SPECTRA_A_CLASS = 200


class Frame(NamedTuple):
    """A picture's width over its height, and a scale bar as a share of its width."""

    aspect: float
    bar: float
    bar_text: str


class Mark(NamedTuple):
    """A place in a picture, in percent from its upper left corner."""

    x: float
    y: float
    colour: str
    text: str = ""


def frame_of(grid: Scene) -> Frame:
    """Measure the grid at its centre. The bar is 1, 2 or 5 times a power of ten."""
    (rows, columns, _), metres = grid.shape, pixel_metres(grid)
    across, down = metres or (1, 1)
    most = columns * across / 3
    power = 10 ** np.floor(np.log10(most))
    length = max(step * power for step in (1, 2, 5) if step * power <= most * 1.001)
    if metres:
        text = f"{length / 1000:,g} km" if length >= 1000 else f"{length:g} m"
    else:
        length = max(length, 1)
        text = f"{length:,g} pixel{'s' * int(length > 1)}"
    return Frame(columns * across / (rows * down), length / (columns * across), text)


def label_marks(labels: Labels) -> list[Mark]:
    """Mark labelled pixels in their classes' colours, with one mark where many would overlap."""
    cell = -(-max(labels.shape) // _MARKS_A_SIDE)
    cells = labels.rows // cell * _MARKS_A_SIDE + labels.columns // cell
    few = labels.subset(np.unique(cells, return_index=True)[1])
    colours = [css(few.legend.colours[index]) for index in few.class_index]
    places = zip(few.rows, few.columns, colours, strict=True)
    return [mark(labels.shape, *place) for place in places]


def mark(shape: Sequence[int], row: int, column: int, colour: str, text: str = "") -> Mark:
    x, y = 100 * (column + 0.5) / shape[1], 100 * (row + 0.5) / shape[0]
    return Mark(round(x, 2), round(y, 2), colour, text)


def css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def painted(decisions: np.ndarray, legend: Legend) -> np.ndarray:
    return np.array([*legend.colours, NO_DATA_COLOUR, UNCLASSIFIED_COLOUR], np.uint8)[decisions]


def shaded(confidence: np.ndarray) -> np.ndarray:
    stops = np.linspace(0, 1, len(CONFIDENCE_COLOURS))
    parts = [np.interp(confidence, stops, part) for part in np.transpose(CONFIDENCE_COLOURS)]
    return np.nan_to_num(np.dstack(parts), nan=255).astype(np.uint8)


def spread_spectra(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Return the spectra of an even grid of pixels, in the bands that vary; and those bands."""
    sides = [np.linspace(0, n - 1, min(n, _SAMPLE_SIDE)).astype(int) for n in scene.shape[:2]]
    spectra = scene.spectra(*(part.ravel() for part in np.meshgrid(*sides, indexing="ij")))
    good = np.setdiff1d(np.arange(scene.shape[2]), scene.bad_bands)
    bands = good[np.fmax.reduce(spectra[:, good]) > np.fmin.reduce(spectra[:, good])]
    return spectra[:, bands], bands


def mapped_labels(decisions: np.ndarray, shape: Sequence[int], legend: Legend) -> Labels:
    """Return an even sample of each class of a thinned map."""
    rows, columns = np.nonzero(decisions >= 0)
    index, step = decisions[rows, columns], preview_step(shape)
    kept = evenly(index, SPECTRA_A_CLASS)
    positions, numbers = (rows * shape[1] + columns) * step, np.take(legend.numbers, index)
    colours = dict(zip(legend.numbers, legend.colours, strict=True))
    return labels_at(tuple(shape), positions[kept], numbers[kept], legend.named, colours)


def false_colour(scene: Scene, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a thinned image in colour infrared, or else in three spread bands; and its bands."""
    usable, centres = usable if len(usable) else np.arange(scene.shape[2]), scene.wavelengths
    # Without wavelengths, these are about the same colours on a sensor from 400 to 2500 nm.
    places = [0.25, 0.14, 0.08] if len(usable) > 100 else [0.7, 0.4, 0.15]
    bands = usable[(np.array(places) * len(usable)).astype(int)]
    if centres is not None:
        nearest = usable[[abs(centres[usable] - nm).argmin() for nm in _COLOUR_INFRARED_NM]]
        bands = nearest if len(set(nearest)) == 3 else bands
    step, read = preview_step(scene.shape), np.unique(bands)
    image = np.empty((*(-(-size // step) for size in scene.shape[:2]), 3), np.float32)
    for window in scene.whole.cut(*scene.read_shape):
        top, left = -(-window.top // step), -(-window.left // step)
        if top * step < window.bottom and left * step < window.right:
            values = scene.values(window._replace(top=top * step, left=left * step), read)
            part = values[::step, ::step, np.searchsorted(read, bands)]
            image[top : top + part.shape[0], left : left + part.shape[1]] = part
    if len(known := image[~np.isnan(image[..., 0])]):
        low, high = np.percentile(known, [2, 98], axis=0)
        image = 254 * np.clip((image - low) / np.where(high > low, high - low, 1), 0, 1)
    return np.nan_to_num(image, nan=255).astype(np.uint8), bands


def data_url(colours: np.ndarray | bytes, photograph: bool = False) -> str:
    """Embed colours, or a PNG. A large photograph becomes a JPEG, at a tenth of the size."""
    kind = "jpeg" if photograph and np.size(colours) > 10**6 else "png"
    if isinstance(colours, np.ndarray):
        Image.fromarray(colours).save(content := io.BytesIO(), kind, quality=90)
        colours = content.getvalue()
    return f"data:image/{kind};base64,{base64.b64encode(colours).decode()}"
