"""`sample` and `assess`: from a map to accuracies and areas, with intervals."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hyperpursuit.api.info import name_of
from hyperpursuit.api.summary import Summary
from hyperpursuit.assessment.stratified import Assessment, Interval, allocate, estimate
from hyperpursuit.core.class_matching import renumbered
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.legend import Legend, legend_of
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io import class_maps
from hyperpursuit.io.atomic import check_outputs, write_together
from hyperpursuit.io.class_maps import OUTSIDE, UNCLASSIFIED, Strata, open_map, strata_of
from hyperpursuit.io.formats import FilePath, open_scene
from hyperpursuit.io.georeference import on_grid_of
from hyperpursuit.io.labels import LabelOptions, labels_of, name_of_labels
from hyperpursuit.io.point_files import check_points_file, points_at, points_file
from hyperpursuit.render.area_wording import assessment_text, sample_text

MAX_POINTS = 100_000
# Classes without a reference point may cover this share of the map. The intervals allow for them.
_MOST_UNVISITED = 0.05


def sample(
    map: Any, count: int, out: FilePath | None = None, *, seed: int = 0, variable: str | None = None
) -> Summary:
    """Draw a stratified random sample of a map's pixels, to visit and then give to `assess`.

    Each class gets points by its size, but at least half of an equal share, up to 50. The points
    come in random order, and do not say what the map has there.

    Parameters
    ----------
    map : path, array, DataArray or Result
        Any raster of class numbers. Its unclassified pixels are sampled like a class.
    count : int
        The number of points.
    out : path, optional
        The points to write, each with an empty `class`: .gpkg, .gpx or .csv.
    seed : int
        The same seed draws the same points.
    variable : str, optional
        Picks one array of a file that holds several.

    Returns
    -------
    dict
        The `points`, each with its `row` and `column` from 0, and their number in each class.

    Examples
    --------
    >>> drawn = hp.sample(hp.classify("scene.tif", "train.tif"), 40, "points.csv")
    >>> [entry["points"] for entry in drawn["classes"]]
    [20, 20]
    """
    for name, value, least in [("count", count, 1), ("seed", seed, 0)]:
        if not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"`{name}` is {value!r}. Give a whole number from {least} up.")
    raster = _opened(map, variable)
    if out:
        check_points_file(Path(out), raster)
        check_outputs([Path(out)], raster.files)
    strata = strata_of(raster)
    fewest, most = np.minimum(strata.pixels, 2).sum(), min(strata.pixels.sum(), MAX_POINTS)
    if not fewest <= count <= most:
        raise InputError(
            f"`count` is {count:,}. Give from {fewest} (2 for each class) to {most:,} for this map."
        )
    rng, shares = np.random.default_rng(seed), allocate(strata.pixels, count)
    ranks = [rng.choice(n, k, replace=False) for n, k in zip(strata.pixels, shares, strict=True)]
    positions = rng.permutation(class_maps.ranked_pixels(raster, strata, ranks))
    points = points_at(raster, *np.divmod(positions, raster.shape[1]))
    if out:
        write_together({Path(out): points_file(Path(out), raster, points)})
    return Summary(
        words=sample_text,
        map=name_of(map, "the map"),
        count=len(points),
        seed=int(seed),
        **_listed(strata, strata.legend, shares),
        points=points,
        outputs=[str(out)] if out else [],
    )


def assess(
    map: Any,
    reference: Any,
    *,
    report: FilePath | None = None,
    scene: Any = None,
    variable: str | None = None,
    class_field: str | None = None,
    reference_layer: str | None = None,
    unlabelled: float | Sequence[float] | None = None,
    crs: Any = None,
    encoding: str | None = None,
) -> Summary:
    """Estimate a map's accuracy and each class's true area, with 95% intervals.

    Parameters
    ----------
    map, variable
        As for `sample`.
    reference : path, array, GeoDataFrame or Labels
        The points of `sample` with their true classes, as for `read_labels`. Other points serve
        only if they were drawn at random, from the whole map or within each of its classes.
    report : path, optional
        An HTML page to write.
    scene : optional
        The scene that was mapped, as for `open_scene`, for the page's image and spectra.
    class_field, reference_layer, unlabelled, crs, encoding
        As for `read_labels`.

    Returns
    -------
    dict
        `accuracy` has `overall`, `low` and `high`. Each of `classes` has its `number`, its area in
        `hectares` (in `pixels` if the map has no CRS) with `low` and `high`, and its `users` and
        `producers` accuracy. `confusion` counts the points by true and then by mapped class.

    References
    ----------
    Olofsson, Foody, Herold, Stehman, Woodcock and Wulder (2014), Good practices for estimating
    area and assessing accuracy of land change, Remote Sensing of Environment 148, 42–57.

    Examples
    --------
    >>> result = hp.classify("scene.tif", "train.tif")
    >>> visited = np.zeros((20, 30), int)
    >>> for point in hp.sample(result, 200)["points"]:
    ...     visited[point["row"], point["column"]] = 1 if point["column"] < 15 else 2
    >>> first = hp.assess(result, visited)["classes"][0]
    >>> [round(first[key], 1) for key in ("hectares", "low", "high")]
    [27.0, 26.2, 27.8]
    """
    raster = _opened(map, variable)
    strata = strata_of(raster)
    options = LabelOptions(
        class_field, unlabelled, crs, encoding, reference_layer, "`reference_layer`"
    )
    labels = labels_of(reference, raster, options, strata.legend.numbers)
    labels = renumbered(labels, strata.legend, False, ("reference", "map's"))
    if 0 in labels.legend.numbers and 0 not in strata.legend.numbers:  # So 0 is a class after all.
        raster = replace(raster, class_names={**raster.class_names, 0: "Class 0"})
        strata = strata_of(raster)
    image = _scene_of(map, raster, scene)
    if report:
        check_outputs([Path(report)], [*raster.files, *labels.files, *(image or raster).files])
    source = name_of_labels(reference, "given")
    summary = Summary(words=assessment_text, map=name_of(map, "the map"), reference=source)
    summary["notes"] = [f"{source}: {note}" for note in labels.notes]
    legend = _assess(raster, strata, labels, summary)
    summary["outputs"] = [str(report)] if report else []
    if report:
        from hyperpursuit.render.map_report import View, client_page  # Slow to import.
        from hyperpursuit.render.page_wording import assessment_story

        index = np.searchsorted(legend.numbers, labels.numbers)
        labels = replace(labels, legend=legend, class_index=index)
        view = View(raster, image, legend, class_maps.thinned(raster, legend), labels=labels)
        write_together({Path(report): client_page(assessment_story(summary), view)})
    return summary


def _scene_of(map: Any, raster: Scene, scene: Any) -> Scene | None:
    """Return the scene to show beside the map: the one given, or else a Result's own."""
    if scene is None:
        return map.scene if hasattr(map, "to_scene") and not map.scene.swath else None
    opened = open_scene(scene)
    if opened.swath or on_grid_of(opened, raster, "classes", resample=False) is not raster:
        raise InputError(f"{opened.name} is not on the map's grid. Leave out `scene`.")
    return opened


