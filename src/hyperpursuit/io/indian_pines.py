"""Read a labelled scene from NumPy files."""

import hashlib
import io
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from hyperpursuit.errors import InputError
from hyperpursuit.splits import Scene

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


def load_indian_pines() -> Scene:
    """Return the AVIRIS Indian Pines scene (145 × 145 × 200), verified by checksum."""
    return read_scene(INDIAN_PINES)


def read_scene(files: Mapping[str, Mapping[str, str]]) -> Scene:
    """Read `files["cube"]` and `files["labels"]`: each a path, sha256 and optional package."""
    cube, labels = _read_array(**files["cube"]), _read_array(**files["labels"])
    if cube.ndim != 3 or labels.shape != cube.shape[:2]:
        raise InputError(
            f"The cube has the shape {cube.shape} and the labels {labels.shape}. "
            "They must be (rows, columns, bands) and (rows, columns)."
        )
    if not (np.isfinite(cube).all() and np.array_equal(labels, np.floor(labels))):
        raise InputError("The cube must be finite and the labels whole numbers, with no NaN.")
    return Scene(np.ascontiguousarray(cube), np.ascontiguousarray(labels, dtype=np.int64))


def _read_array(path: str, sha256: str, package: str | None = None) -> np.ndarray:
    file = Path(path)
    if package is not None:
        spec = find_spec(package)
        if spec is None or spec.origin is None:
            raise InputError(f"The scene ships in the package {package}. Install that with pip.")
        file = Path(spec.origin).parent / path
    content = file.read_bytes()
    found = hashlib.sha256(content).hexdigest()
    if found != sha256:
        raise InputError(
            f"{file} has the sha256 {found}, not {sha256}. Restore the file, or update the "
            "checksum if you meant to change it."
        )
    return np.load(io.BytesIO(content))
