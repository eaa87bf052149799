"""Labels from a raster, and which of its values mean unlabelled."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hyperpursuit.core.labels import Labels, labels_at, require_class_numbers
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.georeference import on_grid_of

# Values that often stand for a background without being declared. No class is negative.
_NEGATIVE_MARKERS = (-1, -99, -128, -999, -9999, -32_767, -32_768, -99_999)
_TOP_MARKERS = (255, 65_535)
NO_CLASS = re.compile(r"(?i)un(classified|labell?ed|known|defined)|background|no.?data|none")


def labels_of_raster(
    raster: Scene, scene: Scene, unlabelled: Sequence[float], trained: Sequence[int] | None
) -> Labels:
    """Read a raster of labels. For test labels, `trained` are the training's class numbers."""
    raster = on_grid_of(scene, replace(raster, finds_fill=False), "labels", resample=False)
    counts: Counter[int] = Counter()
    for _, plane, known in _strips(raster):
        values, found = np.unique(plane[known], return_counts=True)
        require_class_numbers(np.setdiff1d(values, [*unlabelled, *_NEGATIVE_MARKERS]), raster.name)
        counts.update(dict(zip(values.tolist(), found.tolist(), strict=True)))
    notes: list[str] = []
    if not unlabelled:
        unlabelled, notes = _background(raster, counts, trained)
    positions, numbers = [], []
    for top, plane, known in _strips(raster):
        labelled = known & (plane >= 0) & ~np.isin(plane, unlabelled)
        positions.append(np.flatnonzero(labelled) + top * raster.shape[1])
        numbers.append(plane[labelled].astype(np.int32))
    # A map of unnamed classes calls them "Class 1" and so on.
    names = {n: name for n, name in raster.class_names.items() if name != f"Class {n}"}
    return labels_at(
        scene.shape, np.concatenate(positions), np.concatenate(numbers), names,
        raster.class_colours, files=raster.files, notes=notes,
    )  # fmt: skip


def _strips(raster: Scene) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Yield each strip's top row, its values, and which of them are not declared no data."""
    for window in raster.whole.cut(raster.read_shape[0], raster.shape[1]):
        values = raster.stored(window)
        missing, masked = raster.missing(values), raster.masked(window)
        known = np.ones(window.shape, bool) if missing is None else ~missing[..., 0]
        yield window.top, values[..., 0], known if masked is None else known & ~masked


def _background(
    raster: Scene, counts: Counter[int], trained: Sequence[int] | None
) -> tuple[list[int], list[str]]:
    """Return the values that mean unlabelled, and notes on those that the file does not declare.

    That is 0, unless the raster has another way to say so: then the background is the commoner.
    """
    zeros, markers = counts[0], [value for value in counts if value < 0]
    sizes = {value: count for value, count in counts.items() if value > 0}
    top, total = max(sizes, default=0), raster.shape[0] * raster.shape[1]
    unnamed = NO_CLASS.fullmatch(raster.class_names.get(top, "none"))
    if top in _TOP_MARKERS and top - 1 not in sizes and unnamed:
        size = sizes.pop(top)
        rest = sum(sizes.values())
        is_class = _top_is_class(size, total - size - rest, rest, max(sizes.values(), default=0))
        if _settled(raster, is_class if trained is None else top in trained, top, top):
            sizes[top] = size
        else:
            markers.append(top)
    notes = [f"{value:g} is taken to mean unlabelled" for value in markers]
    rest = sum(sizes.values())
    blank = total - rest - zeros
    if not zeros or NO_CLASS.fullmatch(raster.class_names.get(0, "")):
        is_class = False
    elif trained is not None:
        is_class = 0 in trained and (blank > zeros or zeros <= 3 * rest)
    else:
        is_class = (bool(blank) or raster.nodata is not None) and _zero_is_class(zeros, blank, rest)
    if _settled(raster, is_class, 0, markers[0] if markers else raster.nodata or np.nan):
        return markers, [*notes, "0 is taken for a class"]
    return [0, *markers], notes


def _top_is_class(size: int, empty: int, rest: int, largest: int) -> bool | None:
    """Judge 255 by its pixels, those that are 0 or nodata, those of other classes, and of one."""
    if size > empty and size >= largest:
        return False
    return True if empty > size + rest and (size <= 10 * rest or not rest) else None


def _zero_is_class(zeros: int, blank: int, rest: int) -> bool | None:
    """Judge 0 by its pixels, those that are unlabelled in another way, and those of classes."""
    if zeros > 10 * rest or (zeros > rest and zeros >= blank):
        return False
    return True if blank > zeros and zeros <= 3 * rest else None


def _settled(raster: Scene, is_class: bool | None, value: int, marker: Any) -> bool:
    if is_class is None:
        raise InputError(
            f"In {raster.name}, {value} may be a class, or may mean unlabelled. Say which values "
            f'mean unlabelled: `unlabelled=0`, `unlabelled={marker:g}`, or both, as "0,{marker:g}".'
        )
    return is_class
