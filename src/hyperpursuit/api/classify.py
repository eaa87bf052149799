"""`classify` and `apply`: from a scene to a map."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hyperpursuit.api.info import name_of
from hyperpursuit.api.mapping import Job, map_scene, progress_bars
from hyperpursuit.api.result import Outputs, Result, Results, check_result_outputs, write_results
from hyperpursuit.api.training import Survey, read_survey, train_on
from hyperpursuit.core.bands import parse_bands
from hyperpursuit.core.class_matching import renumbered
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.axes import Clues
from hyperpursuit.io.formats import FilePath, scene_of
from hyperpursuit.io.labels import LabelOptions, grid_of, labels_of, name_of_labels
from hyperpursuit.io.model_file import as_model
from hyperpursuit.methods import Fitter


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
    adapt: bool = True,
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
) -> Result | Results:
    """Fit a method to labelled pixels, map the scene, and score the map.

    Parameters
    ----------
    scene : path, array, masked array, xarray object or Scene, or a list of them
        As for `open_scene`. Several scenes share one model, trained on the shapes that lie in
        any of them. Then `out`, `confidence`, `novelty` and `report` name folders.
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
    adapt : bool
        As for `apply`, of those among several scenes that hold no label.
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
        For a list of scenes, a list of results, with the `model` and a joint `accuracy`.

    Examples
    --------
    >>> result = hp.classify("scene.tif", "train.tif", out="map.tif", test="test.tif")
    >>> result.accuracy.overall
    1.0
    >>> hp.classify(cube, labels, method="da", echo=True).map[0, [0, -1]].tolist()
    [1, 2]
    """
    fit, shown = (
        Fitter(method, spatial, features, covariance, threshold, echo),
        progress_bars(progress),
    )
    if assign_all and threshold:
        raise InputError("`threshold` rejects pixels, and `assign_all` forbids that. Drop one.")
    dropped = parse_bands(drop_bands)
    several = _is_list_of_scenes(scene)
    sources, clues = scene if several else [scene], Clues(band_axis, grid_of(train, train_layer))
    scenes = [scene_of(source, variable, nodata, mask, clues) for source in sources]
    reading = LabelOptions(class_field, unlabelled, crs, encoding, train_layer, "`train_layer`")
    survey = read_survey(scenes, train, reading, dropped)
    tests, shared = _unseen_tests(test, survey, reading._replace(layer=test_layer))
    named = Outputs(out, confidence, novelty, report)
    outputs = named.in_folders(scenes) if several else [named]
    read: list[Scene | Labels] = [*scenes, survey.labels, *filter(None, tests)]
    inputs = [file for part in read for file in part.files]
    check_result_outputs(outputs, save_model, inputs, echo, method == "auto")
    trained = train_on(
        survey, fit, estimate and test is None, shown,
        calibrate=bool(confidence or report or save_model) and not echo, assign_all=assign_all,
    )  # fmt: skip
    model, results = trained.model, []
    for place, training in enumerate(trained.labels):
        job = Job(
            sources[place],
            scenes[place],
            tests[place],
            name_of_labels(test, "given"),
            outputs[place],
        )
        later = None if echo else trained.calibrate
        result = map_scene(model, job, training, inputs, adapt, block_rows, shown, later)
        results.append(result)
        result.summary.update(trained.facts, notes=result.summary["notes"] + trained.notes)
        for entry, count in zip(result.summary["classes"], trained.counts, strict=True):
            entry["training_pixels"] = count
        if not (training or job.test):  # The estimate says nothing of a scene with no label.
            result.summary["accuracy"] = None
        if job.test:
            result.summary["accuracy"]["also_training"] = shared[place]
    whole = Results(results, tests) if several else results[0]
    whole.summary["outputs"] = [*map(str, write_results(results, outputs, save_model))]
    return whole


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
    reading = LabelOptions(class_field, unlabelled, crs, encoding, test_layer)
    tests = None if test is None else _test_labels(test, opened, reading, fitted.legend, False)
    stored = [Path(name) for name in [name_of(model, "")] if name]
    inputs = [*stored, *opened.files, *(tests.files if tests else [])]
    outputs, echo = Outputs(out, confidence, novelty, report), isinstance(fitted.spatial, EchoStep)
    check_result_outputs([outputs], None, inputs, echo, fitted.has_novelty)
    job = Job(scene, opened, tests, name_of_labels(test, "given"), outputs)
    result = map_scene(fitted, job, None, inputs, adapt, block_rows, progress_bars(progress))
    if tests:
        result.summary["notes"].append(
            "A model holds no positions: keep its training pixels out of `test`"
        )
    result.summary["outputs"] = [*map(str, write_results([result], [outputs], None))]
    return result


def _is_list_of_scenes(scene: Any) -> bool:
    """Tell it from one scene that is given as nested lists."""
    if not (isinstance(scene, list | tuple) and scene):
        return False
    first = scene[0]
    return isinstance(first, str | PathLike | Scene) or hasattr(first, "dims") or np.ndim(first) > 2


def _test_labels(
    test: Any, scene: Scene, reading: LabelOptions, trained: Legend, by_name: bool
) -> Labels | None:
    labels = labels_of(test, scene, reading._replace(option="`test_layer`"), trained.numbers)
    labels = replace(labels, notes=()) if reading.partial else labels
    return renumbered(labels, trained, by_name) if labels else None


def _unseen_tests(
    test: Any, survey: Survey, reading: LabelOptions
) -> tuple[list[Labels | None], list[int]]:
    """Return each scene's test pixels, less the training pixels, and how many those were."""
    if test is None:
        return [None] * len(survey.scenes), []
    labels, reading = survey.labels, reading._replace(partial=len(survey.scenes) > 1)
    tests, shared = [], []
    for scene, window in zip(survey.scenes, survey.windows, strict=True):
        own = _test_labels(test, scene, reading, labels.legend, labels.numbered_by_name)
        trained = labels.within(window).positions if window else np.empty(0, int)
        seen = np.isin(own.positions if own else [], trained, assume_unique=True)
        tests.append((own and own.subset(~seen)) or None)
        shared.append(int(seen.sum()))
    if not any(tests):
        fault = "is also a training pixel" if any(shared) else "lies outside the scenes"
        raise InputError(f"Every test pixel {fault}. Give others, or drop `test`.")
    return tests, shared
