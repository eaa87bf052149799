"""What each way of storing a scene adds to a default `classify`, counted in reads of the file."""

from functools import partial

import h5py
import numpy as np
import rasterio
import rasterio.shutil
from inputs import spread_labels
from scene_files import DEFLATE, TILES, read_through, scratch, write_scene
from timing import best_times, command

SHAPE = (725, 725, 200)
_BY_BAND, _ONE_STRIP = {"interleave": "band"}, {"blockysize": SHAPE[0]}
_LZW, _ZSTD = {"compress": "lzw"}, {"compress": "zstd", "zstd_level": 1}
GEOTIFFS = {
    "Deflate, tiles, by pixel": DEFLATE | TILES,
    "Deflate, strips, by band": DEFLATE | _BY_BAND,
    "Deflate, one strip, by pixel": DEFLATE | _ONE_STRIP,
    "LZW, tiles, by band": _LZW | TILES | _BY_BAND,
    "LZW, strips, by pixel": _LZW,
    "ZSTD, tiles of 512, by pixel": _ZSTD | TILES | {"blockxsize": 512, "blockysize": 512},
    "ZSTD, one strip, by band": _ZSTD | _ONE_STRIP | _BY_BAND,
}


def rows():
    with scratch():
        write_scene("plain.tif", SHAPE)
        np.save("train.npy", spread_labels(SHAPE))
        plain = _classify("plain.tif")
        yield {"Layout": "Uncompressed", "Seconds": plain.seconds, "Peak MiB": plain.mebibytes}
        for name, path, read in _files():
            cost, (once,) = _classify(path), best_times(partial(read, path), rounds=2)
            yield {
                "Layout": name,
                "Seconds": cost.seconds,
                "Peak MiB": cost.mebibytes,
                "One read, seconds": once,
                "Added time, in reads": (cost.seconds - plain.seconds) / once,
            }


def _classify(path):
    return command("classify", path, "--train", "train.npy", "--out", "map.tif", runs=3)


def _files():
    """Write each file in turn; yield its name, its path, and the plain way to read it."""
    for place, (name, layout) in enumerate(GEOTIFFS.items()):
        rasterio.shutil.copy("plain.tif", f"{place}.tif", num_threads=2, **layout)
        yield name, f"{place}.tif", read_through
    rasterio.shutil.copy("0.tif", "scene.vrt", driver="VRT")
    yield "VRT of deflated tiles", "scene.vrt", read_through
    _write_netcdf("scene.nc")
    yield "NetCDF, deflated chunks", "scene.nc", _read_netcdf


def _write_netcdf(path):
    with rasterio.open("plain.tif") as source, h5py.File(path, "w") as file:
        options = {"chunks": (20, 256, 256), "compression": "gzip", "compression_opts": 1}
        cube = file.create_dataset("radiance", data=source.read(), shuffle=True, **options)
        for axis, name in enumerate(("band", "y", "x")):
            file[name] = np.arange(cube.shape[axis])
            file[name].make_scale(name)
            cube.dims[axis].attach_scale(file[name])


def _read_netcdf(path):
    with h5py.File(path) as file:
        file["radiance"][...]
