"""Measure the damage, and its effect on common classifiers and on projection pursuit."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from hyperpursuit.bhattacharyya import bhattacharyya
from hyperpursuit.estimators.classifiers import GaussianClassifier
from hyperpursuit.estimators.extractors import ProjectionPursuit
from hyperpursuit.io.indian_pines import load_indian_pines
from hyperpursuit.splits import ClassPlan, random_split
from hyperpursuit.studies.intervals import summarise

# Those of Fig 18.
_CLASSES = (3, 2, 10, 11, 6, 5, 14, 8)


def evidence() -> dict[str, pd.DataFrame]:
    """Count each byte, and the damaged values of each band; list the principal variances."""
    pixels, _ = _versions()
    counts = [
        pd.DataFrame(
            {"part": part, "byte": np.arange(256)}
            | {
                name: np.bincount((v >> shift).ravel() % 256, None, 256)
                for name, v in pixels.items()
            }
        )
        for part, shift in [("low", 0), ("high", 8)]
    ]
    hit = pixels["repaired"] != pixels["distributed"]
    # The pixel shown has the median number of damaged values, among those that have any.
    hits = hit.sum(axis=1)
    shown = np.argmax(hits == int(np.median(hits[hits > 0])))
    numbers = np.arange(hit.shape[1]) + 1
    bands = {"band": numbers, "damaged_share": hit.mean(axis=0)}
    variances = {name: np.linalg.eigvalsh(np.cov(v.T))[::-1] for name, v in pixels.items()}
    return {
        "bytes": pd.concat(counts),
        "bands": pd.DataFrame(bands | {name: values[shown] for name, values in pixels.items()}),
        "components": pd.DataFrame(
            {"components": numbers} | {name: v.cumsum() / v.sum() for name, v in variances.items()}
        ),
    }


def classifiers(seeds: Sequence[int]) -> pd.DataFrame:
    """Score four classifiers on the same random pixels of both cubes. No setting is tuned."""
    (pixels, labels), rows = _versions(), []
    plans = [ClassPlan(label, 100, 200) for label in _CLASSES]
    for seed in seeds:
        training, test = random_split(labels, plans, np.random.default_rng(seed))
        models = {
            "an SVM": make_pipeline(StandardScaler(), SVC(C=100)),
            "a random forest": RandomForestClassifier(50, random_state=seed),
            "LDA": LinearDiscriminantAnalysis(),
            "QDA": make_pipeline(PCA(20, svd_solver="covariance_eigh"), GaussianClassifier()),
        }
        for name, model in models.items():
            scores = {
                cube: model.fit(X[training].astype(float), labels.flat[training]).score(
                    X[test].astype(float), labels.flat[test]
                )
                for cube, X in pixels.items()
            }
            rows.append({"classifier": name} | scores)
    draws = pd.DataFrame(rows).eval("gain = repaired - distributed")
    draws = draws.melt("classifier", var_name="quantity")
    return summarise(draws, ["classifier", "quantity"], "value")


def mechanism(seeds: Sequence[int], n_features: int) -> pd.DataFrame:
    """Let projection pursuit choose its features on one cube, and use them on another.

    If the damage misleads the choice, features chosen on the damaged cube do badly on the repaired
    one too. The cube `scattered` has as many damaged values in each band, but in pixels drawn at
    random. It attracts the choice only if damage does so without differing between the classes.
    `cost` is the accuracy lost beside the features that were chosen on the repaired cube.
    """
    (pixels, labels), rows = _versions(), []
    losses = pixels["repaired"] - pixels["distributed"]
    plans = [ClassPlan(label, 220, 200) for label in _CLASSES]
    for seed in seeds:
        rng = np.random.default_rng(seed)
        split = random_split(labels, plans, rng)
        used, count = np.concatenate(split), len(split.train)
        y, truth = np.split(labels.flat[used], [count])
        cubes = {name: values[used].astype(float) for name, values in pixels.items()}
        cubes["scattered"] = cubes["repaired"] - rng.permuted(losses[used], axis=0)
        damaged = losses[split.train].any(axis=0)
        for chosen_on, values in cubes.items():
            weights = ProjectionPursuit(n_features).fit(values[:count], y).components_
            for used_on in cubes:
                training, test = np.split(cubes[used_on] @ weights.T, [count])
                rows.append(
                    {
                        "seed": seed,
                        "chosen_on": chosen_on,
                        "used_on": used_on,
                        "damaged_weight": np.sum(weights[:, damaged] ** 2) / np.sum(weights**2),
                        **_index_terms(training, y),
                        "accuracy": GaussianClassifier().fit(training, y).score(test, truth),
                    }
                )
    draws = pd.DataFrame(rows)
    best = draws["accuracy"].where(draws["chosen_on"] == "repaired")
    draws["cost"] = best.groupby([draws.pop("seed"), draws["used_on"]]).transform("max")
    draws["cost"] -= draws["accuracy"]
    draws = draws.melt(["chosen_on", "used_on"], var_name="quantity")
    return summarise(draws, ["quantity", "chosen_on", "used_on"], "value")


def _versions() -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Return the pixels of both cubes, and the labels."""
    distributed, repaired = load_indian_pines(repaired=False), load_indian_pines()
    scenes = {"distributed": distributed, "repaired": repaired}
    pixels = {name: s.cube.reshape(s.labels.size, -1) for name, s in scenes.items()}
    return pixels, repaired.labels


def _index_terms(features: np.ndarray, y: np.ndarray) -> dict[str, float]:
    """Return the terms of the projection index, the closest classes' Bhattacharyya distance."""
    groups = [features[y == label] for label in np.unique(y)]
    moments = [(group.mean(axis=0), np.cov(group.T)) for group in groups]
    means, covariances = min((bhattacharyya(*a, *b) for a, b in combinations(moments, 2)), key=sum)
    return {"mean_term": means, "covariance_term": covariances}
