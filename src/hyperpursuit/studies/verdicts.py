"""The rules that turn a measurement, or an erratum's worked example, into a verdict."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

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


class Erratum(NamedTuple):
    """What the paper prints, what is right, and what each gives in an example.

    `claim` is the printed statement in plain words. `as_printed` and `as_corrected` may hold
    LaTeX between dollar signs. A statement passes if its number stands in `relation` to
    `reference`, which is worked out without either. `tolerance` is the reference's own
    uncertainty. `ocr` is our judgement of whether a damaged scan could be the cause.
    """

    id: str
    topic: str
    claim: str
    as_printed: str
    as_corrected: str
    ocr: Literal["likely", "possible", "unlikely", "no"]
    example: str
    printed: float
    corrected: float
    reference: float
    relation: Literal["equals", "at least"] = "equals"
    tolerance: float = 0.0


def errata_claims(evidence: Evidence, source: str, standards: Standards) -> Iterator[Judged]:
    for row in evidence[source].itertuples():
        slack = row.tolerance + standards.formula_tolerance * abs(row.reference)
        excesses = row.printed - row.reference, row.corrected - row.reference
        one_sided = row.relation == "at least"
        passes = (excess >= -slack and (one_sided or excess <= slack) for excess in excesses)
        target = "at least 0" if one_sided else "0"
        yield Judged(
            row.id,
            row.claim + ocr_note(row.ocr),
            source,
            f"For {row.example}: the printed value less the reference is {target}",
            Estimate(excesses[0], excesses[0] - row.tolerance, excesses[0] + row.tolerance),
            formula_verdict(*passes),
        )
