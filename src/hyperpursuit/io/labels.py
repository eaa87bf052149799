"""Labelled pixels, from rasters and from polygons and points."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.core.class_matching import merged
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.axes import Clues
from hyperpursuit.io.formats import scene_of
from hyperpursuit.io.georeference import require_size
from hyperpursuit.io.label_rasters import labels_of_raster
from hyperpursuit.io.layers import holds_shapes
from hyperpursuit.io.rasters import open_raster


class LabelOptions(NamedTuple):
    """As for `read_labels`. `option` is how the user gives `layer`.

    With `partial`, the shapes cover other scenes too, so this one need hold none of them.
    """

    class_field: str | None = None
    unlabelled: float | str | Sequence[float] | None = None
    crs: Any = None
    encoding: str | None = None
    layer: str | None = None
    option: str = "`layer`"
    partial: bool = False


def read_labels(
    labels: Any,
    scene: Any,
    class_field: str | None = None,
    layer: str | None = None,
    *,
    unlabelled: float | Sequence[float] | None = None,
    crs: Any = None,
    encoding: str | None = None,
) -> Labels:
    """Read the labels of a scene, as `classify` does.

    Parameters
    ----------
    labels : path, array, masked array, DataArray, GeoDataFrame or Labels, or a list of them
        A raster on the scene's grid; or polygons, lines and points, in any CRS. Several are
        joined, and their classes are matched by name where they have names.
    scene
        As for `open_scene`.
    class_field : str, optional
        The field of the shapes that holds their class; "layer" takes each layer or folder for
        a class. Default: "class", a field with a similar name, or the only field.
    layer : str, optional
        Picks a layer or an array, in a file with several.
    unlabelled : float or sequence of float, optional
        The values that mean no class, besides NaN and the file's nodata. Default: 0, unless
        the raster's background plainly has another value, such as 255.
    crs : str, optional
        The CRS of shapes or of x and y columns that do not state one. Default: the scene's.
    encoding : str, optional
        The encoding of a text file or a shapefile. Default: UTF-8, or what the file declares.

    Returns
    -------
    Labels
        `numpy.asarray` turns them into a plane of class numbers, with 0 for unlabelled, or 255
        if 0 is a class.

    Examples
    --------
    >>> hp.read_labels("train.tif", "scene.tif")
    <Labels: 48 pixels of 2 classes>
    """
    opened = scene_of(scene, None, None, None, Clues(grid=grid_of(labels, layer)))
    return labels_of(labels, opened, LabelOptions(class_field, unlabelled, crs, encoding, layer))


def labels_of(
    sources: Any, scene: Scene, options: LabelOptions, trained: Sequence[int] | None = None
) -> Labels:
    """As `read_labels`. For test labels, `trained` are the training's class numbers."""
    listed = each_source(sources)
    parts = [_read(source, scene, options, trained, len(listed) == 1) for source in listed]
    if not any(parts) and options.partial:
        return parts[0]
    if not any(parts):
        notes = "".join(f"{note}; " for part in parts for note in part.notes)
        raise InputError(
            f"{name_of_labels(sources, 'The input')} labels no pixel: {notes}"
            f"{'fill in the classes' if notes else '0 and nodata mean unlabelled. Check it'}."
        )
    if len(parts) == 1:
        return parts[0]
    names = (name_of_labels(source, f"part {n}") for n, source in enumerate(listed, start=1))
    return merged(
        [
            replace(part, notes=[f"in {name}, {note}" for note in part.notes])
            for name, part in zip(names, parts, strict=True)
        ]
    )


def each_source(sources: Any) -> list[Any]:
    """Tell a list of sources from a raster that is given as a list of rows."""
    if isinstance(sources, list | tuple) and sources:
        first = sources[0]
        if isinstance(first, str | PathLike | Labels | Scene) or np.ndim(first) > 1:
            return list(sources)
    return [sources]


def name_of_labels(sources: Any, otherwise: str) -> str:
    """Return the paths as the user gave them."""
    paths = [str(source) for source in each_source(sources) if isinstance(source, str | PathLike)]
    return ", ".join(paths) or otherwise


def grid_of(sources: Any, layer: str | None) -> tuple[int, ...] | None:
    """Return the rows and columns of labels that are a raster: a clue to the scene's axes."""
    for source in each_source(sources):
        if isinstance(source, Labels):
            return source.shape
        if source is not None and not holds_shapes(source):
            with suppress(InputError):  # Reading the labels will say what is wrong.
                return open_raster(source, layer, 2, "").shape[:2]
    return None


def _read(
    source: Any, scene: Scene, options: LabelOptions, trained: Sequence[int] | None, alone: bool
) -> Labels:
    if isinstance(source, Labels):
        require_size("labels", "the Labels", (*source.shape, 1), scene)
        return source
    unlabelled = _numbers(options.unlabelled)
    if not holds_shapes(source):
        if options.partial:
            raise InputError("Several scenes need shapes or points as labels, not a raster.")
        raster = open_raster(source, options.layer, 2, options.option)
        return labels_of_raster(raster, scene, unlabelled, trained)
    from hyperpursuit.io import class_fields, shapes  # Slow to import.

    name, files, layers = shapes.read_shapes(source, scene, options.crs, options.encoding)
    # Of several files, only some need have layers to pick from.
    layer = options.layer if alone or len(layers) > 1 else None
    layers, field = class_fields.chosen_layers(
        name, layers, options.class_field, layer, options.option
    )
    classes = class_fields.classes_of(name, layers, field, unlabelled, alone)
    labels = shapes.labels_of_shapes(
        name, layers, classes, scene, alone and trained is None, options.partial
    )
    return replace(labels, files=files)


def _numbers(given: Any) -> list[float]:
    try:
        items = re.split(r"[,;\s]+", given.strip()) if isinstance(given, str) else given
        return [] if given is None else np.array(items, float).ravel().tolist()
    except (TypeError, ValueError):
        raise InputError(f"`unlabelled` is {given!r}. Give a number, such as 255.") from None
