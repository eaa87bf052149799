"""A map's accuracy, in the terms of remote sensing."""

from typing import Any

import numpy as np

from hyperpursuit.assessment.agreement import confusion_counts, kappa, overall_accuracy
from hyperpursuit.core.legend import Legend
from hyperpursuit.errors import InputError
from hyperpursuit.kernels.constants import NO_DATA


def accuracy_of(truth: np.ndarray, decisions: np.ndarray, legend: Legend) -> dict[str, Any]:
    """Score decisions against class numbers, which may hold classes that the model lacks.

    No-data pixels are left out. Rejected ones count as errors, except in `overall_accepted`.
    """
    known = decisions != NO_DATA
    if not known.any():
        raise InputError("Every test pixel is nodata in the scene. Check the test labels.")
    numbers = np.union1d(legend.numbers, np.unique(truth[known]))
    predicted = np.array([*legend.numbers, 0], np.int32)[decisions[known]]
    counts = confusion_counts(truth[known], predicted, numbers)
    right, rejected = np.diag(counts), int(counts[:, -1].sum())
    producers = [_share(r, n) for r, n in zip(right, counts.sum(axis=1), strict=True)]
    users = [_share(r, n) for r, n in zip(right, counts.sum(axis=0), strict=False)]
    certain = counts.max() == right.sum() == counts.sum()  # One class alone has no kappa.
    return {
        "pixels": int(counts.sum()),
        "rejected": rejected,
        "nodata": int(np.sum(~known)),
        "overall": overall_accuracy(counts),
        "overall_accepted": _share(right.sum(), counts.sum() - rejected),
        "average": float(np.mean([share for share in producers if share is not None])),
        "kappa": None if certain else kappa(counts),
        "classes": [
            {"number": int(number), "pixels": int(row.sum()), "producers": producer, "users": user}
            for number, row, producer, user in zip(numbers, counts, producers, users, strict=True)
        ],
        "confusion": counts.tolist(),
    }


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None
