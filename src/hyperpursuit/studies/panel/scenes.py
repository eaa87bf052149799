"""Turn the panel's files into labelled scenes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import rasterio
from scipy.io import loadmat

from hyperpursuit.io.indian_pines import load_indian_pines
from hyperpursuit.splits import LabelledCube

# A smaller class cannot spare training patches and their buffers, and still be tested.
_FEWEST_LABELS = 60


def load_scene(name: str, folder: Path) -> LabelledCube:
    """Return one of `SCENES`, from a folder laid out as in `sources.yaml`. No value is missing."""
    cube, labels = SCENES[name](Path(folder))
    labels = labels.astype(np.int64)
    labels[np.bincount(labels.ravel())[labels] < _FEWEST_LABELS] = 0
    return LabelledCube(np.ascontiguousarray(cube), labels)


def _indian_pines(_folder: Path) -> tuple[np.ndarray, np.ndarray]:
    scene = load_indian_pines()
    return scene.cube, scene.labels


def _houston(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Keep a label where 12 of a pixel's 16 finer labels agree."""
    stored = loadmat(folder / "houston/houston_dataset.mat")
    cube, fine = stored["hyprImg"], stored["clasLabs"]
    cells = fine.reshape(cube.shape[0], 4, cube.shape[1], 4, 1)
    votes = np.sum(cells == np.arange(fine.max() + 1), axis=(1, 3))
    return cube, np.where(votes.max(axis=2) >= 12, votes.argmax(axis=2), 0)


def _potsdam(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Join eight tiles, and drop the bands that hold no data."""

    def mosaic(suffix: str) -> np.ndarray:
        stem = folder / "enmap_potsdam/enmap_potsdam_tile"
        lefts, tops = (96, 128, 160, 192), (96, 128)
        return np.block([[_read(f"{stem}_{x}_{y}{suffix}.tif") for x in lefts] for y in tops])

    planes = mosaic("")
    return np.moveaxis(planes[~np.isnan(planes).any(axis=(1, 2))], 0, 2), mosaic("_labels")[0]


def _slovenia(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Stack the five dates."""
    dates = np.load(folder / "slovenia/REFERENCE_SCENES.npy")
    return np.concatenate(dates, axis=2), np.load(folder / "slovenia/LULC.npy")[..., 0]


def _north_carolina(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Trim the side that lacks most data, until every pixel has every band."""
    names = [f"lsat7_2000_{band}0" for band in (1, 2, 3, 4, 5, 7)] + ["landsat96_labelled_pixels"]
    planes = np.vstack([_read(folder / f"landsat_nc/{name}.tif") for name in names])
    while (gaps := np.isnan(planes[:-1]).any(axis=0)).any():
        side = np.argmax([edge.mean() for edge in (gaps[0], gaps[-1], gaps[:, 0], gaps[:, -1])])
        planes = planes[(np.s_[:, 1:], np.s_[:, :-1], np.s_[:, :, 1:], np.s_[:, :, :-1])[side]]
    return np.moveaxis(planes[:-1], 0, 2), np.nan_to_num(planes[-1])


def _samson(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Label each pixel by its largest abundance, which was itself estimated from the spectra."""
    stored = loadmat(folder / "samson/samson_dataset.mat")
    cube, shares = (stored[name].T.reshape(95, 95, -1, order="F") for name in "YA")
    return cube, shares.argmax(axis=2) + 1


def _read(path: Path | str) -> np.ndarray:
    with rasterio.open(path) as file:
        return file.read(masked=True, out_dtype="float32").filled(np.nan)


SCENES: dict[str, Callable[[Path], tuple[np.ndarray, np.ndarray]]] = {
    "Indian Pines": _indian_pines,
    "Houston": _houston,
    "Potsdam": _potsdam,
    "Slovenia": _slovenia,
    "North Carolina": _north_carolina,
    "Samson": _samson,
}
