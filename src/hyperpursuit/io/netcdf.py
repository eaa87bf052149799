"""Scenes in NetCDF and HDF5 files: a cube, its wavelengths, its good bands and its place.

EMIT, PACE, PRISMA, Tanager and NEON differ only in the names of these parts.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rasterio import warp
from rasterio.transform import Affine

from hyperpursuit.core.scene import Scene, nanometres
from hyperpursuit.errors import InputError
from hyperpursuit.io.axes import Clues, Joined, Reordered, image_axes
from hyperpursuit.io.choice import choose
from hyperpursuit.io.envi import georeference_from
from hyperpursuit.io.gdal import crs_of
from hyperpursuit.io.georeference import real_crs
from hyperpursuit.io.swath import swath_of
from hyperpursuit.io.variables import Contents, Variable, read_contents

# Arrays that make one cube: the detectors of PRISMA and of PACE, and the bands as GDAL saves them.
_PARTS = (r".*_HCO/Data.Fields/(VNIR|SWIR)_Cube", r".*/rhot_(blue|red|SWIR)", r"Band\d+")
_ANCILLARY = r"(?i).*(unc(ert.*)?|err.*|qual.*|flags?|mask|bounds|bnds)|(lat|lon)(g?itude)?"
_WAVELENGTHS = r"(?!good_|bad_|fwhm_|delta_)(.*_)?(wave_?lengths?|wl|wvl|lambda)(_3d|_nm|_cent.*)?"
_GOOD_BANDS = r"good_wavelengths|bbl"
_LATITUDE, _LONGITUDE = r"lat(itude)?(_vnir)?", r"lon(gitude)?(_vnir)?"


class _Bands(NamedTuple):
    """One value for each band. An unknown wavelength is NaN."""

    wavelengths: np.ndarray
    good: np.ndarray
    scales: np.ndarray
    offsets: np.ndarray


def open_netcdf(path: Path, variable: str | None, rank: int, option: str, clues: Clues) -> Scene:
    """Open `variable`, several joined by commas, or else the file's one array of this rank."""
    contents = read_contents(path)
    parts = _pick(path, contents, variable, rank, option)
    axes = [_axes(path, contents, part, clues) for part in parts]
    if len({(p.shape[r], p.shape[c]) for p, (r, c) in zip(parts, axes, strict=True)}) > 1:
        raise InputError(f"The arrays {variable} of {path} differ in size. Pick others.")
    place, upside_down = _place(path, contents, parts[0], axes[0])
    cubes = [Reordered(p.opened, own, upside_down) for p, own in zip(parts, axes, strict=True)]
    each = [_bands(contents, part, cube.shape[2]) for part, cube in zip(parts, cubes, strict=True)]
    bands, pixels = _Bands(*map(np.concatenate, zip(*each, strict=True))), cubes[0]
    nodata = np.repeat(np.array([part.nodata for part in parts]), [c.shape[2] for c in cubes])
    # PRISMA stores its bands from long to short, with a wavelength of 0 for those it never fills.
    order = np.flatnonzero(bands.wavelengths != 0)
    if len(parts) > 1:
        order = order[np.argsort(bands.wavelengths[order], kind="stable")]
    joined = len(parts) > 1 or 0 < len(order) < pixels.shape[2]
    if joined:
        bands, nodata = _Bands(*(values[order] for values in bands)), nodata[order]
    notes = ["The y coordinate rises, so the rows are read from last to first"] * upside_down
    if len(pixels.shape) == rank and not any(parts[0].dimensions):
        notes.append(f"The rows and columns are the array's axes {axes[0][0]} and {axes[0][1]}")
    flags = parts[0].attributes
    meanings = str(flags.get("flag_meanings", "")).split()
    named = variable and len(parts) == len(bands.good) > 1
    return Scene(
        Joined(cubes, order) if joined else pixels,
        contents.format,
        [path],
        nodata=nodata[0] if len(set(nodata)) == 1 else tuple(nodata),
        bad_bands=np.flatnonzero(bands.good == 0).tolist(),
        wavelengths=nanometres(bands.wavelengths),
        band_names=[parts[band].name for band in order] if named else None,
        scales=bands.scales,
        offsets=bands.offsets,
        class_names=dict(zip(np.ravel(flags.get("flag_values", ())), meanings, strict=False)),
        notes=notes,
        **place,
    )


