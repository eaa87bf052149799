from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pytest
import rasterio
import yaml
from rasterio.transform import Affine
from threadpoolctl import threadpool_limits

from hyperpursuit import load_indian_pines
from hyperpursuit.studies.runner.jobs import read

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """The tests already run side by side."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def scene():
    return load_indian_pines()


@pytest.fixture(scope="session")
def spectra():
    """Make normal classes with correlated bands and unequal means and covariances."""

    def make(seed=0, counts=(40, 50, 60), bands=8, separation=1.0):
        rng = np.random.default_rng(seed)
        groups = []
        for count in counts:
            mixing = np.eye(bands) + 0.4 * rng.normal(size=(bands, bands)) / np.sqrt(bands)
            points = rng.normal(size=(count, bands)) @ mixing + separation * rng.normal(size=bands)
            groups.append(points + 0.5 * np.cumsum(points, axis=1))
        return np.vstack(groups), np.repeat(np.arange(len(counts)), counts)

    return make


@pytest.fixture
def config():
    return yaml.safe_load((ROOT / "config/config.yaml").read_bytes())


@pytest.fixture(scope="session")
def references():
    """The committed results, keyed as evidence. Copy a table before changing it."""
    folder = ROOT / "results/expected"
    return {
        f.relative_to(folder).with_suffix("").as_posix(): read(f) for f in folder.rglob("*.csv")
    }


def needs_samples():
    """Return the folder of real sample files, which is no part of the project."""
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("The sample files are absent.")
    return folder


def write_tiff(path, array, **profile):
    """Write rows × columns (× bands), by default on a 30 m grid in UTM zone 33."""
    planes = np.atleast_3d(array).transpose(2, 0, 1)
    grid = {"crs": "EPSG:32633", "transform": Affine(30, 0, 365_000, 0, -30, 5_810_000)}
    shape = dict(zip(("count", "height", "width"), planes.shape, strict=True))
    with rasterio.open(path, "w", "GTiff", dtype=array.dtype, **shape, **grid | profile) as file:
        file.write(planes)
    return path


def name_classes(raster, names):
    """Name a raster's values as GDAL does."""
    items = "".join(
        f"<Category>{escape(names.get(n, ''))}</Category>" for n in range(max(names) + 1)
    )
    band = f'<PAMRasterBand band="1"><CategoryNames>{items}</CategoryNames></PAMRasterBand>'
    Path(f"{raster}.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>", encoding="utf-8")
    return raster


def write_envi(path, cube, interleave="bil", order="<", offset=0, extra=""):
    """Write int16 data and its header; return the header's path."""
    axes = {"bip": (0, 1, 2), "bil": (0, 2, 1), "bsq": (2, 0, 1)}[interleave]
    path.write_bytes(bytes(offset) + cube.transpose(axes).astype(f"{order}i2").tobytes())
    lines, samples, bands = cube.shape
    path.with_suffix(".hdr").write_text(
        f"ENVI\nsamples = {samples}\nlines = {lines}\nbands = {bands}\nheader offset = {offset}\n"
        f"data type = 2\ninterleave = {interleave}\nbyte order = {int(order == '>')}\n{extra}"
    )
    return path.with_suffix(".hdr")
