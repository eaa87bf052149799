"""Sum up the comparison: accuracies, ratios of errors, paired gains, the ablation and maps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hyperpursuit.studies.comparison import names
from hyperpursuit.studies.intervals import Estimate, mean_interval, summarise

_DRAW = ["group", "case", "split", "seed"]


def summarise_contests(
    contests: Sequence[tuple[pd.DataFrame, Mapping[str, np.ndarray]]],
    targets: Sequence[Mapping[str, Any]],
    shown_case: str,
) -> dict[str, pd.DataFrame]:
    """Return the tables of draws, means, ratios, gains, ablation and maps."""
    draws = pd.concat([table for table, _ in contests], ignore_index=True)
    wide = draws.pivot_table("accuracy", _DRAW, "method", sort=False)
    main = draws[draws["method"].isin([*names.OURS, *names.PEERS])]
    means = summarise(main, ["case", "split", "method"], "accuracy")
    means["average"] = summarise(main, ["case", "split", "method"], "average")["average"]
    maps = next(
        maps
        for table, maps in contests
        if tuple(table.loc[0, ["case", "split"]]) == (shown_case, "fields")
    )
    lines = pd.concat({name: pd.DataFrame(m) for name, m in maps.items()}, names=["map", "row"])
    return {
        "draws": draws,
        "means": means,
        "ratios": pd.DataFrame(_ratios(wide.loc[names.REAL], targets)),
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


def _ratios(real: pd.DataFrame, targets: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    for split, part in real.groupby("split"):
        for target in targets:
            ratio, limit = error_ratio(part, target["ours"], target["peer"]), target.get(split)
            yield {
                "split": split,
                "ours": target["ours"],
                "peer": target["peer"],
                **ratio._asdict(),
                "target": limit,
                "outcome": limit and ("met" if ratio.value <= limit else "missed"),
            }


def _gains(wide: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for (case, split), part in wide.groupby(["case", "split"], sort=False):
        for other in (*names.PEERS, names.PER_PIXEL):
            gain = mean_interval(part[names.AUTO] - part[other])
            yield {"case": case, "split": split, "over": other, **gain._asdict()}


def _ablation(wide: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for (group, split), part in wide.groupby(["group", "split"], sort=False):
        for method in (column for column in wide if column.startswith("without ")):
            whole = names.PER_PIXEL if method == f"without {names.ADOPTION}" else names.AUTO
            ratio = error_ratio(part, method, whole)
            yield {"group": group, "split": split, "method": method, **ratio._asdict()}