def _pick(
    path: Path, contents: Contents, variable: str | None, rank: int, option: str
) -> list[Variable]:
    images = {v.path: v for v in contents.variables if sum(size > 1 for size in v.shape) >= 2}

    def one(names: list[str], wanted: str | None) -> Variable:
        if wanted:  # GDAL, and so QGIS, writes a space in a name as an underscore.
            ending = "/" + wanted.strip("/ ").replace(" ", "_")
            alike = [name for name in names if f"/{name}".replace(" ", "_").endswith(ending)]
            wanted = alike[0] if len(alike) == 1 else wanted
        sizes = {name: f"{name} ({' × '.join(map(str, images[name].shape))})" for name in names}
        how = f"{option}, or join several with commas" if rank > 2 else option
        return images[choose(path, "array", sizes, wanted, how)]

    if variable:
        return [one(list(images), name) for name in variable.split(",")]
    for pattern in _PARTS:
        if parts := [v for name, v in images.items() if re.fullmatch(pattern, name)]:
            return sorted(parts, key=lambda part: (len(part.name), part.name))
    names = list(images)
    names = [n for n in names if (sum(s > 1 for s in images[n].shape) > 2) == (rank > 2)] or names
    names = [n for n in names if not re.fullmatch(_ANCILLARY, images[n].name)] or names
    return [one(names, None)]


def _axes(path: Path, contents: Contents, cube: Variable, clues: Clues) -> tuple[int, int]:
    if _prisma_detector(cube):
        return 0, 2
    own = [Clues(grid=found.shape) for found in contents.named(_LATITUDE, cube)]
    own += [Clues(n_bands=len(found)) for found in _spectral(contents, cube, _WAVELENGTHS)]
    return image_axes(f"{cube.name} in {path}", cube.shape, clues, cube.dimensions, own)


def _spectral(contents: Contents, cube: Variable, pattern: str) -> list[np.ndarray]:
    """Return the lists that have such a name, those that plainly belong to the cube first."""
    attributes = (*cube.attributes.items(), *contents.attributes.items())
    lists = [np.ravel(v) for name, v in attributes if re.fullmatch(pattern, name, re.IGNORECASE)]
    found = [v for v in contents.named(pattern, cube) if sum(size > 1 for size in v.shape) == 1]
    own = [v.values().ravel() for v in found if set(v.dimensions) & set(cube.dimensions) - {""}]
    lists = [*own, *lists, *(v.values().ravel() for v in found)]
    return [values.astype(float) for values in lists if values.dtype.kind in "biuf"]


def _bands(contents: Contents, cube: Variable, count: int) -> _Bands:
    def listed(pattern: str, default: float) -> np.ndarray:
        fitting = (found for found in _spectral(contents, cube, pattern) if len(found) == count)
        return next(fitting, np.full(count, default))

    names, scale, offset = (_WAVELENGTHS, _GOOD_BANDS), cube.scale, cube.offset
    if detector := _prisma_detector(cube):
        names = f"List_Cw_{detector}", f"List_Cw_{detector}_Flags"
        number = cube._replace(attributes=contents.attributes).number
        if top := number(f"L2Scale{detector}Max"):
            offset = number(f"L2Scale{detector}Min") or 0
            scale = (top - offset) / 65_535
        else:
            scale = 1 / (number(f"ScaleFactor_{detector}") or 1)
            offset = -(number(f"Offset_{detector}") or 0)
    wavelengths, good = listed(names[0], np.nan), listed(names[1], 1)
    for axis in range(len(cube.shape)):  # A coordinate of any name may say so by its unit.
        found = _coordinate(contents, cube, axis)
        if (
            found
            and found.shape == (count,)
            and re.match(r"nm|[uµμ]m|nanom|micro[mn]", _units(found))
        ):
            wavelengths = found.values()
    return _Bands(wavelengths, good, np.full(count, scale), np.full(count, float(offset)))


def _prisma_detector(cube: Variable) -> str | None:
    return {"VNIR_Cube": "Vnir", "SWIR_Cube": "Swir"}.get(cube.name)


