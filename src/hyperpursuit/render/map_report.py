"""The one page that `info`, `suggest`, `classify`, `apply` and `assess` write for a client."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from hyperpursuit.assessment.separability import hard_pairs
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.scene import Scene
from hyperpursuit.kernels.constants import NO_DATA, REJECTED
from hyperpursuit.render import map_pictures as pictures
from hyperpursuit.render import style
from hyperpursuit.render.map_figures import band_curves
from hyperpursuit.render.map_pictures import css, data_url
from hyperpursuit.render.page import from_template
from hyperpursuit.render.page_wording import Story

_PAIR_COLOURS = [style.BLUE, style.RED, style.BLACK]
_NUMBERED_POINTS = 40


@dataclass(frozen=True)
class View:
    """What a page can show, on the grid of a scene or a map. What is None is left out.

    `decisions` and `confidence` are thinned by `preview_step`. The class spectra are those of the
    `labels`, or else of the mapped pixels. `points` are places to visit. The confidence is
    `calibrated` if it was checked on labels that were held out.
    """

    grid: Scene
    scene: Scene | None = None
    legend: Legend | None = None
    decisions: np.ndarray | None = None
    confidence: np.ndarray | None = None
    labels: Labels | None = None
    points: Sequence[dict[str, Any]] = ()
    calibrated: bool = False


def client_page(story: Story, view: View) -> bytes:
    """Return one HTML file, which needs no network and runs no script."""
    marks = pictures.label_marks(view.labels) if view.labels else []
    for point in view.points[::-1]:  # The best is drawn last, on top.
        text = str(point["point"]) if point["point"] <= _NUMBERED_POINTS else " "
        marks.append(pictures.mark(view.grid.shape, point["row"], point["column"], "#fff", text))
    parts: dict[str, Any] = dict.fromkeys(["image", "map", "confidence", "spectra", "pairs"])
    if view.scene:
        spectra, bands = pictures.spread_spectra(view.scene)
        colours, shown = pictures.false_colour(view.scene, bands)
        parts["image"] = {"url": data_url(colours, True), "bands": _named(shown, view.scene)}
        parts |= _spectra(view.scene, _with_spectra(view, bands), spectra, bands, story)
    key = []
    if legend := view.legend:
        key = [*zip(legend.numbers, legend.titles, map(css, legend.colours), strict=True)]
    if legend and view.decisions is not None:
        parts["map"] = data_url(pictures.painted(view.decisions, legend))
        if np.any(view.decisions == REJECTED):
            key.append((-1, "Unclassified", css(pictures.UNCLASSIFIED_COLOUR)))
        if np.any(view.decisions == NO_DATA):
            key.append((-2, "No data", css(pictures.NO_DATA_COLOUR)))
    if view.confidence is not None and len(known := view.confidence[~np.isnan(view.confidence)]):
        parts["confidence"] = {
            "url": data_url(pictures.shaded(view.confidence)),
            "scale": ", ".join(map(css, pictures.CONFIDENCE_COLOURS)),
            "calibrated": view.calibrated,
            "sure": f"{np.mean(known >= 0.8):.0%}",
            "unsure": f"{np.mean(known < 0.5):.0%}",
        }
    page = from_template(
        "map_report.html", title=story.title, story=story, frame=pictures.frame_of(view.grid),
        marks=marks, labelled=bool(view.labels), points=view.points, key=key,
        colours={number: colour for number, _, colour in key},
        options=partial(re.split, r"`(\w+(?:=[^`]+)?)`"), **parts,
    )  # fmt: skip
    return page.encode(errors="replace")


def _with_spectra(view: View, bands: np.ndarray) -> Labels | None:
    labels = view.labels
    if labels and len(labels.bands):
        return labels
    if not labels and view.legend and view.decisions is not None:
        labels = pictures.mapped_labels(view.decisions, view.grid.shape, view.legend)
    if not (labels and view.scene and len(bands)):
        return None
    labels = labels.subset(evenly(labels.class_index, pictures.SPECTRA_A_CLASS))
    spectra = view.scene.spectra(labels.rows, labels.columns)[:, bands]
    return replace(labels, spectra=spectra, bands=bands).subset(~np.isnan(spectra).any(axis=1))


def _spectra(
    scene: Scene, labels: Labels | None, sample: np.ndarray, bands: np.ndarray, story: Story
) -> dict[str, Any]:
    """Chart the classes' spectra and hard pairs; or, with no labels, the whole scene's range."""

    def chart(curves: Any, bands: np.ndarray, quantity: str) -> str:
        plot = partial(band_curves, list(curves), bands, scene.wavelengths, quantity)
        return data_url(style.render(plot, formats=["png"])["png"])

    if not labels:
        if not len(bands):
            return {}
        levels = np.nanpercentile(sample, [5, 95, 50], axis=0)
        curves = zip(levels, [style.GREY, style.GREY, style.BLUE], strict=True)
        return {"spectra": {"url": chart(curves, bands, "Stored value"), "of_classes": False}}
    legend = labels.legend
    means = [
        (labels.spectra[labels.class_index == index].mean(axis=0), css(legend.colours[index]))
        for index in np.flatnonzero(labels.counts)
    ]
    parts = {"spectra": {"url": chart(means, labels.bands, "Stored value"), "of_classes": True}}
    if pairs := hard_pairs(labels, story.matrix and story.matrix.among(legend.numbers)):
        drawn = zip((pair.gaps for pair in pairs), _PAIR_COLOURS, strict=False)
        rows = [
            {
                "colour": colour,
                "names": f"{legend.titles[pair.first]} and {legend.titles[pair.second]}",
                "confused": None if pair.confused is None else f"{pair.confused:.0%}",
                "bands": _named(labels.bands[pair.best_bands], scene),
                "gap": f"{pair.gaps.max():.1f}",
            }
            for pair, colour in zip(pairs, [*_PAIR_COLOURS, *[None] * len(pairs)], strict=False)
        ]
        url = chart(drawn, labels.bands, "Gap, in standard deviations")
        parts["pairs"] = {"url": url, "rows": rows}
    return parts


def _named(bands: np.ndarray, scene: Scene) -> str:
    if not len(bands):
        return "none"
    if scene.wavelengths is None:
        return f"band{'s' * (len(bands) > 1)} {', '.join(str(band + 1) for band in bands)}"
    return f"{', '.join(f'{centre:.0f}' for centre in scene.wavelengths[bands])}\xa0nm"
