"""Between a scene's pixels and places on the ground."""

from dataclasses import replace
from typing import Any

import numpy as np
from rasterio import warp
from rasterio.crs import CRS
from rasterio.errors import CRSError

from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError

GPS = "OGC:CRS84"
# Grids count as one if their corners lie within this many pixels.
_SLACK = 0.1


def real_crs(crs: Any) -> CRS | None:
    """Return a CRS, or None for the stand-ins that formats use where they have none."""
    if not crs:
        return None
    try:
        parsed = CRS.from_user_input(f"EPSG:{crs}" if str(crs).isdecimal() else crs)
    except (CRSError, ValueError) as error:
        raise InputError(
            f"{str(crs)[:40]!r} is not a known CRS. Give `crs` a code such as EPSG:32633."
        ) from error
    text = parsed.to_wkt().lower()
    local = text.startswith(("local_cs", "engcrs")) or "undefined geographic" in text
    return None if local else parsed


def map_grid(scene: Scene) -> tuple[Any, Any]:
    """Return the CRS and the transform of the scene's maps, each None if there is none."""
    placed = scene.swath or scene
    return placed.crs, placed.transform


def to_grid(scene: Scene, points: np.ndarray, crs: Any) -> np.ndarray:
    """Turn rows of (x, y) into (column, row) on the grid of the scene's maps.

    Where either side has no CRS, it is taken to be the other's.
    """
    own, transform = map_grid(scene)
    x, y = _reprojected(points, crs, own)
    if own and own.is_geographic:  # Longitudes may run from 0 or from -180.
        middle = transform.c + transform.a * scene.shape[1] / 2
        x = x - 360 * np.round((np.nan_to_num(x) - middle) / 360)
    return np.nan_to_num(np.column_stack(~transform @ (x, y)), nan=-1, posinf=-1, neginf=-1)


def centres(scene: Scene, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, Any]:
    """Return the centres of pixels of a georeferenced scene as rows of (x, y), and their CRS."""
    if swath := scene.swath:
        return np.column_stack([swath.longitude[rows, columns], swath.latitude[rows, columns]]), GPS
    return np.column_stack(scene.transform @ (columns + 0.5, rows + 0.5)), scene.crs


def lonlat(
    scene: Scene, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the longitudes and latitudes of pixels, or None if the scene is not on the Earth."""
    if not on_earth(scene):
        return None
    points, crs = centres(scene, rows, columns)
    return _reprojected(points, crs, GPS)


def on_earth(scene: Scene) -> bool:
    return bool(scene.swath or (scene.transform and real_crs(scene.crs)))


def require_size(kind: str, name: str, shape: tuple[int, ...], scene: Scene) -> None:
    if shape != (*scene.shape[:2], 1):
        raise InputError(
            f"The {kind} in {name} are {shape[0]} × {shape[1]} pixels in {shape[2]} band(s), but "
            f"the scene is {scene.shape[0]} × {scene.shape[1]}. Give one band on the scene's grid."
        )


def on_grid_of(scene: Scene, raster: Scene, kind: str, resample: bool) -> Scene:
    """Return a one-band raster on the scene's pixels. One with no georeference is taken on trust.

    It may be upside down, or lie on any grid under a swath; otherwise only if `resample`.
    """
    if raster.transform and (scene.transform or scene.swath) and raster.shape[2] == 1:
        if raster.shape[:2] == scene.shape[:2] and not scene.swath:
            rows, columns = (
                np.array([0, 0, scene.shape[0] - 1]),
                np.array([0, scene.shape[1] - 1, 0]),
            )
            try:
                x, y = (to_grid(raster, *centres(scene, rows, columns)) - 0.5).T
            except InputError:
                x = y = np.full(3, np.inf)
            if abs(np.subtract([x, y], [columns, rows])).max() < _SLACK:
                return raster
            upside_down = abs(np.subtract([x, y], [columns, rows[2] - rows])).max() < _SLACK
            if not (resample := resample or upside_down):
                raise InputError(
                    f"The {kind} in {raster.name} have the scene's size, but lie on another grid. "
                    "Warp them to the scene's CRS and extent, by nearest neighbour."
                )
        if resample or scene.swath:
            return replace(raster, pixels=_Resampled(raster, scene), hidden=None)
    require_size(kind, raster.name, raster.shape, scene)
    return raster


class _Resampled:
    """A raster's values under the centres of a scene's pixels, and NaN where it has none."""

    def __init__(self, raster: Scene, scene: Scene) -> None:
        self._raster, self._scene = raster, scene
        self.shape, self.dtype = (*scene.shape[:2], 1), np.dtype(float)

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        at = np.mgrid[window]
        points = to_grid(self._raster, *centres(self._scene, *at.reshape(2, -1)))
        columns, rows = np.floor(points.clip(-1, 2**31)).astype(np.int64).T
        values = np.full((len(rows), 1), np.nan)
        if (inside := self._raster.whole.holds(rows, columns)).any():
            values[inside] = self._raster.spectra(rows[inside], columns[inside])
        return values.reshape(*at.shape[1:], 1)


def _reprojected(points: np.ndarray, source: Any, target: Any) -> tuple[np.ndarray, np.ndarray]:
    source, target = real_crs(source), real_crs(target)
    places, known = np.array(points.T, float), np.isfinite(points).all(axis=1)
    if source and target and source != target:
        try:
            places[:, known] = warp.transform(source, target, *places[:, known])
        except Exception as error:  # PROJ's errors have no public class.
            raise InputError(
                f"The coordinates do not fit their CRS ({str(source)[:40]}), and so lie outside "
                "the scene. Give the right one with `crs`."
            ) from error
    return places[0], places[1]
