"""Scenes of any size on disk: Indian Pines repeated, with noise so that no copy compresses away."""

import tempfile
from contextlib import chdir, contextmanager

import numpy as np
import rasterio
from inputs import PINES, spread_labels
from rasterio.transform import from_origin
from rasterio.windows import Window
from threadpoolctl import threadpool_limits
from timing import command

TILES = {"tiled": True, "blockxsize": 256, "blockysize": 256}
DEFLATE = {"compress": "deflate", "zlevel": 1}
_SIDE, _NOISE = len(PINES.labels), 8


@contextmanager
def scratch():
    """Work in a temporary folder, on two threads, and with the kernels already compiled."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder), threadpool_limits(2):
        write_scene("warm.tif", (_SIDE, _SIDE, 200), **TILES, **DEFLATE)
        write_labels("train.tif", (_SIDE, _SIDE))
        command("classify", "warm.tif", "--train", "train.tif", "--out", "map.tif")
        yield


def write_scene(path, shape, **layout):
    """Write an int16 GeoTIFF of (rows, columns, bands). Further bands repeat their neighbours."""
    rows, columns, bands = shape
    planes = PINES.cube.transpose(2, 0, 1).astype(np.int16)[np.arange(bands) * 200 // bands]
    rng, step = np.random.default_rng(0), layout.get("blockysize", max(1, 2**16 // columns))
    with _created(path, shape, "int16", layout) as file:
        for top in range(0, rows, step):
            down = np.arange(top, min(top + step, rows))
            strip = planes.take(down % _SIDE, 1).take(np.arange(columns) % _SIDE, 2)
            strip += np.frombuffer(rng.bytes(strip.size), np.uint8).reshape(strip.shape) % _NOISE
            file.write(strip, window=Window(0, top, columns, len(down)))


def write_labels(path, shape):
    plane = spread_labels(shape)
    with _created(path, (*plane.shape, 1), "uint8", DEFLATE) as file:
        file.write(plane, 1)


def read_through(path):
    """Decode every block of a file once, on two threads, and keep none."""
    with rasterio.Env(GDAL_NUM_THREADS="2", GDAL_CACHEMAX=2**28), rasterio.open(path) as file:
        height = file.block_shapes[0][0]
        step = height * max(1, 256 // height)
        for top in range(0, file.height, step):
            file.read(window=Window(0, top, file.width, min(step, file.height - top)))


def _created(path, shape, dtype, layout):
    rows, columns, bands = shape
    place = {"crs": "EPSG:32616", "transform": from_origin(5e5, 45e5, 20, 20)}
    options = {"num_threads": 2, "bigtiff": "if_safer", **place, **layout}
    return rasterio.open(path, "w", "GTiff", columns, rows, bands, dtype=dtype, **options)
