"""`info`: what a file says about its scene."""

import math
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from hyperpursuit.api.summary import Summary
from hyperpursuit.core.scene import Scene
from hyperpursuit.io.atomic import check_outputs, write_together
from hyperpursuit.io.formats import FilePath, open_scene
from hyperpursuit.io.georeference import map_grid
from hyperpursuit.render.wording import scene_text


def info(
    scene: Any,
    *,
    report: FilePath | None = None,
    variable: str | None = None,
    nodata: float | str | None = None,
    mask: Any = None,
    band_axis: int | str | None = None,
) -> Summary:
    """Describe a scene. Of its pixels, only a few on the border are read, except for a page.

    Parameters
    ----------
    scene, variable, nodata, mask, band_axis
        As for `open_scene`.
    report : path, optional
        An HTML page to write, with the scene in false colour and the range of its spectra.

    Returns
    -------
    dict
        Its size, type, bands, nodata and georeference, and the `assumptions` made in reading it.
        Bands count from 1.

    Examples
    --------
    >>> facts = hp.info("scene.tif")
    >>> facts["bands"], facts["crs"]
    (4, 'EPSG:32633')
    """
    opened = open_scene(scene, variable, nodata=nodata, mask=mask, band_axis=band_axis)
    summary = describe(opened, scene)
    if report:
        from hyperpursuit.render.map_report import View, client_page  # Slow to import.
        from hyperpursuit.render.page_wording import scene_story

        check_outputs([Path(report)], opened.files)
        write_together({Path(report): client_page(scene_story(summary), View(opened, opened))})
        summary["outputs"] = [str(report)]
    return summary


def describe(scene: Scene, source: Any) -> Summary:
    crs, transform = map_grid(scene)
    scales, offsets = (v.tolist() if scene.is_scaled else None for v in scene.scaling)
    fills = [
        f"Pixels that hold {fill:g} in every band, as some on the border do, are taken for "
        'nodata (`nodata="none"` keeps them)'
        for fill in scene.border_fills
    ]
    return Summary(
        words=scene_text,
        path=name_of(source, scene.name),
        format=scene.format,
        **dict(zip(("rows", "columns", "bands"), map(int, scene.shape), strict=True)),
        type=scene.dtype.name,
        nodata=_for_json(scene.nodata),
        wavelengths_nm=None if scene.wavelengths is None else scene.wavelengths.tolist(),
        bad_bands=[band + 1 for band in scene.bad_bands],
        crs=crs.to_string() if crs else None,
        transform=list(transform[:6]) if transform else None,
        control_points=len(scene.control.get("gcps", ())),
        swath=bool(scene.swath),
        header=scene.header and str(scene.header),
        band_names=scene.band_names,
        scales=scales,
        offsets=offsets,
        assumptions=[*scene.notes, *fills],
    )


def _for_json(nodata: Any) -> Any:
    if isinstance(nodata, tuple):
        return [*map(_for_json, nodata)]
    return nodata if nodata is None or math.isfinite(nodata) else str(nodata)


def name_of(source: Any, otherwise: str) -> str:
    """Return a path as the user gave it."""
    return fspath(source) if isinstance(source, str | PathLike) else otherwise
