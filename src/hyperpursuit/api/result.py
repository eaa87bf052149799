"""What `classify` and `apply` return."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hyperpursuit.api.summary import Summary
from hyperpursuit.assessment.accuracy import accuracy_of
from hyperpursuit.core.calibration import Calibration
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.mapping import map_strips
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.arrays import data_array
from hyperpursuit.io.atomic import check_outputs, distinct_names, write_together
from hyperpursuit.io.formats import FilePath
from hyperpursuit.io.georeference import map_grid
from hyperpursuit.io.geotiff import Encoded, decoded
from hyperpursuit.io.map_files import (
    Mapped,
    collect_map,
    map_outputs,
)
from hyperpursuit.io.model_file import model_bytes
from hyperpursuit.render.wording import map_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Outputs(NamedTuple):
    """The files that are asked for, of one scene."""

    out: FilePath | None = None
    confidence: FilePath | None = None
    novelty: FilePath | None = None
    report: FilePath | None = None

    def in_folders(self, scenes: Sequence[Scene]) -> list["Outputs"]:
        """Take these as folders, make them, and name each scene's files in them."""
        for folder in map(Path, filter(None, self)):
            if folder.is_file() or folder.suffix.lower() in (".tif", ".tiff", ".html"):
                raise InputError(f"Each scene gets its own file, so give a folder, not {folder}.")
            folder.mkdir(parents=True, exist_ok=True)
        endings = ".tif", "_confidence.tif", "_novelty.tif", ".html"
        paths = [
            scene.files[0] if scene.files else f"scene{n}" for n, scene in enumerate(scenes, 1)
        ]
        return [
            Outputs(*(at and Path(at, name + end) for at, end in zip(self, endings, strict=True)))
            for name in distinct_names(paths)
        ]