def _opened(map: Any, variable: str | None) -> Scene:
    return open_map(map.to_scene() if hasattr(map, "to_scene") else map, variable)


def _assess(raster: Scene, strata: Strata, labels: Labels, summary: Summary) -> Legend:
    """Put the estimates into the summary; return the classes of the map and the labels together."""
    notes, mapped = summary["notes"], class_maps.codes_at(raster, labels.positions)
    legend = _joint_legend(strata.legend, labels.legend)
    notes += [
        f"The map has no class {title}, so its points count as errors"
        for number, title in zip(legend.numbers, legend.short_titles, strict=True)
        if number not in strata.legend.numbers
    ]
    if not (inside := mapped != OUTSIDE).all():
        notes.append(
            f"{np.sum(~inside):,} point(s) lie where the map has no data, and are left out"
        )
    labels, mapped = labels.subset(inside), mapped[inside]
    if _in_patches(labels, strata):
        notes.append(
            "The reference pixels lie in patches, as no random sample does. So the estimates may "
            "be biased, and the intervals too narrow. Draw the points with `sample`"
        )
    codes = np.array([*legend.numbers, UNCLASSIFIED])
    pixels, areas = np.zeros(len(codes), int), np.zeros(len(codes))
    places, index = np.searchsorted(codes, strata.codes), np.searchsorted(codes, mapped)
    pixels[places], areas[places] = strata.pixels, strata.areas
    counts, true = np.bincount(index, minlength=len(codes)), np.searchsorted(codes, labels.numbers)
    if pixels[-1] and not counts[-1]:
        notes.append(f"The {pixels[-1]:,} unclassified pixels hold no point, and are left out")
        pixels[-1] = areas[-1] = 0
    if (unvisited := (counts == 0) & (pixels > 0)).any():
        names = ", ".join(legend.short_titles[place] for place in np.flatnonzero(unvisited))
        if areas[unvisited].sum() > _MOST_UNVISITED * areas.sum():
            raise InputError(
                f"No reference point lies in the map's class {names}, so no area can be estimated. "
                "Fill in points of `sample` from every class."
            )
        notes.append(f"No point lies in the map's class {names}, which widens the intervals")
    sizes = strata.ground.at(labels.rows, labels.columns) if strata.ground else np.ones(len(true))
    found = estimate(index, true, sizes, pixels, areas)
    confusion = np.bincount(true * len(codes) + index, minlength=len(codes) ** 2)
    unit = "hectares" if strata.ground else "pixels"
    summary.update(
        points=len(labels),
        unit=unit,
        area=float(areas.sum()),
        accuracy=Summary(zip(("overall", "low", "high"), found.overall, strict=True)),
        **_listed(strata, legend, counts[places]),
        confusion=confusion.reshape(len(codes), -1)[:-1].tolist(),
        confusion_area=found.matrix.T[:-1].tolist(),
    )
    for place, entry in enumerate(summary["classes"]):
        entry.update(_estimates(found, place, unit))
    return legend