def _place(
    path: Path, contents: Contents, cube: Variable, axes: tuple[int, int]
) -> tuple[dict[str, Any], bool]:
    """Return the georeference as arguments of a Scene, and whether the rows are stored upwards."""
    grid = (cube.shape[axes[0]], cube.shape[axes[1]])
    y, x = (_coordinate(contents, cube, axis) for axis in axes)
    crs = _crs(path, contents, cube)
    if y and x:
        in_degrees = re.fullmatch(_LATITUDE, y.name.lower()) or "north" in _units(y)
        crs = crs or (real_crs(4326) if in_degrees else None)
        ys, xs = (v.values() * (1000 if _units(v) == "km" else 1) for v in (y, x))
        # Coordinates that only count the rows place nothing.
        counted = not crs and ys[0] in (0, 0.5, 1) and (np.diff(ys) == 1).all()
        if not counted and _is_even(ys) and _is_even(xs):
            width, height = (xs[-1] - xs[0]) / (len(xs) - 1), np.ptp(ys) / (len(ys) - 1)
            transform = Affine(width, 0, xs[0] - width / 2, 0, -height, ys.max() + height / 2)
            return {"crs": crs, "transform": transform}, bool(ys[-1] > ys[0])
        if in_degrees:
            longitude, latitude = np.meshgrid(xs, ys)
            return _on_swath(longitude, latitude, None), False
    if map_info := contents.attributes.get("Map_Info"):
        found = georeference_from({"map info": "{" + map_info.strip("{} ") + "}"})
        return found | ({"crs": crs} if crs else {}), False
    if "/GRIDS/" in cube.path and (found := _hdfeos_grid(contents, grid, crs)):
        return found, False
    stored = grid if axes[0] < axes[1] else grid[::-1]
    longitudes, latitudes = (
        [v for v in contents.named(pattern, cube) if v.shape == stored]
        for pattern in (_LONGITUDE, _LATITUDE)
    )
    if not (longitudes and latitudes):
        return {}, False
    degrees = [
        v.values() if axes[0] < axes[1] else v.values().T for v in (longitudes[0], latitudes[0])
    ]
    return _on_swath(degrees[0], degrees[1], crs), False


def _coordinate(contents: Contents, cube: Variable, axis: int) -> Variable | None:
    found = contents.named(re.escape(cube.dimensions[axis]), cube)
    return next((v for v in found if v.shape == (cube.shape[axis],) != (1,)), None)


def _units(variable: Variable) -> str:
    return str(variable.attributes.get("units", "")).lower()


def _is_even(values: np.ndarray) -> bool:
    even = np.linspace(values[0], values[-1], len(values))
    # Coordinates are often stored in single precision.
    slack = max(0.05 * abs(even[1] - even[0]), 2e-7 * abs(values).max())
    return bool(even[0] != even[1] and abs(values - even).max() <= slack)


def _crs(path: Path, contents: Contents, cube: Variable) -> Any:
    name = str(cube.attributes.get("grid_mapping", "spatial_ref"))
    for mapping in contents.named(re.escape(name), cube):
        text = mapping.attributes.get("crs_wkt") or mapping.attributes.get("spatial_ref")
        return real_crs(text) or crs_of(f'NETCDF:"{path.absolute()}":{cube.path}')
    for name, value in contents.attributes.items():
        if re.fullmatch(r"epsg.?code", name, re.IGNORECASE):
            code = re.search(r"\d{4,5}", str(value))
            return code and real_crs(code[0])
    return None


def _hdfeos_grid(contents: Contents, grid: tuple[int, int], crs: Any) -> dict[str, Any]:
    text = str(contents.attributes.get("StructMetadata.0"))
    corners = re.findall(r"(?:UpperLeftPoint|LowerRight)Mtrs=\(([-\d.]+), ?([-\d.]+)\)", text)
    if zone := re.search(r"GCTP_UTM.*?ZoneCode=(-?)(\d+)", text, re.DOTALL):
        crs = crs or real_crs((32700 if zone[1] else 32600) + int(zone[2]))
    if len(corners) < 2 or not (crs and crs.is_projected):
        return {}
    (left, top), (right, bottom) = np.array(corners[:2], float)
    transform = Affine((right - left) / grid[1], 0, left, 0, (bottom - top) / grid[0], top)
    return {"crs": crs, "transform": transform}


def _on_swath(longitude: np.ndarray, latitude: np.ndarray, crs: Any) -> dict[str, Any]:
    """Place a scene by its pixels' degrees, unless those spell out a north-up grid in `crs`."""
    swath = swath_of(longitude, latitude)
    if swath and crs:
        known = np.isfinite(swath.longitude)
        rows, columns = (at[:: known.sum() // 5000 + 1] for at in np.nonzero(known))
        xs, ys = warp.transform("EPSG:4326", crs, longitude[rows, columns], latitude[rows, columns])
        fits = [
            np.polynomial.polynomial.polyfit(at + 0.5, v, 1)
            for at, v in ((columns, xs), (rows, ys))
        ]
        (left, width), (top, height) = fits
        transform = Affine(width, 0, left, 0, height, top)
        if width > 0 > height:
            errors = np.subtract(~transform @ np.array([xs, ys]), [columns + 0.5, rows + 0.5])
            if abs(errors).max() < 0.1:
                return {"crs": crs, "transform": transform}
    return {"swath": swath}