@dataclass(eq=False, repr=False)
class Result:
    """A class map, the model that made it, and its accuracy. `print` it for a summary.

    The map is held compressed, and becomes an array only when `map` is asked for.

    Attributes
    ----------
    map : ndarray of shape (rows, columns)
        Your class numbers, and 0 where there is no data or a pixel is rejected; 255 if 0 is a
        class. A swath's map lies on a north-up grid, as it does in the file.
    confidence : ndarray of shape (rows, columns), or None
        The probability that each pixel is right, and NaN where there is no data. ECHO has none.
    novelty : ndarray of shape (rows, columns), or None
        How unlike every class each pixel is: from 0 to 1, and above 1 where it is grossly so.
        Only `auto` has it.
    accuracy : dict or None
        On the test labels, or else estimated: `overall`, `average`, `kappa` and more. An estimate
        has an interval, from `low` to `high`.
    model : Model
    scene : Scene
    summary : dict
        All that `--json` prints.

    Examples
    --------
    >>> result = hp.classify("scene.tif", "train.tif", test="test.tif")
    >>> result.map.shape, result.accuracy.overall
    ((20, 30), 1.0)
    """

    model: Model
    scene: Scene
    summary: Summary
    _mapped: Mapped
    _training: Labels | None
    _inputs: Sequence[Path]
    # Set if the model's confidence has yet to be calibrated, which takes time and is seldom wanted.
    _calibrate: Callable[[], Calibration] | None = None

    @cached_property
    def map(self) -> np.ndarray:
        return decoded(self._mapped.classes)

    @cached_property
    def confidence(self) -> np.ndarray | None:
        tiff = self._with_confidence.confidence
        return decoded(tiff) if tiff else None

    @cached_property
    def novelty(self) -> np.ndarray | None:
        return decoded(self._novelty) if self.model.has_novelty else None

    @property
    def accuracy(self) -> Summary | None:
        return self.summary["accuracy"] and Summary(self.summary["accuracy"])

    def save(
        self,
        out: FilePath | None = None,
        *,
        confidence: FilePath | None = None,
        novelty: FilePath | None = None,
        save_model: FilePath | None = None,
        report: FilePath | None = None,
    ) -> list[Path]:
        """Write the files that are named: all of them, or none.

        Parameters
        ----------
        out, confidence, novelty, save_model, report : path, optional
            As for `classify`.

        Returns
        -------
        list of Path

        Examples
        --------
        >>> [file.name for file in hp.classify(cube, labels).save("map.tif")]
        ['map.tif', 'map.tif.aux.xml']
        """
        outputs = [Outputs(out, confidence, novelty, report)]
        kind = isinstance(self.model.spatial, EchoStep), self.model.has_novelty
        check_result_outputs(outputs, save_model, self._inputs, *kind)
        return write_results([self], outputs, save_model)

    def plot(self) -> "Figure":
        """Draw the map and its legend.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> hp.classify(cube, labels).plot().savefig("map.png")
        """
        from hyperpursuit.render import map_figures, style  # Slow to import.

        return style.shown(map_figures.class_map, self._mapped.preview, self.model.legend)

    def to_xarray(self, layer: str = "map") -> Any:
        """Return the map on the scene's grid. This needs xarray.

        Parameters
        ----------
        layer : {"map", "confidence", "novelty"}

        Returns
        -------
        xarray.DataArray
            With the coordinates `y` and `x`, and the CRS where rioxarray looks for it.

        Examples
        --------
        >>> hp.classify("scene.tif", "train.tif").to_xarray().x.values[:2].tolist()
        [365015.0, 365045.0]
        """
        if layer == "map":
            legend = self.model.legend
            array = data_array(self.map, self.scene, "class", legend.blank)
            return array.assign_attrs(class_numbers=legend.numbers, class_names=legend.titles)
        if layer not in ("confidence", "novelty") or getattr(self, layer) is None:
            raise InputError(f'This result has no layer {layer!r}. Ask for "map".')
        return data_array(getattr(self, layer), self.scene, layer, np.nan)

    def to_scene(self) -> Scene:
        """Return the map as `open_scene` would open its file.

        Returns
        -------
        Scene

        Examples
        --------
        >>> hp.classify("scene.tif", "train.tif").to_scene().shape
        (20, 30, 1)
        """
        legend, (crs, transform) = self.model.legend, map_grid(self.scene)
        hidden = decoded(self._mapped.classes, mask=True)
        return Scene(
            self.map[..., None], "map", self._inputs, nodata=legend.blank, crs=crs,
            transform=transform, hidden=lambda window: hidden[window.slices()],
            class_names=dict(zip(legend.numbers, legend.titles, strict=True)),
            class_colours=dict(zip(legend.numbers, legend.colours, strict=True)),
        )  # fmt: skip

    def __str__(self) -> str:
        return str(self.summary)

    def __repr__(self) -> str:
        return f"<Result of {self.model!r} on {self.scene!r}>"

    def _repr_html_(self) -> str:
        # In a frame, so that the page's style and the notebook's leave each other alone.
        page = html.escape(self._page(self._mapped).decode())
        return (
            f'<div><iframe srcdoc="{page}" style="width:100%;height:44em;border:0"></iframe></div>'
        )

    def _calibrated(self) -> Model:
        if self._calibrate:
            self.model = replace(self.model, calibration=self._calibrate())
            self._calibrate = None
        return self.model

    @cached_property
    def _with_confidence(self) -> Mapped:
        """Mapping again is cheaper, on the whole, than keeping what is seldom wanted."""
        if self._mapped.confidence or isinstance(self.model.spatial, EchoStep):
            return self._mapped
        strips = map_strips(self._calibrated(), self.scene, self._training, confidence=True)
        return collect_map(strips, self.scene, self.model.legend)

    @cached_property
    def _novelty(self) -> Encoded:
        strips = map_strips(self.model, self.scene, self._training, novelty=True)
        found = self._mapped.novelty or collect_map(strips, self.scene, self.model.legend).novelty
        assert found is not None
        return found

    def _files(self, outputs: Outputs) -> dict[Path, bytes]:
        out, confidence, novelty, report = outputs
        files = self._mapped.classes.files(Path(out)) if out else {}
        if confidence and (tiff := self._with_confidence.confidence):
            files |= tiff.files(Path(confidence))
        if novelty:
            files |= self._novelty.files(Path(novelty))
        if report:
            files[Path(report)] = self._page(self._with_confidence)
        return files

    def _page(self, mapped: Mapped) -> bytes:
        from hyperpursuit.render.map_report import View, client_page  # Slow to import.
        from hyperpursuit.render.page_wording import map_story

        calibration = self.model.calibration
        view = View(
            self.scene, self.scene, self.model.legend, mapped.preview, mapped.confidence_preview,
            self._training, calibrated=bool(calibration and calibration.measured),
        )  # fmt: skip
        return client_page(map_story(self.summary), view)


