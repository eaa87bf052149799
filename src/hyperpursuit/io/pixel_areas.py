"""The ground that each pixel of a map grid covers, whatever the grid's units."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from rasterio import warp

from hyperpursuit.core.scene import Scene
from hyperpursuit.io.georeference import GPS, map_grid, on_earth

# Areas are worked out on a grid of at most this many pixels a side, and interpolated between them.
_NODES = 65
# National grids and UTM distort areas by less than this. Their own figures are the customary ones.
_TOLERANCE = 0.01
# Of the WGS 84 ellipsoid: the equatorial radius in metres, and the squared eccentricity.
_RADIUS, _ECCENTRICITY2 = 6_378_137.0, 0.00669437999014


class PixelAreas(NamedTuple):
    """Hectares a pixel at some rows and columns; or just one value, where all pixels are alike."""

    rows: np.ndarray
    columns: np.ndarray
    hectares: np.ndarray

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return the hectares of the pixels at these rows and columns, which broadcast."""
        total = np.zeros(np.broadcast_shapes(rows.shape, columns.shape))
        for row, down in _between(rows, self.rows):
            for column, across in _between(columns, self.columns):
                total += self.hectares[row, column] * down * across
        return total

    def totals(self, classes: np.ndarray, top: int, counts: np.ndarray) -> np.ndarray:
        """Return each class index's hectares in whole rows from `top`, given its count there."""
        if self.hectares.size == 1:
            return counts * self.hectares.item()
        rows, columns = np.ogrid[top : top + len(classes), : classes.shape[1]]
        return np.bincount(classes.ravel(), self.at(rows, columns).ravel(), len(counts))


def pixel_areas(scene: Scene) -> PixelAreas | None:
    """Return the areas of the pixels of a scene's maps, or None if those are not on the Earth."""
    if not on_earth(scene):
        return None
    (crs, transform), nominal = map_grid(scene), np.nan
    if crs.is_projected:
        nominal = abs(transform.determinant) * crs.linear_units_factor[1] ** 2 / 1e4
    for nodes in (3, _NODES):
        shape = (scene.swath or scene).shape[:2]
        rows, columns = (np.linspace(0, size - 1, min(size, nodes)) for size in shape)
        sides = _sides(crs, transform, rows[:, None], columns)
        hectares = np.nan_to_num(np.linalg.norm(np.cross(*sides), axis=-1) / 1e4, nan=nominal)
        if np.all(abs(hectares / nominal - 1) < _TOLERANCE):
            return PixelAreas(np.zeros(1), np.zeros(1), np.full((1, 1), nominal))
    return PixelAreas(rows, columns, hectares) if np.isfinite(hectares).all() else None


def pixel_metres(scene: Scene) -> tuple[float, float] | None:
    """Return the width and height of the scene's middle pixel, if it lies on a map grid."""
    if scene.swath or not on_earth(scene):
        return None
    middle = (np.array(size / 2) for size in scene.shape[:2])
    width, height = np.linalg.norm(_sides(scene.crs, scene.transform, *middle), axis=-1).tolist()
    return (width, height) if width * height > 0 else None


def _sides(crs: Any, transform: Any, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return each pixel's width and height as vectors in space, in metres; NaN off the Earth."""
    rows, columns = np.broadcast_arrays(rows + 0.5, columns + 0.5)
    x, y = transform @ (
        np.add.outer([0.25, -0.25, 0, 0], columns),
        np.add.outer([0, 0, 0.25, -0.25], rows),
    )
    degrees = np.full((2, x.size), np.nan)
    with suppress(Exception):  # PROJ's errors have no public class.
        degrees[:] = warp.transform(crs, GPS, x.ravel(), y.ravel())
    east, north = np.radians(np.where(np.isfinite(degrees), degrees, np.nan)).reshape(2, *x.shape)
    normal = _RADIUS / np.sqrt(1 - _ECCENTRICITY2 * np.sin(north) ** 2)
    ring, height = normal * np.cos(north), normal * (1 - _ECCENTRICITY2) * np.sin(north)
    places = np.stack([ring * np.cos(east), ring * np.sin(east), height], axis=-1)
    return 2 * (places[::2] - places[1::2])


def _between(places: np.ndarray, nodes: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the node on either side of each place, with its weight."""
    weight, before = np.modf(np.interp(places, nodes, np.arange(len(nodes))))
    before = before.astype(int)
    return [(before, 1 - weight), (np.minimum(before + 1, len(nodes) - 1), weight)]
