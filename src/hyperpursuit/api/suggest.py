"""`suggest`: where to label next."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hyperpursuit.api.info import describe
from hyperpursuit.api.mapping import progress_bars
from hyperpursuit.api.summary import Summary
from hyperpursuit.assessment.suggestions import MOST_POINTS, Suggestion, choose
from hyperpursuit.assessment.survey import survey
from hyperpursuit.core.bands import parse_bands
from hyperpursuit.errors import InputError
from hyperpursuit.io.atomic import check_outputs, write_together
from hyperpursuit.io.formats import Clues, FilePath, scene_of
from hyperpursuit.io.labels import LabelOptions, grid_of, labels_of, name_of_labels
from hyperpursuit.io.map_files import preview_step
from hyperpursuit.io.masks import with_mask
from hyperpursuit.io.point_files import check_points_file, points_at, points_file
from hyperpursuit.render.wording import suggestion_text


def suggest(
    scene: Any,
    count: int,
    out: FilePath | None = None,
    *,
    train: Any = None,
    mask: Any = None,
    report: FilePath | None = None,
    drop_bands: str | Sequence[int] = (),
    variable: str | None = None,
    nodata: float | str | None = None,
    band_axis: int | str | None = None,
    class_field: str | None = None,
    unlabelled: float | Sequence[float] | None = None,
    crs: Any = None,
    encoding: str | None = None,
    train_layer: str | None = None,
    progress: bool = False,
) -> Summary:
    """Choose the pixels whose labels would improve the map most, best first.

    Without labels the points span the scene's covers. With them, they go where `auto` is unsure
    over much ground, and to covers that no label resembles.

    Parameters
    ----------
    scene : path, array, masked array, xarray object or Scene
        As for `open_scene`.
    count : int
        The number of points, at most 1,000.
    out : path, optional
        The points to write, each with an empty `class`: .gpkg, .gpx or .csv. Filled in, the file
        is another `train`.
    train : path, array, DataArray, GeoDataFrame or Labels, or a list of them, optional
        The labels so far. A class may have a single one.
    mask : path, array, DataArray or GeoDataFrame, optional
        The ground that matters and can be visited: where a raster is not 0, or inside polygons.
        Labels outside it still count.
    report : path, optional
        An HTML page to write, with the points on the scene.
    drop_bands, variable, nodata, band_axis, progress
        As for `classify`.
    class_field, unlabelled, crs, encoding, train_layer
        As for `classify`.

    Returns
    -------
    dict
        The `points`, each with its `row` and `column` from 0, the present `guess` and a `reason`.

    Examples
    --------
    >>> first = hp.suggest("scene.tif", 2)["points"]
    >>> sorted(point["column"] // 15 for point in first)  # One in each of the two covers.
    [0, 1]
    >>> hp.suggest("scene.tif", 5, "next.csv", train="train.tif")["outputs"]
    ['next.csv']
    """
    if not (isinstance(count, int | np.integer) and 1 <= count <= MOST_POINTS):
        raise InputError(f"`count` is {count!r}. Give a whole number from 1 to {MOST_POINTS:,}.")
    dropped = parse_bands(drop_bands)
    opened = scene_of(scene, variable, nodata, None, Clues(band_axis, grid_of(train, train_layer)))
    reachable = opened if mask is None else with_mask(opened, mask)
    reading = LabelOptions(class_field, unlabelled, crs, encoding, train_layer, "`train_layer`")
    labels = None if train is None else labels_of(train, opened, reading)
    if out:
        check_points_file(Path(out), opened)
    outputs = [Path(path) for path in (out, report) if path]
    check_outputs(outputs, [*reachable.files, *(labels.files if labels else [])])
    step = preview_step(opened.shape)
    found = survey(opened, labels, reachable.masked, dropped, step, progress_bars(progress))
    chosen = choose(found, int(count))
    names = labels.legend.short_titles if labels else []
    fields = {
        "guess": [names[each.guess] if each.guess >= 0 else "" for each in chosen],
        "reason": [_reason(each, names) for each in chosen],
    }
    rows, columns = np.array([(each.row, each.column) for each in chosen]).T
    points = points_at(opened, rows, columns, fields)
    described, path = describe(opened, scene), name_of_labels(train, "labels")
    notes = [*described["assumptions"], *(f"{path}: {n}" for n in (labels.notes if labels else ()))]
    if len(points) < count:
        notes.append(f"Only {len(points):,} pixels are left to label")
    summary = Summary(
        words=suggestion_text,
        scene=described,
        training={"path": path, "pixels": len(labels)} if labels else None,
        count=len(points),
        points=points,
        notes=notes,
        outputs=[*map(str, outputs)],
    )
    files = {Path(out): points_file(Path(out), opened, points)} if out else {}
    if report:
        from hyperpursuit.render.map_report import View, client_page  # Slow to import.
        from hyperpursuit.render.page_wording import suggestion_story

        legend = labels.legend if labels else None
        view = View(opened, opened, legend, found.preview, labels=labels, points=points)
        files[Path(report)] = client_page(suggestion_story(summary), view)
    write_together(files)
    return summary


def _reason(point: Suggestion, names: Sequence[str]) -> str:
    if point.second_of is not None:
        return f"resembles class {names[point.second_of]}, which needs a second label"
    if point.unlike:
        return "unlike every label"
    if point.guess < 0:
        return f"typical of {max(point.share, 0.001):.1%} of the ground"
    if point.rival is not None:
        return f"could also be class {names[point.rival]}"
    return "typical of ground that has no label near"
