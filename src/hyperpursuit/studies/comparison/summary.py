"""Sum up the comparison: accuracies, ratios of errors, paired gains, the ablation and maps."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.studies.comparison import names
from hyperpursuit.studies.intervals import Estimate, mean_interval, summarise

_DRAW = ["group", "case", "split", "seed"]
_RATIOS = [(names.AUTO, baseline) for baseline in names.USUAL] + [
    (names.APPLIED, names.SVM),
    (names.PER_PIXEL, names.SVM),
]


def summarise_contests(
    contests: Sequence[tuple[pd.DataFrame, dict[str, np.ndarray]]],
    shown_case: str,
) -> dict[str, pd.DataFrame]:
    """Return the tables of draws, means, ratios, gains, ablation and maps."""
    draws = pd.concat([table for table, _ in contests], ignore_index=True)
    wide = draws.pivot_table("accuracy", _DRAW, "method", sort=False)
    main = draws[draws["method"].isin([*names.OURS, *names.USUAL])]
    means = summarise(main, ["case", "split", "method"], "accuracy")
    means["average"] = summarise(main, ["case", "split", "method"], "average")["average"]
    maps = ChainMap(
        *(
            m
            for table, m in contests
            if [*table.loc[0, ["case", "split"]]] == [shown_case, "fields"]
        )
    )
    shown = (names.LABELS, names.TRAINING, *names.USUAL, *names.OURS[::-1])
    lines = pd.concat({name: pd.DataFrame(maps[name]) for name in shown}, names=["map", "row"])
    return {
        "draws": draws,
        "means": means,
        "ratios": pd.DataFrame(_ratios(wide.loc[names.REAL])),
        "gains": pd.DataFrame(_gains(wide)),
        "ablation": pd.DataFrame(_ablation(wide)),
        "maps": lines.reset_index(),
    }


def error_ratio(accuracies: pd.DataFrame, ours: str, theirs: str) -> Estimate:
    """Return the geometric mean over cases of the ratio of mean errors.

    The interval is Student's t over the seeds, for the linearised logarithm of that.
    """
    errors = 1 - accuracies[[ours, theirs]]
    means = errors.groupby("case").transform("mean")
    terms = np.log(means) + errors / means
    logs = mean_interval((terms[ours] - terms[theirs]).groupby("seed").mean())
    return Estimate(*np.exp(logs).tolist())


def _ratios(real: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for split, part in real.groupby("split"):
        for ours, baseline in _RATIOS:
            ratio = error_ratio(part, ours, baseline)
            yield {"split": split, "ours": ours, "peer": baseline, **ratio._asdict()}


def _gains(wide: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for (case, split), part in wide.groupby(["case", "split"], sort=False):
        for other in (*names.USUAL, names.PER_PIXEL):
            gain = mean_interval(part[names.AUTO] - part[other])
            yield {"case": case, "split": split, "over": other, **gain._asdict()}


def _ablation(wide: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for (group, split), part in wide.groupby(["group", "split"], sort=False):
        for method in (column for column in wide if column.startswith("without ")):
            ratio = error_ratio(part, method, names.AUTO)
            yield {"group": group, "split": split, "method": method, **ratio._asdict()}
