"""A campaign: fit once, map each scene as a job of its own, and gather the maps."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any

from hyperpursuit.api.mapping import Job, map_scene
from hyperpursuit.api.result import Outputs, write_results
from hyperpursuit.api.training import read_survey, train_on
from hyperpursuit.core.bands import parse_bands
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.atomic import write_together
from hyperpursuit.io.formats import open_scene
from hyperpursuit.io.labels import LabelOptions, labels_of
from hyperpursuit.io.model_file import load_model, model_bytes
from hyperpursuit.io.mosaic import mosaic
from hyperpursuit.io.point_files import spreadsheet
from hyperpursuit.methods import Fitter

Options = Mapping[str, Any]


def labelled_scenes(scenes: Mapping[str, str], train: Any, options: Options) -> dict[str, str]:
    """Return the scenes that hold a label. Only a change in one of these calls for a new fit."""
    reading, found = _reading(options)._replace(partial=len(scenes) > 1), {}
    for name, path in scenes.items():
        try:
            scene = _open(path, options)
        except InputError:  # Its own job will say what is wrong with it.
            continue
        if labels_of(train, scene, reading):
            found[name] = path
    if not found:
        raise InputError("No label of maps.train lies in a scene that can be read. Check both.")
    return found


def fit(scenes: Mapping[str, str], train: Any, options: Options) -> dict[str, Any]:
    """Return the model's file, and each scene's training pixels."""
    opened = [_open(path, options) for path in scenes.values()]
    survey = read_survey(
        opened, train, _reading(options), parse_bands(options.get("drop_bands", ()))
    )
    fitter = Fitter(**{key: options[key] for key in signature(Fitter).parameters if key in options})
    trained = train_on(survey, fitter)
    # Mapping needs the labels' places alone, and every job reads this file.
    places = [own and own.within(s.whole) for own, s in zip(trained.labels, opened, strict=True)]
    return {"model": model_bytes(trained.model), "labels": dict(zip(scenes, places, strict=True))}


def map_one(
    model: Path, scene: str, folder: str, options: Options, labels: Mapping[str, Labels] = {}
) -> None:
    """Fill `folder` with a scene's map and summary, or with the reason why it has none."""
    fitted, place = load_model(model), Path(folder)
    if options.get("assign_all"):
        fitted = replace(fitted, assign_all=True, threshold=None)
    place.mkdir(parents=True, exist_ok=True)
    outputs = Outputs(place / "map.tif", options.get("confidence") and place / "confidence.tif")
    try:
        job = Job(scene, _open(scene, options), outputs=outputs)
        result = map_scene(fitted, job, labels.get(place.name), [], options.get("adapt", True))
        write_results([result], [outputs], None)
        summary = dict(result.summary)
    except InputError as error:  # Any other fault fails the job, so that the next run tries again.
        summary = {"scene": {"path": scene}, "error": str(error)}
    write_together({place / "summary.json": json.dumps(summary, indent=2).encode()})


def gather(model: Path, folders: Sequence[Path], root: str) -> dict[str, Any]:
    """Return the table of areas and the mosaic of the scenes that were mapped, and the faults."""
    summaries = {path: json.loads((path / "summary.json").read_bytes()) for path in folders}
    faults = [f"{s['scene']['path']}: {s['error']}" for s in summaries.values() if "error" in s]
    mapped = {folder: summary for folder, summary in summaries.items() if "error" not in summary}
    if not mapped:
        raise InputError("\n  ".join(["No scene could be mapped:", *faults]))
    rows = [
        {"scene": folder.name, "class": entry["number"], "name": entry["name"]}
        | {"pixels": entry["map_pixels"], "hectares": entry["map_hectares"]}
        for folder, summary in mapped.items()
        for entry in summary["classes"]
    ]
    placed = [folder for folder, summary in mapped.items() if _has_grid(summary["scene"])]
    vrt, warped = mosaic(
        [f / "map.tif" for f in placed or mapped], load_model(model).legend, Path(root)
    )
    if placed:
        faults += [
            f"{mapped[folder]['scene']['path']}: It has no map grid, so the mosaic lacks it."
            for folder in mapped
            if folder not in placed
        ]
    write_together(warped)
    return {"areas": spreadsheet(rows), "mosaic": vrt, "faults": "".join(f"{f}\n" for f in faults)}


def conclude(faults: str) -> str:
    if faults:
        raise InputError(f"These scenes failed. The others are in results/maps/.\n{faults}")
    return "Every scene is mapped. See results/maps/mosaic.vrt and areas.csv."


def _has_grid(scene: Mapping[str, Any]) -> bool:
    return bool(scene["crs"] and scene["transform"])


def _open(path: str, options: Options) -> Scene:
    keys = "variable", "nodata", "mask", "band_axis"
    return open_scene(path, **{key: options[key] for key in keys if key in options})


def _reading(options: Options) -> LabelOptions:
    given = {key: options[key] for key in LabelOptions._fields if key in options}
    return LabelOptions(**given, layer=options.get("train_layer"), option="`train_layer`")
