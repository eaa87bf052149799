"""Open an image, of spectra or of labels, with the reader that its format needs."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hyperpursuit.core.scene import Scene
from hyperpursuit.core.statistics import MAX_FEATURES
from hyperpursuit.errors import STACK_ADVICE, InputError
from hyperpursuit.io import delivered, envi
from hyperpursuit.io.arrays import array_scene
from hyperpursuit.io.axes import Clues, as_cube, image_axes
from hyperpursuit.io.gdal import driver_of, open_gdal
from hyperpursuit.io.layers import VECTOR_SUFFIXES
from hyperpursuit.io.memory_map import MemoryMap

# Several times the longest flight line or mosaic.
MAX_SIDE = 500_000
_NETCDF_SIGNATURES = (b"\x89HDF", b"CDF\x01", b"CDF\x02")
_NETCDF_SUFFIXES = (".h5", ".hdf5", ".he5")  # HDF5 may start with a block of the user's own.
_ADVICE = {
    (".xlsx", ".xls", ".ods"): "It is a spreadsheet. Save a table of points as CSV.",
    (".roi", ".evf"): "It is from ENVI Classic. Save the regions from ENVI as XML.",
    (".hdf", ".h4", ".he4"): "It may be HDF4. Convert it to GeoTIFF with gdal_translate.",
    (".zip", ".gz", ".tar", ".tgz", ".7z"): "It is an archive. Unpack it.",
    (".dbf", ".shx", ".prj", ".cpg"): "It is a part of a shapefile. Name the .shp file.",
    (".npz",): "It is a NumPy archive, as a model is. Save an image as .npy.",
    (".qgz", ".qgs", ".aprx", ".mxd", ".qml", ".lyrx"): "It is a GIS project. Name a layer's file.",
    (".tif", ".tiff", ".jp2", ".vrt", ".nc", ".lan"): "It is cut off or damaged: copy it again.",
    VECTOR_SUFFIXES: "It may hold labels, but it is no image.",
    envi.DATA_SUFFIXES: "If it holds raw pixels, put its ENVI header (.hdr) beside it.",
}  # fmt: skip


def open_raster(
    source: Any, variable: str | None, axes: int, option: str, clues: Clues | None = None
) -> Scene:
    """Open an image. Of several arrays, prefer one of this many `axes`; `option` picks others."""
    if isinstance(source, Scene):
        scene = source
    elif isinstance(source, str | PathLike):
        scene = _open_file(Path(source), variable, axes, option, clues or Clues())
    else:
        scene = array_scene(source, variable, axes, option, clues or Clues())
    if len(scene.shape) != 3 or min(scene.shape) == 0 or scene.dtype.kind not in "biuf":
        raise InputError(
            f"Cannot use {scene.name}: it holds {scene.dtype} of shape {scene.shape}. "
            "Give real numbers, as rows × columns × bands."
        )
    if scene.shape[2] > MAX_FEATURES or max(scene.shape[:2]) > MAX_SIDE:
        raise InputError(
            f"The size of {scene.name} is {' × '.join(map(str, scene.shape))}; the limits are "
            f"{MAX_SIDE:,} rows or columns and {MAX_FEATURES:,} bands. Give `band_axis`, "
            "or crop it."
        )
    return scene


def require_file(path: Path) -> None:
    if not path.exists():
        advice = f"{STACK_ADVICE}." if "*" in path.name else "Check the path."
        raise InputError(f"{path} does not exist. {advice}")
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"{path} is empty. Copy it again.")


def _open_file(path: Path, variable: str | None, axes: int, option: str, clues: Clues) -> Scene:
    require_file(path)
    suffix = path.suffix.lower()
    if suffix == ".mat":
        from hyperpursuit.io.matlab import open_matlab  # Slow to import.

        return open_matlab(path, variable, axes, option, clues)
    if suffix == ".npy":
        shape = _mapped(path).shape
        order = image_axes(path, shape, clues, bands_last=True)
        return Scene(MemoryMap(partial(_mapped, path.absolute(), order)), "NumPy", [path])
    if suffix in _NETCDF_SUFFIXES or _first_bytes(path) in _NETCDF_SIGNATURES:
        from hyperpursuit.io.netcdf import open_netcdf  # Slow to import.

        return open_netcdf(path, variable, axes, option, clues)
    if suffix == ".hdr":
        require_file(data := envi.data_file(path))
        scene = _open_image(data, [path], variable, option)
    else:
        data, foreign = path, _advice(path) and suffix not in envi.DATA_SUFFIXES
        headers = [] if foreign and not driver_of(path) else envi.header_files(path)
        scene = _open_image(path, headers, variable, option)
    if metadata := delivered.metadata_file(data):
        scene = _filled_in(scene, metadata, delivered.band_metadata(metadata, data, scene.shape[2]))
    return scene


def _open_image(path: Path, headers: list[Path], variable: str | None, option: str) -> Scene:
    """Open what GDAL knows by its content, or else raw data by the first of the `headers`."""
    header = envi.Header(headers[0]) if headers else None
    if driver_of(path) not in (None, "ENVI"):
        scene = open_gdal(path, variable, option)
        for source in scene.files[1:] if scene.format == "VRT" else ():
            _require_sound_source(source)
        if not (header and header.describes(path, scene.shape)):
            return scene
        return replace(_filled_in(scene, header.path, header.band_metadata()), header=header.path)
    if header and header.is_envi:
        scene = envi.open_envi(path, header)
        others = [f"{other} also lies beside the data, and is not used" for other in headers[1:]]
        return replace(scene, notes=[*scene.notes, *others])
    if header:
        raise InputError(f"The header {header.path} does not start with ENVI. Add that line.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the image in it. {STACK_ADVICE}.")
    advice = _advice(path) or "See the manual's page on files for the kinds that are read."
    raise InputError(f"Cannot read {path}: it is in no format that is known. {advice}")


def _require_sound_source(source: Path) -> None:
    """GDAL itself reads the ENVI files behind a virtual raster, so its last row must be ours."""
    if (headers := envi.header_files(source)) and driver_of(source) == "ENVI":
        ours, theirs = envi.open_envi(source, envi.Header(headers[0])), open_gdal(source, None, "")
        last = ours.whole._replace(top=ours.shape[0] - 1)
        if ours.shape != theirs.shape or not np.array_equal(
            ours.stored(last), theirs.stored(last), equal_nan=True
        ):
            raise InputError(
                f"GDAL misreads {source}, which the virtual raster is made from. Name that file "
                "itself, or break up the very long lines of its header."
            )


def _filled_in(scene: Scene, file: Path, found: dict[str, Any]) -> Scene:
    """Add what a file beside the image says. Where the image speaks for itself, it wins."""
    if scene.is_scaled or scene.dtype.kind == "f":  # Then the gains have been applied already.
        found |= {"scales": None, "offsets": None}
    else:
        scene = replace(scene, scales=None, offsets=None)
    return replace(
        scene,
        **{name: value for name, value in found.items() if getattr(scene, name) is None},
        bad_bands=sorted({*scene.bad_bands, *found.get("bad_bands", ())}),
        files=[*scene.files, file],
        notes=[*scene.notes, *found.get("notes", ())],
    )


def _advice(path: Path) -> str | None:
    return next((text for kinds, text in _ADVICE.items() if path.suffix.lower() in kinds), None)


def _first_bytes(path: Path) -> bytes:
    if path.is_dir():
        return b""
    with path.open("rb") as file:
        return file.read(4)


def _mapped(path: Path, axes: tuple[int, int] | None = None) -> np.ndarray:
    try:
        array = np.load(path, mmap_mode="r").view()
    except (ValueError, EOFError, AttributeError) as error:
        raise InputError(f"{path} is cut off, or is no array of numbers. Save it again.") from error
    return as_cube(array, axes) if axes else array
