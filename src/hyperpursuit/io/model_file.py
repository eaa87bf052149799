"""The model file: a NumPy .npz archive of arrays and one JSON text (docs/formats.md)."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.auto.spatial import Neighbourhood
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.model import Model
from hyperpursuit.core.scores import ClassScores
from hyperpursuit.core.statistics import MAX_CLASSES, MAX_FEATURES
from hyperpursuit.elliptical import Normal, PearsonVII
from hyperpursuit.errors import InputError
from hyperpursuit.io.formats import require_file
from hyperpursuit.io.labels import MAX_LABEL
from hyperpursuit.io.signature import Signature

FORMAT, VERSION = "hyperpursuit-model", 1
_MAX_BYTES = 2**32
_MAX_STEPS = 100


class SavedModel(NamedTuple):
    """A model, with what is needed to apply it to another scene and to say what it is."""

    model: Model
    legend: Legend
    signature: Signature
    method: dict[str, Any]


class _NewerFormat(Exception):
    pass


def model_bytes(saved: SavedModel) -> bytes:
    model, step = saved.model, saved.model.spatial
    arrays: dict[str, Any] = {
        "bands": model.bands,
        "centre": model.centre,
        "components": model.components,
    }
    for place, scores in enumerate(model.mixture):
        for name in ("bands", "means", "whiteners", "priors"):
            arrays[f"scores{place}_{name}"] = getattr(scores, name)
    spatial = None
    if step is not None:
        kind = "echo" if isinstance(step, EchoStep) else "neighbourhood"
        spatial = {"kind": kind, **asdict(step)}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "method": saved.method,
        "legend": saved.legend._asdict(),
        "signature": saved.signature._asdict(),
        "pearson_m": [getattr(scores.form, "m", None) for scores in model.mixture],
        "temperature": model.temperature,
        "threshold": model.threshold,
        "spatial": spatial,
    }
    buffer = io.BytesIO()
    np.savez(buffer, header=json.dumps(header, default=np.ndarray.tolist), **arrays)
    return buffer.getvalue()


def load_model(path: Path) -> SavedModel:
    """Read and check a model file. The compiled kernels trust every index in it."""
    require_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            _require(sum(member.file_size for member in archive.infolist()) < _MAX_BYTES)
            _require(archive.testzip() is None)
        with np.load(path, allow_pickle=False) as arrays:
            return _parse(json.loads(arrays["header"].item()), arrays)
    except _NewerFormat as error:
        raise InputError(
            f"{path} has model format {error}, newer than {VERSION}. Upgrade hyperpursuit."
        ) from None
    except PermissionError:
        raise
    except Exception as error:  # Damage can surface as nearly any exception.
        raise InputError(
            f"{path} is damaged, or is no model file. Make it again with classify --save-model."
        ) from error


def _parse(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> SavedModel:
    _require(header["format"] == FORMAT and header["version"] >= 1)
    if header["version"] > VERSION:
        raise _NewerFormat(header["version"])
    legend, signature = Legend(**header["legend"]), Signature(**header["signature"])
    n_classes = len(legend.numbers)
    _require(2 <= n_classes <= MAX_CLASSES and signature.n_bands <= MAX_FEATURES)
    _require(all(type(number) is int and 0 < number <= MAX_LABEL for number in legend.numbers))
    _require(len(legend.names) == n_classes and all(type(name) is str for name in legend.names))
    _floats(legend.colours, n_classes, 3), _floats(signature.brightness, 2)
    if signature.wavelengths is not None:
        _floats(signature.wavelengths, signature.n_bands)
    bands = _indices(arrays["bands"], signature.n_bands)
    n_features, mixture = len(arrays["components"]), []
    for place, m in enumerate(header["pearson_m"]):
        used = _indices(arrays[f"scores{place}_bands"], n_features)
        whiteners = _floats(arrays[f"scores{place}_whiteners"], n_classes, len(used), len(used))
        priors = _floats(arrays[f"scores{place}_priors"], n_classes)
        _require(priors.min() > 0 and np.einsum("cii->ci", whiteners).min() > 0)
        means = _floats(arrays[f"scores{place}_means"], n_classes, len(used))
        form = Normal() if m is None else PearsonVII(float(m))
        mixture.append(ClassScores(used, means, whiteners, priors, form))
    threshold = header["threshold"]
    _require(
        bool(mixture) and header["temperature"] > 0 and (threshold is None or 0 < threshold < 1)
    )
    model = Model(
        bands,
        _floats(arrays["centre"], len(bands)),
        _floats(arrays["components"], n_features, len(bands)),
        tuple(mixture),
        header["temperature"],
        threshold,
        _spatial_step(header["spatial"], n_features),
    )
    return SavedModel(model, legend, signature, dict(header["method"]))


def _spatial_step(stored: Any, n_features: int) -> EchoStep | Neighbourhood | None:
    if stored is None:
        return None
    settings = {name: value for name, value in stored.items() if name != "kind"}
    if stored["kind"] == "echo":
        return EchoStep(**settings)
    weights = _floats(settings["edge_weights"], min(len(settings["edge_weights"]), n_features))
    step = replace(Neighbourhood(**settings), edge_weights=weights)
    _require(stored["kind"] == "neighbourhood" and step.label_pull >= 0)
    _require(
        all(
            type(n) is int and 0 <= n <= _MAX_STEPS
            for n in (step.feature_steps, step.posterior_steps)
        )
    )
    return step


def _floats(values: Any, *shape: int) -> np.ndarray:
    array = np.ascontiguousarray(values, float)
    _require(array.shape == shape and bool(np.isfinite(array).all()))
    return array


def _indices(array: np.ndarray, count: int) -> np.ndarray:
    _require(
        array.ndim == 1 and array.dtype.kind == "i" and 0 <= array.min() <= array.max() < count
    )
    return array


def _require(condition: bool) -> None:
    if not condition:
        raise InputError("The model's parts do not fit together.")
