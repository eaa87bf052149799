"""Read any class map as strata: its classes, and the pixels that it leaves unclassified."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.core.labels import require_class_numbers
from hyperpursuit.core.legend import Legend, legend_of
from hyperpursuit.core.scene import Scene
from hyperpursuit.core.statistics import MAX_CLASSES
from hyperpursuit.errors import InputError
from hyperpursuit.io.label_rasters import NO_CLASS
from hyperpursuit.io.map_files import preview_step
from hyperpursuit.io.pixel_areas import PixelAreas, pixel_areas
from hyperpursuit.io.rasters import open_raster
from hyperpursuit.kernels.constants import NO_DATA, REJECTED

# The codes that follow the class numbers.
UNCLASSIFIED, OUTSIDE = 2**16, 2**16 + 1


class Strata(NamedTuple):
    """Each stratum's code, pixels and area; in hectares if there are `ground` areas."""

    codes: np.ndarray
    pixels: np.ndarray
    areas: np.ndarray
    ground: PixelAreas | None
    legend: Legend


def open_map(source: Any, variable: str | None) -> Scene:
    raster = open_raster(source, variable, 2, "`variable`")
    if raster.shape[2] != 1:
        raise InputError(f"{raster.name} has {raster.shape[2]} bands. Give a class map, with one.")
    # A map of unnamed classes calls them "Class 1" and so on.
    names = {n: name for n, name in raster.class_names.items() if n == 0 or name != f"Class {n}"}
    return replace(raster, finds_fill=False, class_names=names)


def strata_of(raster: Scene) -> Strata:
    """Count the pixels of each class, and then the unclassified ones if there are any."""
    ground, pixels, areas = pixel_areas(raster), np.zeros(OUTSIDE + 1, int), np.zeros(OUTSIDE + 1)
    for top, codes in code_strips(raster):
        counts = np.bincount(codes.ravel(), minlength=len(pixels))
        pixels += counts
        areas += ground.totals(codes, top, counts) if ground else counts
    present = np.flatnonzero(pixels[:OUTSIDE])
    numbers = present[present != UNCLASSIFIED].tolist()
    if not 0 < len(numbers) <= MAX_CLASSES:
        raise InputError(
            f"{raster.name} holds {len(numbers):,} classes. Give a map of 1 to {MAX_CLASSES}."
        )
    legend = legend_of(numbers, raster.class_names, raster.class_colours)
    return Strata(present, pixels[present], areas[present], ground, legend)


def code_strips(raster: Scene) -> Iterator[tuple[int, np.ndarray]]:
    """Yield the first row of each strip, and its class numbers, UNCLASSIFIED or OUTSIDE.

    Where a map has a mask, that says what is outside, and nodata means unclassified. Otherwise
    nodata is outside, except for 0, which maps commonly use for both.
    """
    zero_is_class = not NO_CLASS.fullmatch(raster.class_names.get(0, "none"))
    for window in raster.whole.cut(raster.read_shape[0], raster.shape[1]):
        values, masked = raster.stored(window), raster.masked(window)
        plane, missing = values[..., 0], raster.missing(values)
        missing = np.zeros(plane.shape, bool) if missing is None else missing[..., 0]
        outside = missing & (plane != 0) if masked is None else masked
        blank = outside | missing | ((plane == 0) & (not zero_is_class))
        if plane.dtype not in (np.uint8, np.uint16):
            require_class_numbers(plane[~blank], raster.name)
        codes = np.where(blank, 0, plane).astype(np.int32)
        codes[blank], codes[outside] = UNCLASSIFIED, OUTSIDE
        yield window.top, codes


def codes_at(raster: Scene, positions: np.ndarray) -> np.ndarray:
    """Return the codes at sorted flat positions."""
    found = []
    for top, codes in code_strips(raster):
        start = top * raster.shape[1]
        first, last = np.searchsorted(positions, [start, start + codes.size])
        found.append(codes.ravel()[positions[first:last] - start])
    return np.concatenate(found)


def thinned(raster: Scene, legend: Legend) -> np.ndarray:
    """Return a preview of the map, as indices into the legend, REJECTED or NO_DATA."""
    step, decisions = preview_step(raster.shape), np.zeros(OUTSIDE + 1, np.int16)
    decisions[[*legend.numbers, UNCLASSIFIED, OUTSIDE]] = [
        *range(len(legend.numbers)),
        REJECTED,
        NO_DATA,
    ]
    strips = code_strips(raster)
    return np.vstack([decisions[codes[-top % step :: step, ::step]] for top, codes in strips])


def ranked_pixels(raster: Scene, strata: Strata, ranks: list[np.ndarray]) -> np.ndarray:
    """Return the sorted flat positions of the pixels that have these ranks in each stratum."""
    found, passed = [], np.zeros(len(ranks), int)
    for top, codes in code_strips(raster):
        counts = np.bincount(codes.ravel(), minlength=OUTSIDE + 1)[strata.codes]
        for code, wanted, before, count in zip(strata.codes, ranks, passed, counts, strict=True):
            here = wanted[(before <= wanted) & (wanted < before + count)] - before
            if len(here):
                found.append(np.flatnonzero(codes == code)[here] + top * raster.shape[1])
        passed += counts
    return np.sort(np.concatenate(found))
