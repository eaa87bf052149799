"""Sum up the panel: `auto` beside the best baseline of each case, the chains, and novelty."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.studies.comparison import names
from hyperpursuit.studies.comparison.summary import error_ratio
from hyperpursuit.studies.intervals import mean_interval

_CASE = ["scene", "protocol"]
BEST, LEFT_OUT = "best baseline", "auto, constants chosen on the other scenes"
BEST_SEEDED = "best baseline or seeded walker"


def summarise_panel(
    accuracies: Sequence[pd.DataFrame], novelty: Sequence[pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    rows = pd.concat(accuracies, ignore_index=True)
    draws = rows[rows["method"].notna()].drop(columns="constants")
    wide = draws.pivot_table("accuracy", [*_CASE, "seed"], "method", sort=False)
    best, wide[BEST] = _best_of(wide[[*names.BASELINES]])
    wide[BEST_SEEDED] = _best_of(wide[[*names.BASELINES, names.SEEDED_WALKER]])[1]
    wide[LEFT_OUT] = left_out(rows.pivot_table("accuracy", [*_CASE, "seed"], "constants"))
    by_case = draws.groupby([*_CASE, "method"], sort=False)
    means = by_case.agg(
        seeds=("seed", "size"), accuracy=("accuracy", "mean"), average=("average", "mean")
    )
    rejected = draws.groupby(_CASE, sort=False)["rejected"].mean()
    scores = pd.concat(novelty).pivot_table("auroc", "score", "scene", sort=False)
    return {
        "draws": draws,
        "means": means.reset_index(),
        "cases": pd.DataFrame(_cases(wide, best, rejected)),
        "ratios": pd.DataFrame(_ratios(wide)),
        "chains": pd.DataFrame(_chains(wide)),
        "novelty": scores.assign(Mean=scores.mean(axis=1)).reset_index(),
    }


def _best_of(accuracies: pd.DataFrame) -> tuple[pd.Series, list[float]]:
    """Return each case's best method, and that method's accuracy in each draw."""
    best = accuracies.groupby(_CASE, sort=False).mean().idxmax(axis=1)
    return best, [row[best[key[:2]]] for key, row in accuracies.iterrows()]


def left_out(accuracies: pd.DataFrame) -> pd.Series:
    """Return each draw's accuracy under the constants (columns) that suit the other scenes best."""
    logs = np.log(1 - accuracies.groupby(_CASE).mean()).groupby("scene").sum()
    chosen = (logs.sum() - logs).idxmin(axis=1)
    return pd.Series([row[chosen[key[0]]] for key, row in accuracies.iterrows()], accuracies.index)


def _cases(wide: pd.DataFrame, best: pd.Series, rejected: pd.Series) -> Iterator[dict[str, Any]]:
    for case, part in wide.groupby(_CASE, sort=False):
        gain, low, high = mean_interval(part[names.AUTO] - part[BEST])
        yield dict(
            zip(_CASE, case, strict=True), accuracy=part[names.AUTO].mean(), best=best[case],
            best_accuracy=part[BEST].mean(), gain=gain, low=low, high=high, rejected=rejected[case],
        )  # fmt: skip


def _ratios(wide: pd.DataFrame) -> Iterator[dict[str, Any]]:
    cases = [f"{scene}, {protocol}" for scene, protocol, _ in wide.index]
    table = wide.reset_index().assign(case=cases).set_index(["case", "seed"])
    pairs = [(names.AUTO, BEST), (LEFT_OUT, BEST), (names.AUTO, BEST_SEEDED)]
    pairs += [(names.AUTO, baseline) for baseline in (*names.BASELINES, names.SEEDED_WALKER)]
    for ours, baseline in pairs:
        yield {"ours": ours, "baseline": baseline, **error_ratio(table, ours, baseline)._asdict()}


def _chains(wide: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for case, part in wide.reindex(columns=names.CHAINS).groupby(_CASE, sort=False):
        gains = (part["PPDA"] - part["DA"]).dropna()
        gain, low, high = mean_interval(gains) if len(gains) > 1 else [np.nan] * 3
        yield dict(zip(_CASE, case, strict=True), **part.mean(), gain=gain, low=low, high=high)
