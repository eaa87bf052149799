"""From a model and a scene to a result."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.api.info import describe
from hyperpursuit.api.result import Outputs, Result
from hyperpursuit.api.summary import Summary
from hyperpursuit.assessment.accuracy import accuracy_of
from hyperpursuit.core.admission import admit
from hyperpursuit.core.band_matching import match_bands
from hyperpursuit.core.calibration import Calibration
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.mapping import map_strips
from hyperpursuit.core.metadata import blanking_note
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Progress, Scene, silently
from hyperpursuit.errors import STACK_ADVICE, InputError
from hyperpursuit.io.map_files import Mapped, collect_map
from hyperpursuit.render.wording import map_text


class Job(NamedTuple):
    """One scene to map: as it was given and as opened, its test labels, and its outputs."""

    source: Any
    scene: Scene
    test: Labels | None = None
    test_name: str = ""
    outputs: Outputs = Outputs()


def map_scene(
    model: Model,
    job: Job,
    training: Labels | None,
    inputs: Sequence[Path],
    adapt: bool = True,
    block_rows: int | None = None,
    progress: Progress = silently,
    calibrate: Callable[[], Calibration] | None = None,
) -> Result:
    """Map a scene, without writing anything. One without `training` pixels must be admitted."""
    if block_rows is not None and not (isinstance(block_rows, int) and block_rows > 0):
        raise InputError(f"`block_rows` is {block_rows!r}. Give a whole number above 0.")
    assert model.metadata is not None
    if training is None:
        scene, corrected = admit(model, job.scene, adapt)
    else:
        scene = match_bands(job.scene, model.metadata, model.bands)
    out, confidence, novelty, report = job.outputs
    wanted = bool(confidence or report) and not isinstance(model.spatial, EchoStep)
    # Beside the output, because the system's temporary folder may lie in memory.
    with tempfile.TemporaryFile(dir=Path(out).parent if out else None) as spool:
        strips = map_strips(
            model, scene, training, confidence=wanted, novelty=bool(novelty),
            block_rows=block_rows, spool=spool, progress=progress,
        )  # fmt: skip
        mapped = collect_map(strips, scene, model.legend, job.test)
    summary = _summary(
        describe(job.scene, job.source), scene, model, mapped, job.test, job.test_name
    )
    if training is None:
        summary["corrected"] = corrected
    return Result(model, scene, summary, mapped, training, inputs, calibrate)


def _summary(
    described: Summary, scene: Scene, model: Model, mapped: Mapped, test: Labels | None, source: str
) -> Summary:
    legend, (no_data, rejected, *counts) = model.legend, mapped.counts.tolist()
    hectares = [None] * len(counts) if mapped.hectares is None else mapped.hectares.tolist()
    unused = np.setdiff1d(np.arange(scene.shape[2]), model.bands) + 1
    summary = Summary(
        words=map_text,
        scene=described,
        bands_used=len(model.bands),
        method=model.method,
        dropped_bands={"unused in training": unused.tolist()} if len(unused) else {},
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
    if mapped.confidence and not (model.calibration and model.calibration.measured):
        why = "no label could be held out" if model.calibration else "it was made without that"
        summary["notes"].append(
            f"The confidence only ranks the pixels. The model is not calibrated, as {why}"
        )
    if no_data:
        summary["notes"] += blanking_note(scene, model.bands)
    if scene.shape[2] == 1:
        summary["notes"].append(f"The scene has one band. {STACK_ADVICE}")
    if test:
        scored = accuracy_of(test.numbers, mapped.at_labels, legend)
        summary["accuracy"] = {"kind": "test", "source": source, **scored}
        summary["notes"] += [f"{source}: {note}" for note in test.notes] + [
            f"Test class {title} has no training pixels, so it is all errors"
            for number, title in zip(test.legend.numbers, test.legend.short_titles, strict=True)
            if number not in legend.numbers
        ]
    return summary


def progress_bars(wanted: bool) -> Progress:
    def bar(items: Iterable[Any], count: int, task: str) -> Iterable[Any]:
        from tqdm import tqdm

        layout = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
        return tqdm(items, task, count, leave=False, delay=0.3, bar_format=layout)

    return bar if wanted else silently
