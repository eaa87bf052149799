"""The bound and the exact accuracy, against the distance r0 and against the dimension N."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from hyperpursuit.replication.haralick.examples import NAMES, named_examples


def curves(
    shapes: Mapping[str, float],
    r0: Mapping[str, float],
    dimensions: Sequence[int],
    points: int,
    max_dimension: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the curves against r0, and those against N."""

    def table(ns: Sequence[int], multiples: np.ndarray) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame(
                {
                    "form": NAMES[key],
                    "N": n,
                    "r0": r0[key] * multiples,
                    "bound": example.form.accuracy_bound(n, r0[key] * multiples),
                    "exact": example.form.accuracy(n, r0[key] * multiples),
                }
            )
            for n in ns
            for key, example in named_examples(n, shapes).items()
        )

    ladder = np.unique(np.geomspace(1, max_dimension, points).round().astype(int)).tolist()
    return table(dimensions, np.linspace(0, 2, points)), table(ladder, np.ones(1))
