"""The accuracy estimate and the confidence, beside the truth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hyperpursuit.api.classify import apply, classify
from hyperpursuit.api.result import Result
from hyperpursuit.errors import SingularCovarianceError
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.panel.protocols import ONE_VISIT, PATCHES, POINTS, draw_split

_PROTOCOLS, _BINS = (POINTS, PATCHES, ONE_VISIT), 15
# The truth is known only on the reference pixels. With a mask, those are all the ground that is
# mapped, so that the estimate and the truth are of the same ground.
_MASKED = "auto, masked"
_METHODS = ("auto", _MASKED, "da")
# An estimate flatters a map if it is this much too high.
_FLATTERY = 0.1


def estimate_draws(scene: LabelledCube, name: str, seeds: Sequence[int]) -> pd.DataFrame:
    """Classify without test labels, and then score the map on all the labels left over."""
    rows = []
    for protocol in _PROTOCOLS:
        for seed in seeds:
            train, test = draw_split(scene.labels, protocol, seed)
            plane = np.zeros_like(scene.labels)
            plane.flat[train] = scene.labels.flat[train]
            for method in _METHODS:
                key = {"scene": name, "protocol": protocol, "method": method, "seed": seed}
                try:
                    rows.append(key | _measure(scene, plane, test, method))
                except SingularCovarianceError:
                    continue
    return pd.DataFrame(rows)


def _measure(scene: LabelledCube, train: np.ndarray, test: np.ndarray, method: str) -> dict:
    mask, method = (scene.labels > 0, "auto") if method == _MASKED else (None, method)
    result, truth = classify(scene.cube, train, method=method, mask=mask), scene.labels.flat[test]
    assert isinstance(result, Result)
    estimate = result.summary["accuracy"] or {}
    found = {key: estimate.get(key, np.nan) for key in ("overall", "low", "high")}
    found["truth"] = np.mean(result.map.flat[test] == truth)
    # A chain's saved model makes the same map again.
    applied = apply(result, scene.cube, mask=mask) if method == "auto" else result
    for key, each in [("ece", result), ("ece_applied", applied)]:
        assert each.confidence is not None
        found[key] = calibration_error(each.confidence.flat[test], each.map.flat[test] == truth)
    return found


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """Return the expected calibration error (ECE), in bins of equal width."""
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return float(abs(np.bincount(bins, confidence - right)).sum() / len(right))


def summarise_estimates(draws: Sequence[pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """`flattering` is a share of all runs. The errors and `covered` are of those with a number."""
    table = pd.concat(draws, ignore_index=True)
    error = table["overall"] - table["truth"]
    runs = table.assign(
        estimated=error.notna(),
        bias=error,
        error=error.abs(),
        flattering=error > _FLATTERY,
        covered=table["truth"].between(table["low"], table["high"]).where(error.notna()),
        width=table["high"] - table["low"],
    )
    columns = ["truth", "estimated", "bias", "error", "flattering", "covered", "width"]

    def means(rows: pd.DataFrame, *by: str) -> pd.DataFrame:
        numbers = rows[[*columns, "ece", "ece_applied"]].astype(float)
        groups = numbers.groupby([rows[key] for key in by], sort=False)
        return groups.mean().assign(runs=groups.size()).reset_index()

    order = runs["protocol"].map(_PROTOCOLS.index).to_numpy().argsort(kind="stable")
    runs = runs.iloc[order]
    return {
        "draws": table,
        "estimates": pd.concat(
            [means(runs[runs["method"] == method], "method", "protocol") for method in _METHODS]
        ),
        "scenes": means(runs[runs["method"] != "da"], "scene", "method", "protocol"),
    }
