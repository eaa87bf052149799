"""`info`: what a file says about its scene."""

import math
from os import PathLike, fspath
from typing import Any

from hyperpursuit.api.summary import Summary
from hyperpursuit.core.scene import Scene
from hyperpursuit.io.formats import open_scene
from hyperpursuit.render.wording import scene_text


def info(scene: Any, *, variable: str | None = None) -> Summary:
    """Describe a scene, without reading its pixels.

    Parameters
    ----------
    scene, variable
        As for `open_scene`.

    Returns
    -------
    dict
        Its size, type, bands, nodata and georeference. Bands count from 1.

    Examples
    --------
    >>> facts = hp.info("scene.tif")
    >>> facts["bands"], facts["crs"]
    (4, 'EPSG:32633')
    """
    return describe(open_scene(scene, variable), scene)


def describe(scene: Scene, source: Any) -> Summary:
    nodata, crs = scene.nodata, scene.crs
    return Summary(
        words=scene_text,
        path=name_of(source, scene.name),
        format=scene.format,
        **dict(zip(("rows", "columns", "bands"), map(int, scene.shape), strict=True)),
        type=scene.dtype.name,
        nodata=nodata if nodata is None or math.isfinite(nodata) else str(nodata),
        wavelengths_nm=None if scene.wavelengths is None else scene.wavelengths.tolist(),
        bad_bands=[band + 1 for band in scene.bad_bands],
        crs=crs.to_string() if crs else None,
        transform=list(scene.transform[:6]) if scene.transform else None,
        control_points=len(scene.control.get("gcps", ())),
    )


def name_of(source: Any, otherwise: str) -> str:
    """Return a path as the user gave it."""
    return fspath(source) if isinstance(source, str | PathLike) else otherwise
