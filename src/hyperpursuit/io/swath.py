"""A scene in the sensor's geometry, placed by the longitude and latitude of each pixel."""

from functools import cached_property
from typing import Any

import numpy as np
from rasterio import warp
from rasterio.crs import CRS
from rasterio.transform import Affine

from hyperpursuit.errors import InputError

# A swath that reaches further from its centre, in degrees, would be distorted in a UTM zone.
_UTM_REACH = 3
# A long diagonal flight line fills a twentieth of its grid. Far less means stray coordinates.
_MOST_CELLS_A_PIXEL = 200
_BATCH = 2**18


class Swath:
    """Finds the pixel at a place, and lays values on a north-up grid by nearest neighbour.

    `longitude` and `latitude` are those of the pixels' centres, and NaN where they are unknown.
    """

    def __init__(self, longitude: np.ndarray, latitude: np.ndarray) -> None:
        self.longitude, self.latitude = longitude, latitude

    @cached_property
    def crs(self) -> CRS:
        """The UTM zone of the centre or, for a wide or polar swath, an equal-area projection."""
        known = np.flatnonzero(np.isfinite(self.longitude))
        known = known[:: len(known) // 10_000 + 1]
        east, north = np.radians([self.longitude.flat[known], self.latitude.flat[known]])
        # Unit vectors know nothing of the antimeridian.
        vectors = np.stack([np.cos(east), np.sin(east), np.tan(north)]) * np.cos(north)
        centre = vectors.sum(axis=1) / np.linalg.norm(vectors.sum(axis=1))
        lon, lat = np.degrees([np.arctan2(centre[1], centre[0]), np.arcsin(centre[2])])
        if (centre @ vectors).min() > np.cos(np.radians(_UTM_REACH)) and abs(lat) < 80:
            return CRS.from_epsg((32601 if lat >= 0 else 32701) + int((lon + 180) // 6) % 60)
        return CRS.from_dict(proj="laea", lon_0=round(lon), lat_0=round(lat), datum="WGS84")

    @property
    def transform(self) -> Affine:
        return self._grid[0]

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the grid."""
        return self._grid[1]

    @property
    def centres(self) -> np.ndarray:
        """The pixels' centres on the grid: rows × columns × (column, row)."""
        return self._grid[2][1:-1, 1:-1]

    def nearest(self, points: np.ndarray) -> np.ndarray:
        """Return the flat position of the pixel at each (column, row) of the grid, or -1."""
        tree, positions, reach = self._index
        return positions[tree.query(points, distance_upper_bound=reach)[1]]

    def within(self, bounds: tuple[float, ...]) -> np.ndarray:
        """Return the flat positions of at least the pixels in a box on the grid."""
        tree, positions, _ = self._index
        low, high = np.reshape(bounds, (2, 2))
        found = positions[tree.query_ball_point((low + high) / 2, max(high - low) / 2, p=np.inf)]
        return found[found >= 0]

    def gridded(self, plane: np.ndarray, blank: float) -> np.ndarray:
        """Return a plane of the swath on the grid, with `blank` around it."""
        return np.append(plane, np.array(blank, plane.dtype))[self._sources]

    @cached_property
    def _sources(self) -> np.ndarray:
        sources = np.empty(self.shape, np.int32)
        for first in range(0, sources.size, _BATCH):
            cells = np.arange(first, min(first + _BATCH, sources.size))
            centres = np.column_stack(np.divmod(cells, self.shape[1])[::-1]) + 0.5
            sources.flat[cells] = self.nearest(centres)
        return sources

    @cached_property
    def _grid(self) -> tuple[Affine, tuple[int, int], np.ndarray]:
        """Also return the pixels' centres on the grid, inside a ring of imagined pixels."""
        places = np.full((self.longitude.size, 2), np.nan)
        known = np.flatnonzero(np.isfinite(self.longitude))
        for batch in np.array_split(known, len(known) // _BATCH + 1):
            degrees = self.longitude.flat[batch], self.latitude.flat[batch]
            places[batch] = np.transpose(warp.transform("EPSG:4326", self.crs, *degrees))
        places = places.reshape(*self.longitude.shape, 2)
        size = float(f"{min(np.median(steps[steps > 0]) for steps in _steps(places)):.2g}")
        low, high = np.nanmin(places, axis=(0, 1)), np.nanmax(places, axis=(0, 1))
        columns, rows = (np.ceil((high - low) / size - 0.01).astype(int) + 1).tolist()
        if rows * columns > _MOST_CELLS_A_PIXEL * self.longitude.size:
            raise InputError(
                "The scene's latitudes and longitudes scatter far beyond one swath. "
                "Set those that are wrong to their fill value."
            )
        transform = Affine(size, 0, low[0] - size / 2, 0, -size, high[1] + size / 2)
        places = (places - [transform.c, transform.f]) / [size, -size]
        ringed = np.pad(places, ((1, 1), (1, 1), (0, 0)), "reflect", reflect_type="odd")
        return transform, (rows, columns), ringed

    @cached_property
    def _index(self) -> tuple[Any, np.ndarray, float]:
        """A place is outside if an imagined pixel is nearest, or if none is within reach."""
        from scipy.spatial import KDTree  # Slow to import.

        ringed, (rows, columns) = self._grid[2], self.longitude.shape
        positions = np.pad(np.arange(rows * columns).reshape(rows, -1), 1, constant_values=-1)
        known = np.isfinite(ringed[..., 0])
        reach = 0.6 * np.hypot(*(np.percentile(steps, 99.9) for steps in _steps(ringed)))
        tree = KDTree(ringed[known], balanced_tree=False, compact_nodes=False)
        return tree, np.append(positions[known], -1), reach


def swath_of(longitude: np.ndarray, latitude: np.ndarray) -> Swath | None:
    """Leave out the values that are fill. Return None if too few are left to place anything."""
    known = (abs(latitude) <= 90) & (abs(longitude) <= 360) & ((latitude != 0) | (longitude != 0))
    if not ((known[1:] & known[:-1]).any() and (known[:, 1:] & known[:, :-1]).any()):
        return None
    if not (np.ptp(longitude[known]) and np.ptp(latitude[known])):
        return None
    return Swath(np.where(known, longitude, np.nan), np.where(known, latitude, np.nan))


def _steps(places: np.ndarray) -> list[np.ndarray]:
    """Return the known distances between neighbours: along the track, and across it."""
    lengths = (np.linalg.norm(np.diff(places, axis=axis), axis=2) for axis in (0, 1))
    return [steps[np.isfinite(steps)] for steps in lengths]
