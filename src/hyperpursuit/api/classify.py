"""`classify` and `apply`: from a scene to a map."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hyperpursuit.api.info import describe, name_of
from hyperpursuit.api.result import Result, check_result_outputs
from hyperpursuit.api.summary import Summary
from hyperpursuit.assessment.accuracy import accuracy_of
from hyperpursuit.assessment.estimate import estimate_accuracy
from hyperpursuit.core.admission import admit
from hyperpursuit.core.bands import parse_bands
from hyperpursuit.core.class_matching import renumbered
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Labels, gather_training
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.mapping import map_strips
from hyperpursuit.core.metadata import blanking_note
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Progress, Scene, silently
from hyperpursuit.errors import STACK_ADVICE, InputError
from hyperpursuit.io.axes import Clues
from hyperpursuit.io.formats import FilePath, scene_of
from hyperpursuit.io.labels import LabelOptions, grid_of, labels_of, name_of_labels
from hyperpursuit.io.map_files import Mapped, collect_map
from hyperpursuit.io.model_file import as_model
from hyperpursuit.methods import Fitter
from hyperpursuit.render.wording import map_text


def classify(
    scene: Any,
    train: Any,
    out: FilePath | None = None,
    *,
    test: Any = None,
    method: str = "auto",
    spatial: bool = True,
    drop_bands: str | Sequence[int] = (),
    estimate: bool = True,
    assign_all: bool = False,
    confidence: FilePath | None = None,
    novelty: FilePath | None = None,
    save_model: FilePath | None = None,
    report: FilePath | None = None,
    features: int | None = None,
    covariance: str = "sample",
    threshold: float | None = None,
    echo: bool = False,
    variable: str | None = None,
    nodata: float | str | None = None,
    mask: Any = None,
    band_axis: int | str | None = None,
    class_field: str | None = None,
    unlabelled: float | Sequence[float] | None = None,
    crs: Any = None,
    encoding: str | None = None,
    train_layer: str | None = None,
    test_layer: str | None = None,
    block_rows: int | None = None,
    progress: bool = False,
) -> Result:
    """Fit a method to labelled pixels, map the scene, and score the map.

    Parameters
    ----------
    scene : path, array, masked array, xarray object or Scene
        As for `open_scene`.
    train, test : path, array, masked array, DataArray, GeoDataFrame or Labels, or a list of them
        As for `read_labels`. Test pixels that are also training pixels are left out.
    out : path, optional
        The map to write, a GeoTIFF.
    method : {"auto", "da", "db", "ppda", "ppdb", "pp", "nwfe", "ml"}
    spatial : bool
        False classifies each pixel by its own spectrum.
    drop_bands : str or sequence of int
        Bands to leave out, counted from 1, such as "104-108,220" or [1, 2].
    estimate : bool
        Whether to estimate the accuracy from the training pixels, if there is no `test`.
    assign_all : bool
        True gives a class even to pixels that `auto` finds grossly unlike every class.
    confidence, novelty, save_model, report : path, optional
        Further files to write: two GeoTIFFs, the model for `apply`, and an HTML page.
    features, covariance, threshold, echo
        For every method but auto: how many features the last extractor keeps; "looc" for very
        small classes; the outermost share of each class to reject; and whether to use ECHO.
    variable, train_layer, test_layer : str, optional
        Pick an array or a layer, in a file with several.
    nodata, mask, band_axis
        As for `open_scene`.
    class_field, unlabelled, crs, encoding
        As for `read_labels`.
    block_rows : int, optional
        Rows mapped at a time. The map does not depend on it.
    progress : bool
        Whether to show progress bars.

    Returns
    -------
    Result

    Examples
    --------
    >>> result = hp.classify("scene.tif", "train.tif", out="map.tif", test="test.tif")
    >>> result.accuracy.overall
    1.0
    >>> hp.classify(cube, labels, method="da", echo=True).map[0, [0, -1]].tolist()
    [1, 2]
    """
    fit, shown = Fitter(method, spatial, features, covariance, threshold, echo), _bars(progress)
    if assign_all and threshold:
        raise InputError("`threshold` rejects pixels, and `assign_all` forbids that. Drop one.")
    dropped = parse_bands(drop_bands)
    clues = Clues(band_axis, grid_of(train, train_layer))
    opened = scene_of(scene, variable, nodata, mask, clues)
    reading = LabelOptions(class_field, unlabelled, crs, encoding, train_layer, "`train_layer`")
    labels = labels_of(train, opened, reading)
    tests = _test_labels(test, opened, reading, test_layer, labels.legend, labels.numbered_by_name)
    inputs = [*opened.files, *labels.files, *(tests.files if tests else [])]
    check_result_outputs(
        out, confidence, novelty, [save_model, report], inputs, echo, method == "auto"
    )
    training, omitted = gather_training(opened, labels, dropped)
    unseen = tests and _without(tests, labels)
    model = replace(fit(opened, training, shown).fitted_to(opened, training), assign_all=assign_all)
    mapped = _map(
        model, opened, training, unseen, out, confidence or report, novelty, block_rows, shown
    )
    summary = _summary(describe(opened, scene), opened, model, mapped, unseen, test)
    summary["dropped_bands"] = {why: [b + 1 for b in bands] for why, bands in omitted.bands.items()}
    summary["training"] = {
        "path": (path := name_of_labels(train, "labels")),
        "pixels": len(training),
        "nodata": omitted.no_data,
        "surplus": omitted.surplus,
    }
    for entry, count in zip(summary["classes"], training.counts.tolist(), strict=True):
        entry["training_pixels"] = count
    summary["notes"] += [f"{path}: {note}" for note in labels.notes]
    if tests and unseen:
        summary["accuracy"]["also_training"] = len(tests) - len(unseen)
    elif estimate:
        summary.update(estimate_accuracy(opened, training, fit, shown))
    result = Result(model, opened, summary, mapped, training, inputs)
    written = result.save(
        out, confidence=confidence, novelty=novelty, save_model=save_model, report=report
    )
    summary["outputs"] = [*map(str, written)]
    return result


def apply(
    model: Any,
    scene: Any,
    out: FilePath | None = None,
    *,
    test: Any = None,
    adapt: bool = True,
    assign_all: bool = False,
    confidence: FilePath | None = None,
    novelty: FilePath | None = None,
    report: FilePath | None = None,
    variable: str | None = None,
    nodata: float | str | None = None,
    mask: Any = None,
    band_axis: int | str | None = None,
    class_field: str | None = None,
    unlabelled: float | Sequence[float] | None = None,
    crs: Any = None,
    encoding: str | None = None,
    test_layer: str | None = None,
    block_rows: int | None = None,
    progress: bool = False,
) -> Result:
    """Map another scene with a fitted model, after correcting it to the model's own.

    Parameters
    ----------
    model : path, Model, Result or AutoClassifier
    adapt : bool
        Whether to correct gain, haze and a shift of wavelength, which takes no labels, and to
        refuse a scene that then still does not resemble the model's.
    scene, out, test, assign_all, confidence, novelty, report, test_layer, block_rows, progress
        As for `classify`. A model holds no positions, so keep its training pixels out of `test`.
    variable, nodata, mask, band_axis, class_field, unlabelled, crs, encoding
        As for `open_scene` and `read_labels`.

    Returns
    -------
    Result

    Examples
    --------
    >>> model = hp.classify("scene.tif", "train.tif").model
    >>> hp.apply(model, cube[:5]).map.shape
    (5, 30)
    """
    fitted = as_model(model)
    if assign_all:
        fitted = replace(fitted, assign_all=True, threshold=None)
    n_bands = fitted.metadata.n_bands if fitted.metadata else None
    clues = Clues(band_axis, grid_of(test, test_layer), n_bands)
    opened = scene_of(scene, variable, nodata, mask, clues)
    reading = LabelOptions(class_field, unlabelled, crs, encoding)
    tests = _test_labels(test, opened, reading, test_layer, fitted.legend, False)
    stored = [Path(name) for name in [name_of(model, "")] if name]
    inputs = [*stored, *opened.files, *(tests.files if tests else [])]
    echo = isinstance(fitted.spatial, EchoStep)
    check_result_outputs(out, confidence, novelty, [report], inputs, echo, fitted.has_novelty)
    described, (opened, corrected) = describe(opened, scene), admit(fitted, opened, adapt)
    mapped = _map(
        fitted, opened, None, tests, out, confidence or report, novelty, block_rows, _bars(progress)
    )
    summary = _summary(described, opened, fitted, mapped, tests, test)
    summary["corrected"] = corrected
    unused = np.setdiff1d(np.arange(opened.shape[2]), fitted.bands) + 1
    summary["dropped_bands"] = {"unused in training": unused.tolist()} if len(unused) else {}
    if tests:
        summary["notes"].append(
            "A model holds no positions: keep its training pixels out of `test`"
        )
    result = Result(fitted, opened, summary, mapped, None, inputs)
    summary["outputs"] = [
        *map(str, result.save(out, confidence=confidence, novelty=novelty, report=report))
    ]
    return result


def _test_labels(
    test: Any,
    scene: Scene,
    reading: LabelOptions,
    layer: str | None,
    trained: Legend,
    by_name: bool,
) -> Labels | None:
    if test is None:
        return None
    reading = reading._replace(layer=layer, option="`test_layer`")
    return renumbered(labels_of(test, scene, reading, trained.numbers), trained, by_name)


def _without(test: Labels, training: Labels) -> Labels:
    fresh = ~np.isin(test.positions, training.positions, assume_unique=True)
    if not fresh.any():
        raise InputError("Every test pixel is also a training pixel. Give others, or drop `test`.")
    return test.subset(fresh)


def _map(
    model: Model,
    scene: Scene,
    training: Labels | None,
    test: Labels | None,
    out: FilePath | None,
    confidence: FilePath | None,
    novelty: FilePath | None,
    block_rows: int | None,
    progress: Progress,
) -> Mapped:
    if block_rows is not None and not (isinstance(block_rows, int) and block_rows > 0):
        raise InputError(f"`block_rows` is {block_rows!r}. Give a whole number above 0.")
    wanted = bool(confidence) and not isinstance(model.spatial, EchoStep)
    # Beside the output, because the system's temporary folder may lie in memory.
    with tempfile.TemporaryFile(dir=Path(out).parent if out else None) as spool:
        strips = map_strips(
            model, scene, training, confidence=wanted, novelty=bool(novelty),
            block_rows=block_rows, spool=spool, progress=progress,
        )  # fmt: skip
        return collect_map(strips, scene, model.legend, test)


def _summary(
    described: Summary, scene: Scene, model: Model, mapped: Mapped, test: Labels | None, given: Any
) -> Summary:
    legend, (no_data, rejected, *counts) = model.legend, mapped.counts.tolist()
    hectares = [None] * len(counts) if mapped.hectares is None else mapped.hectares.tolist()
    summary = Summary(
        words=map_text,
        scene=described,
        bands_used=len(model.bands),
        method=model.method,
        classes=[
            dict(zip(("number", "name", "map_pixels", "map_hectares"), entry, strict=True))
            for entry in zip(legend.numbers, legend.titles, counts, hectares, strict=True)
        ],
        map={"classified": sum(counts), "rejected": rejected, "nodata": no_data},
        accuracy=None,
        notes=[*dict.fromkeys([*described["assumptions"], *scene.notes])],
    )
    if rejected and model.has_novelty:
        summary["notes"].append(
            f"{rejected:,} pixels are unlike every class, and were left unclassified. Label their "
            "cover, or use `assign_all`"
        )
    if no_data:
        summary["notes"] += blanking_note(scene, model.bands)
    if scene.shape[2] == 1:
        summary["notes"].append(f"The scene has one band. {STACK_ADVICE}")
    if test:
        source = name_of_labels(given, "given")
        scored = accuracy_of(test.numbers, mapped.at_labels, legend)
        summary["accuracy"] = {"kind": "test", "source": source, **scored}
        summary["notes"] += [f"{source}: {note}" for note in test.notes] + [
            f"Test class {title} has no training pixels, so it is all errors"
            for number, title in zip(test.legend.numbers, test.legend.short_titles, strict=True)
            if number not in legend.numbers
        ]
    return summary


def _bars(wanted: bool) -> Progress:
    def bar(items: Iterable[Any], count: int, task: str) -> Iterable[Any]:
        from tqdm import tqdm

        layout = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
        return tqdm(items, task, count, leave=False, delay=0.3, bar_format=layout)

    return bar if wanted else silently
