"""What lies behind the overall accuracies: classes, confusions, rejections and band groups."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from hyperpursuit.assessment.agreement import kappa
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.intervals import summarise
from hyperpursuit.studies.jimenez.comparisons import Runs
from hyperpursuit.studies.jimenez.draws import Draws, Fit, Key
from hyperpursuit.studies.jimenez.plan import REDUCED

_CHAIN = ["experiment", "classes", "split", "features"]


def diagnostics(
    draws: Sequence[Draws],
    direct: Sequence[pd.DataFrame],
    pursuit: Sequence[pd.DataFrame],
    threshold: float,
) -> dict[str, pd.DataFrame]:
    """Return per-class accuracy, kappa, rejections, and each experiment's confusion matrices."""
    scores, cells = [], []
    for number, (own, *families) in enumerate(zip(draws, direct, pursuit, strict=True), start=1):
        table = pd.concat(families).assign(experiment=number, classes=len(own.names))
        table["kappa"] = [kappa(counts) for counts in table["counts"]]
        table["share"] = [counts[:, -1].sum() / counts.sum() for counts in table["counts"]]
        train = np.array([plan.train for plan in own.plans])
        table["if_normal"] = [
            np.average(normal_rejection(train, q, threshold), weights=counts.sum(axis=1))
            for q, counts in zip(table["n_features"], table["counts"], strict=True)
        ]
        scores.append(table)
        cells.append(
            _confusions(
                table[(table["kept"] == REDUCED) & (table["classifier"] == "ML")], own.names
            )
        )
    everything, keys = pd.concat(scores), [*_CHAIN, "kept", "classifier"]
    thresholded = everything[everything["classifier"].str.endswith("%")]
    rejected = summarise(thresholded, keys, "share").assign(nominal=threshold)
    if_normal = thresholded.groupby(keys, sort=False)["if_normal"].mean().to_numpy()
    diagonal = pd.concat(cells).query("`class` == predicted").rename(columns={"share": "accuracy"})
    confusions = {
        f"confusion{number}": own.groupby(
            ["split", "features", "class", "predicted"], sort=False, as_index=False
        )["share"].mean()
        for number, own in enumerate(cells, start=1)
    }
    return confusions | {
        "per_class": summarise(diagonal, [*_CHAIN, "class"], "accuracy"),
        "kappa": summarise(
            everything[everything["kept"] == REDUCED], [*_CHAIN, "classifier"], "kappa"
        ),
        "rejected": rejected.assign(
            if_normal=np.where(rejected["classifier"] == "ML-2%", if_normal, np.nan)
        ),
    }


def normal_rejection(n: np.ndarray, q: int, threshold: float) -> np.ndarray:
    """Return the share of a normal class that lies past its own threshold, set from n samples.

    With an estimated mean and covariance, a fresh sample's D follows an F law rather than χ².
    This holds for features that were chosen without those samples.
    """
    return stats.f.sf(stats.chi2.isf(threshold, q) * n * (n - q) / ((n**2 - 1) * q), q, n - q)


def _confusions(scores: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    rows = [
        (*chain, true, predicted, counts[i, j] / counts[i].sum())
        for *chain, counts in scores[[*_CHAIN, "counts"]].itertuples(index=False)
        for i, true in enumerate(names)
        for j, predicted in enumerate(names)
    ]
    return pd.DataFrame(rows, columns=[*_CHAIN, "class", "predicted", "share"])


def band_groups(
    scene: LabelledCube, draws: Sequence[Draws], fits: Sequence[Mapping[Key, Fit]]
) -> pd.DataFrame:
    """Return the first draw's spectra, groups and weights, and how often all draws cut where."""
    parts, bands = [], np.arange(1, scene.cube.shape[2] + 1)
    for number, (own, own_fits) in enumerate(zip(draws, fits, strict=True), start=1):
        pursuits = [
            fit.pursuit for key, fit in own_fits.items() if key[0] == own.first[0] and fit.pursuit
        ]
        spectra = zip(own.names, own.training_classes(scene), strict=True)
        series: list[tuple[str, str | None, np.ndarray]]
        series = [("spectrum", name, pixels.mean(axis=0)) for name, pixels in spectra]
        series += [
            ("group", None, np.searchsorted(pursuits[0].groups[:, 1], bands) + 1),
            ("weight", None, pursuits[0].components.sum(axis=0)),
            (
                "cut_after",
                None,
                np.mean([np.isin(bands, p.groups[:-1, 1]) for p in pursuits], axis=0),
            ),
        ]
        head = {"experiment": number, "classes": len(own.names)}
        labels = dict(zip(own.names, own.labels, strict=True))
        parts += [
            pd.DataFrame(
                head
                | {
                    "quantity": quantity,
                    "class": name,
                    "label": labels.get(name or "", 0),
                    "band": bands,
                    "amount": values,
                }
            )
            for quantity, name, values in series
        ]
    return pd.concat(parts)


def index_and_accuracy(
    runs: Runs,
    fits: Sequence[Mapping[Key, Fit]],
    scores: Sequence[pd.DataFrame],
    seeds: Sequence[int],
) -> dict[str, pd.DataFrame]:
    """Return the projection index beside PPDA's test accuracy under ML, and all band groups."""
    points, groups = [], []
    for run, run_fits, run_scores in zip(runs, fits, scores, strict=True):
        ppda = run_scores.query("features == 'PPDA' and kept == @REDUCED and classifier == 'ML'")
        accuracy = ppda.set_index(["split", "seed"])["accuracy"].to_dict()
        for (split, seed), fit in run_fits.items():
            assert fit.pursuit is not None
            key = {**run, "split": split, "seed": seed}
            groups.append(key | {"last_bands": " ".join(map(str, fit.pursuit.groups[:, 1]))})
            if seed in seeds and split == next(iter(run_fits))[0]:
                index = fit.pursuit.projection_index
                points.append(key | {"projection_index": index, "accuracy": accuracy[split, seed]})
    return {"index_accuracy": pd.DataFrame(points), "pursuit_groups": pd.DataFrame(groups)}
