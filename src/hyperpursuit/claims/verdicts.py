"""The rules that turn a measurement into a verdict."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from hyperpursuit.studies.intervals import Estimate

# Result tables, keyed by their path under results/, less ".csv".
Evidence = Mapping[str, pd.DataFrame]

MEANINGS = {
    "reproduced": "The measurement, with its whole interval, meets the criterion.",
    "not reproduced": "The measurement, with its whole interval, misses the criterion.",
    "inconclusive": "The interval lies on both sides of the criterion.",
    "choice-dependent": "It holds under one of the paper's open choices, and fails under another.",
    "corrected": "The printed version fails, and ours passes.",
    "illustrated": "It holds on parameters that we chose, so it is shown and not confirmed.",
}
_BY_OUTCOME = {"holds": "reproduced", "fails": "not reproduced", "unclear": "inconclusive"}


class Standards(NamedTuple):
    """The config's `claims`."""

    substantial_gain: float
    formula_tolerance: float
    standard_errors: float


class Judged(NamedTuple):
    """One row of the ledger."""

    id: str
    claim: str
    evidence: str
    criterion: str
    estimate: Estimate
    verdict: str


def measured(
    id: str,
    claim: str,
    evidence: str,
    quantity: str,
    value: Estimate | float,
    *,
    above: float = -np.inf,
    below: float = np.inf,
    reconstructed: bool = False,
    alternatives: Iterable[Estimate] = (),
) -> Judged:
    """Judge a claim that a quantity lies between limits.

    `alternatives` are the same quantity under the choices that the paper leaves open.
    """
    estimate = value if isinstance(value, Estimate) else Estimate.exact(value)
    limits = [
        f"{side} {limit:g}"
        for side, limit in [("above", above), ("below", below)]
        if np.isfinite(limit)
    ]
    verdict = _BY_OUTCOME[estimate.outcome(above, below)]
    if {"holds", "fails"} <= {other.outcome(above, below) for other in [estimate, *alternatives]}:
        verdict = "choice-dependent"
    elif reconstructed and verdict == "reproduced":
        verdict = "illustrated"
    return Judged(id, claim, evidence, f"{quantity} is {' and '.join(limits)}", estimate, verdict)


def formula_verdict(printed_passes: bool, ours_passes: bool) -> str:
    """Judge a printed formula beside our own. If ours fails, the check itself is in doubt."""
    if not ours_passes:
        return "inconclusive" if printed_passes else "not reproduced"
    return "reproduced" if printed_passes else "corrected"


def ocr_note(likelihood: str) -> str:
    """Return what a claim's text must add if a damaged scan could be the cause."""
    notes = {
        "likely": " (the fault is probably OCR damage)",
        "possible": " (the fault may be OCR damage)",
    }
    return notes.get(likelihood, "")