class Results(list[Result]):
    """The results of several scenes, with their one `model`, and a joint `summary`."""

    def __init__(self, results: Sequence[Result], tests: Sequence[Labels | None]) -> None:
        super().__init__(results)
        self.model, each = results[0].model, [result.summary for result in results]
        trained = next(s for s in each if "corrected" not in s)
        shared = ("bands_used", "dropped_bands", "method", "training", "accuracy", "no_estimate")
        self.summary = summary = Summary(
            {key: trained[key] for key in shared if key in trained},
            words=map_text,
            scenes=each,
            classes=[
                _total(entries) for entries in zip(*(s["classes"] for s in each), strict=True)
            ],
            map={key: sum(s["map"][key] for s in each) for key in each[0]["map"]},
            notes=[f"{s['scene']['path']}: {note}" for s in each for note in s["notes"]],
        )
        if summary["accuracy"] and not any(tests) and any("corrected" in s for s in each):
            summary["notes"].append("The estimate covers only the scenes that hold labels")
        if scored := [(r, test) for r, test in zip(results, tests, strict=True) if test]:
            truth = np.concatenate([test.numbers for _, test in scored])
            decisions = np.concatenate([result._mapped.at_labels for result, _ in scored])
            own = [result.summary["accuracy"] for result, _ in scored]
            summary["accuracy"] = own[0] | accuracy_of(truth, decisions, self.model.legend)
            summary["accuracy"]["also_training"] = sum(part["also_training"] for part in own)

    accuracy = Result.accuracy

    def __str__(self) -> str:
        return str(self.summary)


def _total(entries: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Add up one class's mapped pixels and hectares."""
    hectares = [entry["map_hectares"] for entry in entries]
    pixels = sum(entry["map_pixels"] for entry in entries)
    return entries[0] | {
        "map_pixels": pixels,
        "map_hectares": None if None in hectares else sum(hectares),
    }


def check_result_outputs(
    outputs: Sequence[Outputs],
    save_model: FilePath | None,
    inputs: Sequence[Path],
    echo: bool,
    has_novelty: bool,
) -> None:
    """Refuse outputs that cannot be written. Commands call this before any work."""
    if echo and outputs[0].confidence:
        raise InputError("ECHO classifies fields, and has no posteriors. Drop `confidence`.")
    if outputs[0].novelty and not has_novelty:
        raise InputError('`novelty` needs a model that this release fitted with `method="auto"`.')
    rasters = [
        path for own in outputs for path in map_outputs(own.out, own.confidence, own.novelty)
    ]
    others = filter(None, [save_model, *(own.report for own in outputs)])
    check_outputs([*rasters, *map(Path, others)], inputs)


def write_results(
    results: Sequence[Result], outputs: Sequence[Outputs], save_model: FilePath | None
) -> list[Path]:
    """Write every file, or none."""
    files = {Path(save_model): model_bytes(results[0]._calibrated())} if save_model else {}
    for result, own in zip(results, outputs, strict=True):
        files |= result._files(own)
    write_together(files)
    return sorted(files)
