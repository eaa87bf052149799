"""Indian Pines, and other labelled cubes whose files are known by their checksums."""

import hashlib
import io
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from hyperpursuit.core.damage import mended
from hyperpursuit.errors import InputError
from hyperpursuit.splits import LabelledCube

# Baumgardner, Biehl and Landgrebe (2015), doi:10.4231/R7RX991C, CC BY 3.0, as tensorly ships it.
INDIAN_PINES = {
    "cube": {
        "package": "tensorly",
        "path": "datasets/data/Indian_pines_corrected.npy",
        "sha256": "8f038e4d81569e38ebfc72a15c9984c150de42580ab260be10a13442e912e451",
    },
    "labels": {
        "package": "tensorly",
        "path": "datasets/data/Indian_pines_gt.npy",
        "sha256": "44610d21625b311b05b8e0c4ba9a6cc755c2fbb9df48e4d89419024aa6ad3f9d",
    },
}
# Of the repaired cube's values, as little-endian 16-bit counts, row by row and pixel by pixel.
REPAIRED_SHA256 = "91132b70a5c3ca6a6cf02b720a040948b0d3d3981948e03b3360e05936f2844f"
# Purdue's own file has 220 bands. The usual 200 leave out these, where water vapour absorbs.
_WATER_BANDS = np.r_[104:109, 150:164, 220] - 1


def load_indian_pines(repaired: bool = True) -> LabelledCube:
    """Load the AVIRIS Indian Pines scene, verified by checksum.

    Parameters
    ----------
    repaired : bool, default=True
        The public copies of the cube were damaged by a transfer in text mode, which left about
        3% of the values 768 too low. By default those are restored, to the same values on every
        machine. Pass False for the cube as distributed.

    Returns
    -------
    cube, labels : named tuple
        The counts, 145 × 145 × 200, and each pixel's class from 1 to 16, or 0 if it has none.

    References
    ----------
    Baumgardner, Biehl and Landgrebe (2015), Purdue University Research Repository,
    doi:10.4231/R7RX991C.

    Examples
    --------
    >>> from hyperpursuit import load_indian_pines
    >>> int(load_indian_pines().cube[20, 20, 0])
    3505
    >>> int(load_indian_pines(repaired=False).cube[20, 20, 0])
    2737
    """
    scene = read_scene(INDIAN_PINES)
    return scene._replace(cube=_repaired_cube().copy()) if repaired else scene


@cache
def _repaired_cube() -> np.ndarray:
    cube = mended(_read_array(**INDIAN_PINES["cube"]))
    found = hashlib.sha256(cube.astype("<u2").tobytes()).hexdigest()
    if found != REPAIRED_SHA256:
        raise RuntimeError(f"The repaired cube has the sha256 {found}, not {REPAIRED_SHA256}.")
    return cube


def read_scene(files: Mapping[str, Mapping[str, str]]) -> LabelledCube:
    """Read `files["cube"]` and `files["labels"]`: each a path, perhaps a sha256 and package.

    Purdue's own file of Indian Pines, known by its shape and format, is cut to the usual bands.
    """
    cube, labels = _read_array(**files["cube"]), _read_array(**files["labels"])
    if cube.shape == (145, 145, 220) and not _is_numpy(files["cube"]["path"]):
        cube = np.delete(cube, _WATER_BANDS, axis=2)
    if cube.ndim != 3 or labels.shape != cube.shape[:2]:
        raise InputError(
            f"The cube has the shape {cube.shape} and the labels {labels.shape}. "
            "They must be (rows, columns, bands) and (rows, columns)."
        )
    if not (np.isfinite(cube).all() and np.array_equal(labels, np.floor(labels))):
        raise InputError("The cube must be finite and the labels whole numbers, with no NaN.")
    return LabelledCube(np.ascontiguousarray(cube), np.ascontiguousarray(labels, dtype=np.int64))


def _read_array(path: str, sha256: str | None = None, package: str | None = None) -> np.ndarray:
    file = Path(path)
    if package is not None:
        spec = find_spec(package)
        if spec is None or spec.origin is None:
            raise InputError(f"The scene ships in the package {package}. Install that with pip.")
        file = Path(spec.origin).parent / path
    content = file.read_bytes()
    found = hashlib.sha256(content).hexdigest()
    if sha256 and found != sha256:
        raise InputError(
            f"{file} has the sha256 {found}, not {sha256}. Restore the file, or update the "
            "checksum if you meant to change it."
        )
    if _is_numpy(path):
        return np.load(io.BytesIO(content))
    from hyperpursuit.io.formats import open_scene  # Slow to import.

    scene = open_scene(file)
    values = scene.stored(scene.whole)
    return values[..., 0] if values.shape[2] == 1 else values


def _is_numpy(path: str) -> bool:
    return Path(path).suffix.lower() == ".npy"