def _in_patches(labels: Labels, strata: Strata) -> bool:
    """Say whether most labels have one below them, although they cover little of the map."""
    touching = np.isin(labels.positions + labels.shape[1], labels.positions).sum()
    return bool(touching > len(labels) / 2 and len(labels) < strata.pixels.sum() / 3)


def _joint_legend(mapped: Legend, reference: Legend) -> Legend:
    numbers = sorted({*mapped.numbers, *reference.numbers})
    colours = dict(zip(mapped.numbers, mapped.colours, strict=True))
    spare = (c for c in legend_of(numbers, {}, {}).colours if c not in mapped.colours)
    colours |= {number: next(spare) for number in numbers if number not in colours}
    # A reference that gives a number among names has that number as its name.
    names = {n: name for n, name in reference.named.items() if name != str(n)} | mapped.named
    return legend_of(numbers, names, colours)


def _listed(strata: Strata, legend: Legend, points: np.ndarray) -> dict[str, Any]:
    """List each class's size on the map and its number of points; then the same for no class."""
    places = {code: place for place, code in enumerate(strata.codes.tolist())}

    def entry(code: int) -> dict[str, Any]:
        pixels, area, count = (
            column[places[code]].item() if code in places else 0
            for column in (strata.pixels, strata.areas, points)
        )
        hectares = area if strata.ground else None
        return {"map_pixels": pixels, "map_hectares": hectares, "points": count}

    named = zip(legend.numbers, legend.titles, strict=True)
    return {
        "classes": [Summary(number=number, name=title, **entry(number)) for number, title in named],
        "unclassified": Summary(entry(UNCLASSIFIED)),
    }


def _estimates(found: Assessment, place: int, unit: str) -> dict[str, float | None]:
    def keyed(interval: Interval, name: str, prefix: str) -> dict[str, float | None]:
        values = [None if np.isnan(value) else float(value) for value in interval]
        return dict(zip((name, f"{prefix}low", f"{prefix}high"), values, strict=True))

    return {
        "hectares": None,
        **keyed(found.areas[place], unit, ""),
        **keyed(found.users[place], "users", "users_"),
        **keyed(found.producers[place], "producers", "producers_"),
    }
