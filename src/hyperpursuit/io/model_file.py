"""The model file: a NumPy .npz archive of arrays and one JSON text (docs/formats.md)."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hyperpursuit.auto.bad_values import BadValues
from hyperpursuit.auto.ellipsoids import Ellipsoids
from hyperpursuit.auto.ensemble import EVIDENCE, Ensemble
from hyperpursuit.auto.features import Polar
from hyperpursuit.auto.kernel_ridge import KernelRidge
from hyperpursuit.auto.novelty import Novelty
from hyperpursuit.auto.spatial import Smoothing
from hyperpursuit.core.calibration import Calibration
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

FORMAT, VERSION = "hyperpursuit-model", 2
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
    pearson_m = _store_mixture(model.mixture, "scores", arrays)
    if model.reference:
        arrays |= {f"reference_{name}": a for name, a in model.reference._asdict().items()}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "legend": model.legend._asdict(),
        "signature": model.metadata._asdict(),
        "pearson_m": pearson_m,
        "temperature": model.temperature,
        "threshold": model.threshold,
        "spatial": _store_step(model.spatial, arrays),
        "assign_all": model.assign_all,
        "calibration": model.calibration and model.calibration._asdict(),
    }
    buffer = io.BytesIO()
    np.savez(buffer, header=json.dumps(header, default=np.ndarray.tolist), **arrays)
    return buffer.getvalue()


def _pearson_m(form: Form) -> float | None:
    if type(form) not in (Normal, PearsonVII):
        raise InputError(f"A model file cannot hold the form {form}. Use Normal or PearsonVII.")
    return getattr(form, "m", None)


def _store_mixture(
    mixture: Sequence[ClassScores], prefix: str, arrays: dict[str, Any]
) -> list[float | None]:
    """Add to `arrays`, and return the rest, for the header. So does `_store_step`."""
    for place, scores in enumerate(mixture):
        for name in ("bands", "means", "whiteners", "priors"):
            arrays[f"{prefix}{place}_{name}"] = getattr(scores, name)
    return [_pearson_m(scores.form) for scores in mixture]


def _store_step(step: Any, arrays: dict[str, Any]) -> dict[str, Any] | None:
    if not isinstance(step, Ensemble):
        kind = "echo" if isinstance(step, EchoStep) else "neighbourhood"
        return step and {"kind": kind, **asdict(step)}
    arrays |= {f"bad_values_{name}": part for name, part in step.bad_values._asdict().items()}
    for place, kernel in enumerate(step.kernels):
        arrays |= {f"kernel{place}_{name}": part for name, part in asdict(kernel).items()}
    ellipsoids = [
        {
            "pearson_m": _store_mixture(each.mixture, f"ellipsoids{place}_", arrays),
            "temperature": each.temperature,
        }
        for place, each in enumerate(step.ellipsoids)
    ]
    plain = ("edge_weights", "spatial", "log_counts", "weights", "log_priors")
    return {
        "kind": "ensemble",
        **{name: getattr(step, name) for name in plain},
        "polar": asdict(step.polar),
        "ellipsoids": ellipsoids,
        "novelty_m": _store_mixture(step.novelty.models, "novelty", arrays),
        "novelty_limits": step.novelty.limits,
    }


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
    n_features, threshold = len(arrays["components"]), header["threshold"]
    mixture = _mixture(arrays, "scores", header["pearson_m"], n_classes, n_features)
    step: EchoStep | Smoothing | Ensemble | None = None
    if (stored := header["spatial"]) and stored["kind"] == "ensemble":
        step = _ensemble(stored, arrays, len(bands), n_features, n_classes)
    elif stored:
        step = _spatial_step(stored, n_features)
    _require(bool(mixture) != isinstance(step, Ensemble))
    _require(header["temperature"] > 0 and (threshold is None or 0 < threshold < 1))
    return Model(
        bands,
        _floats(arrays["centre"], len(bands)),
        _floats(arrays["components"], n_features, len(bands)),
        tuple(mixture),
        legend,
        dict(header["method"]),
        header["temperature"],
        threshold,
        step,
        metadata,
        assign_all=bool(header.get("assign_all")),
        calibration=_calibration(header.get("calibration")),
        reference=_reference(arrays, len(bands)),
    )


def _calibration(stored: Any) -> Calibration | None:
    if stored is None:
        return None
    intercept, slope = _floats([stored["intercept"], stored["slope"]], 2).tolist()
    return Calibration(intercept, slope, bool(stored["measured"]))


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


def _mixture(
    arrays: Mapping[str, np.ndarray],
    prefix: str,
    pearson_m: Sequence[float | None],
    n_classes: int,
    n_features: int,
) -> list[ClassScores]:
    mixture = []
    for place, m in enumerate(pearson_m):
        used = _indices(arrays[f"{prefix}{place}_bands"], n_features)
        whiteners = _floats(arrays[f"{prefix}{place}_whiteners"], n_classes, len(used), len(used))
        priors = _floats(arrays[f"{prefix}{place}_priors"], n_classes)
        _require(priors.min() > 0 and np.einsum("cii->ci", whiteners).min() > 0)
        means = _floats(arrays[f"{prefix}{place}_means"], n_classes, len(used))
        form = Normal() if m is None else PearsonVII(float(m))
        mixture.append(ClassScores(used, means, whiteners, priors, form))
    return mixture


def _spatial_step(stored: Mapping[str, Any], n_features: int) -> EchoStep | Smoothing:
    if stored["kind"] == "echo":
        return EchoStep(**{name: value for name, value in stored.items() if name != "kind"})
    steps = stored["feature_steps"], stored["posterior_steps"]
    _require(stored["kind"] == "neighbourhood")
    _require(all(type(n) is int and 0 <= n <= _MAX_STEPS for n in steps))
    return Smoothing(_edge_weights(stored, n_features), *steps)


def _edge_weights(stored: Mapping[str, Any], n_features: int) -> np.ndarray:
    return _floats(stored["edge_weights"], min(len(stored["edge_weights"]), n_features))


def _ensemble(
    stored: Mapping[str, Any],
    arrays: Mapping[str, np.ndarray],
    n_bands: int,
    n_features: int,
    n_classes: int,
) -> Ensemble:
    limits, width = np.ascontiguousarray(arrays["bad_values_limits"], float), n_features + 1
    mean = _floats(arrays["bad_values_mean"], n_bands)
    precision = _floats(arrays["bad_values_precision"], n_bands, n_bands)
    polar, kernels = Polar(**stored["polar"]), []
    _require(limits.shape == (3, n_bands) and polar.unit > 0)
    _require(type(polar.n_lone) is int and 0 <= polar.n_lone < n_features)
    for place in range(3):
        metric, anchors, weights = (
            arrays[f"kernel{place}_{name}"] for name in ("metric", "anchors", "weights")
        )
        _require(anchors.size > 0)
        kernels.append(
            KernelRidge(
                _floats(metric, len(metric), width),
                _floats(anchors, len(anchors), len(metric)),
                _floats(weights, len(anchors), n_classes),
            )
        )
    ellipsoids = [
        Ellipsoids(
            _mixture(arrays, f"ellipsoids{place}_", each["pearson_m"], n_classes, width),
            each["temperature"],
        )
        for place, each in enumerate(stored["ellipsoids"])
    ]
    novelty = _mixture(arrays, "novelty", stored["novelty_m"], n_classes, width)
    _require(len(ellipsoids) == len(novelty) == 2)
    _require(all(each.mixture and each.temperature > 0 for each in ellipsoids))
    rebuild = _floats(polar.rebuild, len(polar.rebuild), width)
    return Ensemble(
        BadValues(limits, mean, precision),
        Polar(polar.n_lone, rebuild, _floats(polar.origin, n_features), polar.unit),
        _edge_weights(stored, n_features),
        bool(stored["spatial"]),
        kernels,
        ellipsoids,
        _floats(stored["log_counts"], n_classes),
        _floats(stored["weights"], len(EVIDENCE)),
        _floats(stored["log_priors"], n_classes),
        Novelty(novelty, _floats(stored["novelty_limits"], 2)),
    )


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
