"""`classify` and `apply`: from a scene to a map."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.api.info import describe
from hyperpursuit.assessment.accuracy import accuracy_of
from hyperpursuit.assessment.estimate import NoEstimate, cross_validate, fit_method
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.folds import GUARD, N_FOLDS
from hyperpursuit.core.labels import Seeds, Training, gather_training
from hyperpursuit.core.legend import Legend, legend_of
from hyperpursuit.core.mapping import map_strips
from hyperpursuit.core.scene import Progress, silently
from hyperpursuit.core.settings import Settings
from hyperpursuit.errors import InputError
from hyperpursuit.io.atomic import check_outputs, write_together
from hyperpursuit.io.formats import open_scene
from hyperpursuit.io.labels import Labels, read_labels, renumbered
from hyperpursuit.io.map_files import Mapped, collect_map, map_outputs, remove_stale_companions
from hyperpursuit.io.model_file import SavedModel, load_model, model_bytes
from hyperpursuit.io.raster import Raster
from hyperpursuit.io.signature import require_match, signature_of

Summary = dict[str, Any]


class Job(NamedTuple):
    """What both commands take. The names are those of their options."""

    scene: Path
    out: Path
    test: Path | None = None
    confidence: Path | None = None
    variable: str | None = None
    class_field: str | None = None
    test_layer: str | None = None
    block_rows: int | None = None
    progress: Progress = silently


def classify(
    job: Job,
    train: Path,
    settings: Settings,
    *,
    train_layer: str | None = None,
    drop_bands: Sequence[int] = (),
    estimate: bool = True,
    save_model: Path | None = None,
    report: Path | None = None,
) -> Summary:
    """Fit a method, map the scene and score the map. `drop_bands` count from 0."""
    scene = open_scene(job.scene, job.variable)
    labels = read_labels(train, scene, job.class_field, train_layer)
    test = _test_labels(job, scene, labels.names, labels.invented)
    outputs = [*map_outputs(job.out, job.confidence), *filter(None, [save_model, report])]
    check_outputs(outputs, [*scene.files, *labels.files, *(test.files if test else [])])
    _refuse_echo_confidence(job, settings.echo)
    unwanted = scene.unwanted_bands(drop_bands)
    training, omitted = gather_training(scene, labels.positions, labels.values, unwanted)
    shared = 0
    if test:
        test, shared = _without(test, labels)
    legend = legend_of(training.classes.tolist(), labels.names, labels.colours)
    model, method = fit_method(scene, training, settings, job.progress)
    saved = SavedModel(model, legend, signature_of(scene, training.bands, training.spectra), method)
    summary, mapped = _map(job, scene, saved, training.seeds, test)
    summary["dropped_bands"] = {why: [b + 1 for b in bands] for why, bands in omitted.bands.items()}
    summary["training"] = {
        "path": str(train),
        "pixels": len(training.members),
        "nodata": omitted.no_data,
        "surplus": omitted.surplus,
    }
    for entry, count in zip(summary["classes"], training.counts.tolist(), strict=True):
        entry["training_pixels"] = count
    summary["notes"] += [f"{train}: {note}" for note in labels.notes]
    if test:
        summary["accuracy"]["also_training"] = shared
    elif estimate:
        summary |= _estimate(scene, training, settings, legend, job.progress)
    if save_model:
        mapped.files[save_model] = model_bytes(saved)
    if report:
        from hyperpursuit.render.map_report import classification_report  # Slow to import.

        page = classification_report(summary, mapped.preview, legend, training, scene.wavelengths)
        mapped.files[report] = page.encode(errors="replace")
    return _write(job, mapped, summary)


def apply(job: Job, model: Path) -> Summary:
    """Map a scene with a saved model, if it is of the kind that the model was fitted to."""
    saved, scene = load_model(model), open_scene(job.scene, job.variable)
    legend = saved.legend
    names = {
        number: name for number, name in zip(legend.numbers, legend.names, strict=True) if name
    }
    test = _test_labels(job, scene, names, invented=False)
    inputs = [model, *scene.files, *(test.files if test else [])]
    check_outputs(map_outputs(job.out, job.confidence), inputs)
    _refuse_echo_confidence(job, isinstance(saved.model.spatial, EchoStep))
    require_match(saved.signature, saved.model.bands, scene, job.scene)
    summary, mapped = _map(job, scene, saved, None, test)
    unused = np.setdiff1d(np.arange(scene.shape[2]), saved.model.bands) + 1
    summary["dropped_bands"] = {"unused in training": unused.tolist()} if len(unused) else {}
    if test:
        summary["notes"].append(
            "A model holds no positions: keep its training pixels out of --test"
        )
    return _write(job, mapped, summary)


def _refuse_echo_confidence(job: Job, echo: bool) -> None:
    if echo and job.confidence:
        raise InputError("ECHO classifies fields, and has no posteriors. Drop --confidence.")


def _test_labels(job: Job, scene: Raster, names: Any, invented: bool) -> Labels | None:
    if job.test is None:
        return None
    test = read_labels(
        job.test, scene, job.class_field, job.test_layer, "--test-layer", for_training=False
    )
    return renumbered(test, names, invented, job.test)


def _without(test: Labels, training: Labels) -> tuple[Labels, int]:
    fresh = ~np.isin(test.positions, training.positions, assume_unique=True)
    if not fresh.any():
        raise InputError("Every test pixel is also a training pixel. Give others, or drop --test.")
    kept = test._replace(positions=test.positions[fresh], values=test.values[fresh])
    return kept, int(np.sum(~fresh))


def _map(
    job: Job, scene: Raster, saved: SavedModel, seeds: Seeds | None, test: Labels | None
) -> tuple[Summary, Mapped]:
    legend = saved.legend
    positions = test.positions if test else np.empty(0, int)
    # Beside the output, because the system's temporary folder may lie in memory.
    with tempfile.TemporaryFile(dir=job.out.parent) as spool:
        strips = map_strips(
            saved.model, scene, seeds, confidence=job.confidence is not None,
            block_rows=job.block_rows, spool=spool, progress=job.progress,
        )  # fmt: skip
        mapped = collect_map(strips, scene, legend, job.out, job.confidence, positions)
    no_data, rejected, *counts = mapped.counts.tolist()
    summary: Summary = {
        "scene": describe(scene, job.scene),
        "bands_used": len(saved.model.bands),
        "method": saved.method,
        "classes": [
            {"number": number, "name": title, "map_pixels": count}
            for number, title, count in zip(legend.numbers, legend.titles, counts, strict=True)
        ],
        "map": {"classified": sum(counts), "rejected": rejected, "nodata": no_data},
        "accuracy": None,
        "notes": [f"{job.test}: {note}" for note in (test.notes if test else [])],
    }
    if test:
        scored = accuracy_of(test.values, mapped.at_positions, legend)
        summary["accuracy"] = {"kind": "test", "source": str(job.test), **scored}
        for number in np.setdiff1d(test.values, legend.numbers).tolist():
            name = test.names.get(number, number)
            summary["notes"].append(
                f"Test class {name} has no training pixels, so it is all errors"
            )
    return summary, mapped


def _estimate(
    scene: Raster, training: Training, settings: Settings, legend: Legend, progress: Progress
) -> Summary:
    try:
        held, decisions = cross_validate(scene, training, settings, progress)
    except NoEstimate as reason:
        return {"no_estimate": str(reason)}
    source = f"up to {N_FOLDS} folds of the training pixels, with a guard of {GUARD} pixels"
    scored = accuracy_of(training.classes[training.members[held]], decisions, legend)
    return {"accuracy": {"kind": "cross-validation", "source": source, **scored}}


def _write(job: Job, mapped: Mapped, summary: Summary) -> Summary:
    write_together(mapped.files)
    remove_stale_companions(job.out, job.confidence)
    return summary | {"outputs": sorted(map(str, mapped.files))}
