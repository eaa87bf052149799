"""Write a whole cube as a MATLAB, NumPy or GeoTIFF file."""

import io
from pathlib import Path

import numpy as np

from hyperpursuit.core.scene import Scene
from hyperpursuit.errors import InputError
from hyperpursuit.io.geotiff import GeoTiff


def check_cube_file(path: Path) -> None:
    if path.suffix.lower() not in (".mat", ".npy", ".tif", ".tiff"):
        raise InputError(f"{path} would hold a cube. End its name in .mat, .npy or .tif.")


def cube_file(path: Path, cube: np.ndarray, band_axis: int, source: Scene) -> bytes:
    """Return the content for `path`, with as much of the source's metadata as it can hold."""
    content = io.BytesIO()
    if path.suffix.lower() == ".npy":
        np.save(content, cube)
    elif path.suffix.lower() == ".mat":
        from scipy.io import savemat  # Slow to import.

        name = source.variable if source.format.startswith("MAT") else "cube"
        savemat(content, {name: cube}, do_compression=True)
    else:
        return _geotiff(np.atleast_3d(np.moveaxis(cube, band_axis, -1)), source)
    return content.getvalue()


def _geotiff(cube: np.ndarray, source: Scene) -> bytes:
    # GeoTIFF has no type for booleans, and few readers know its half floats.
    dtype = {"bool": "uint8", "float16": "float32"}.get(cube.dtype.name, cube.dtype.name)
    nodata = None if isinstance(source.nodata, tuple) else source.nodata
    tiff = GeoTiff(cube.shape, dtype, source, nodata=nodata)
    tiff.write(0, cube.astype(dtype, copy=False))
    if source.is_scaled:
        tiff.dataset.scales, tiff.dataset.offsets = (part.tolist() for part in source.scaling)
    for band in source.bad_bands:
        tiff.dataset.update_tags(band + 1, bbl=0)
    if source.wavelengths is not None:
        for band, centre in enumerate(source.wavelengths, start=1):
            tiff.dataset.update_tags(band, wavelength=centre, wavelength_units="Nanometers")
    return tiff.finished().image
