"""The model file: a NumPy .npz archive of arrays and one JSON text (docs/formats.md)."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hyperpursuit.auto.spatial import Neighbourhood
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import MAX_LABEL
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.metadata import SceneMetadata
from hyperpursuit.core.model import Model
from hyperpursuit.core.reference import Reference
from hyperpursuit.core.scores import ClassScores
from hyperpursuit.core.statistics import MAX_CLASSES, MAX_FEATURES
from hyperpursuit.elliptical import Form, Normal, PearsonVII
from hyperpursuit.errors import InputError
from hyperpursuit.io.atomic import check_outputs, write_together
from hyperpursuit.io.formats import FilePath
from hyperpursuit.io.rasters import require_file

FORMAT, VERSION = "hyperpursuit-model", 1
_MAX_BYTES = 2**32
_MAX_STEPS = 100


class _NewerFormat(Exception):
    pass


def save_model(model: Any, path: FilePath) -> None:
    """Store a model, for `apply` in Python or on the command line.

    Parameters
    ----------
    model : Model, Result or AutoClassifier
    path : path

    Examples
    --------
    >>> hp.save_model(hp.AutoClassifier().fit(cube, labels), "model.npz")
    >>> hp.apply("model.npz", "scene.tif").map.shape
    (20, 30)
    """
    check_outputs([Path(path)], [])
    write_together({Path(path): model_bytes(as_model(model))})


def as_model(source: Any) -> Model:
    """Return the model of a file, a result or a fitted `AutoClassifier`."""
    if isinstance(source, str | PathLike):
        return load_model(source)
    model = getattr(source, "model", getattr(source, "model_", source))
    if not isinstance(model, Model):
        raise InputError(
            f"{source!r:.60} is no fitted model. Give the result of `classify`, a model file, or "
            "a fitted AutoClassifier."
        )
    return model


def model_bytes(model: Model) -> bytes:
    assert model.metadata is not None
    arrays: dict[str, Any] = {
        "bands": model.bands,
        "centre": model.centre,
        "components": model.components,
    }
    for place, scores in enumerate(model.mixture):
        for name in ("bands", "means", "whiteners", "priors"):
            arrays[f"scores{place}_{name}"] = getattr(scores, name)
    if model.reference:
        arrays |= {f"reference_{name}": a for name, a in model.reference._asdict().items()}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "legend": model.legend._asdict(),
        "signature": model.metadata._asdict(),
        "pearson_m": [_pearson_m(scores.form) for scores in model.mixture],
        "temperature": model.temperature,
        "threshold": model.threshold,
        "spatial": _stored_step(model.spatial),
    }
    buffer = io.BytesIO()
    np.savez(buffer, header=json.dumps(header, default=np.ndarray.tolist), **arrays)
    return buffer.getvalue()


def _pearson_m(form: Form) -> float | None:
    if type(form) not in (Normal, PearsonVII):
        raise InputError(f"A model file cannot hold the form {form}. Use Normal or PearsonVII.")
    return getattr(form, "m", None)


def _stored_step(step: Any) -> dict[str, Any] | None:
    if not isinstance(step, Neighbourhood):
        return step and {"kind": "echo", **asdict(step)}
    settings = asdict(step)
    return {"kind": "neighbourhood", "label_pull": settings.pop("propagation_weight"), **settings}


def load_model(path: FilePath) -> Model:
    """Read and check a model file.

    Parameters
    ----------
    path : path
        Written by `save_model` or by `classify`, in this release or an earlier one.

    Returns
    -------
    Model

    Examples
    --------
    >>> _ = hp.classify(cube, labels, method="da", save_model="model.npz")
    >>> hp.load_model("model.npz").legend.numbers
    [1, 2]
    """
    require_file(path := Path(path))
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
            f"{path} is damaged, or is no model file. Make it again with `save_model`."
        ) from error


def _parse(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Model:
    """Check everything, as the compiled kernels trust every index."""
    _require(header["format"] == FORMAT and header["version"] >= 1)
    if header["version"] > VERSION:
        raise _NewerFormat(header["version"])
    legend, metadata = Legend(**header["legend"]), SceneMetadata(**header["signature"])
    n_classes = len(legend.numbers)
    _require(2 <= n_classes <= MAX_CLASSES and metadata.n_bands <= MAX_FEATURES)
    _require(all(type(number) is int and 0 <= number <= MAX_LABEL for number in legend.numbers))
    _require(len(legend.names) == n_classes and all(type(name) is str for name in legend.names))
    _floats(legend.colours, n_classes, 3), _floats(metadata.brightness, 2)
    for values in (metadata.wavelengths, metadata.scales, metadata.offsets):
        if values is not None:
            _floats(values, metadata.n_bands)
    _require(all(metadata.scales or ()))
    if (names := metadata.band_names) is not None:
        _require(len(names) == metadata.n_bands and all(type(name) is str for name in names))
    bands = _indices(arrays["bands"], metadata.n_bands)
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
    return Model(
        bands,
        _floats(arrays["centre"], len(bands)),
        _floats(arrays["components"], n_features, len(bands)),
        tuple(mixture),
        legend,
        dict(header["method"]),
        header["temperature"],
        threshold,
        _spatial_step(header["spatial"], n_features),
        metadata,
        reference=_reference(arrays, len(bands)),
    )


def _reference(arrays: Mapping[str, np.ndarray], n_bands: int) -> Reference | None:
    if "reference_axes" not in arrays:
        return None
    stored = Reference(*(arrays[f"reference_{name}"] for name in Reference._fields))
    (count, n_axes), n = stored.means.shape, stored.n_leading
    _require(0 < n <= n_axes and np.einsum("cii->ci", stored.whiteners).min() > 0)
    shapes = (
        [n_bands],
        [n_axes, n_bands],
        [count, n_bands],
        [count, n_axes],
        [count, n, n],
        [n_bands],
    )
    return Reference(*(_floats(a, *shape) for a, shape in zip(stored, shapes, strict=True)))


def _spatial_step(stored: Any, n_features: int) -> EchoStep | Neighbourhood | None:
    if stored is None:
        return None
    settings = {name: value for name, value in stored.items() if name != "kind"}
    if stored["kind"] == "echo":
        return EchoStep(**settings)
    weights = _floats(settings["edge_weights"], min(len(settings["edge_weights"]), n_features))
    step = Neighbourhood(
        weights, stored["feature_steps"], stored["posterior_steps"], stored["label_pull"]
    )
    _require(stored["kind"] == "neighbourhood" and step.propagation_weight >= 0)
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
