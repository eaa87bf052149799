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
    "choice-dependent": "It holds under one choice that the authors could have made, and fails "
    "under another.",
    "illustrated": "It holds on parameters that we chose, so it is shown and not confirmed.",
    "corrected": "The paper is wrong: the printed version fails, and ours passes.",
    "scan error": "Our scanned text is wrong, and the original may well be right.",
    "needs a condition": "It is right only under a condition that the paper leaves unsaid.",
    "remark": "The paper is right, and we add a note for its readers.",
    "see erratum": "It fails as printed, through a fault that another row counts.",
}
# The four kinds of erratum, and the verdict on each once its example bears it out.
ERRATA_KINDS = {
    "error": "corrected",
    "scan": "scan error",
    "condition": "needs a condition",
    "remark": "remark",
}
_BY_OUTCOME = {"holds": "reproduced", "fails": "not reproduced", "unclear": "inconclusive"}


class Standards(NamedTuple):
    """The config's `claims`."""

    substantial_gain: float
    formula_tolerance: float
    standard_errors: float


class Judged(NamedTuple):
    """One row of the ledger. `kind` is "claim", "other split", or a kind of erratum."""

    id: str
    where: str
    claim: str
    evidence: str
    criterion: str
    estimate: Estimate
    verdict: str
    kind: str = "claim"


def measured(
    id: str,
    where: str,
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

    `alternatives` are the same quantity under other choices that the authors could have made.
    """
    estimate = value if isinstance(value, Estimate) else Estimate.exact(value)
    limits = {"above": above, "below": below}
    criterion = " and ".join(f"{side} {at:.3g}" for side, at in limits.items() if np.isfinite(at))
    verdict = _BY_OUTCOME[estimate.outcome(above, below)]
    if {"holds", "fails"} <= {other.outcome(above, below) for other in [estimate, *alternatives]}:
        verdict = "choice-dependent"
    elif reconstructed and verdict == "reproduced":
        verdict = "illustrated"
    return Judged(id, where, claim, evidence, f"{quantity} is {criterion}", estimate, verdict)


def formula_verdict(printed_passes: bool, ours_passes: bool, if_only_ours: str) -> str:
    """Judge a printed formula beside our own. If ours fails, the check itself is in doubt."""
    if not ours_passes:
        return "inconclusive" if printed_passes else "not reproduced"
    return "reproduced" if printed_passes else if_only_ours


class Erratum(NamedTuple):
    """What the paper prints, what we put beside it, and what each gives in an example.

    `as_printed` and `as_corrected` may hold LaTeX between dollar signs. A number passes if it
    stands in `relation` to `reference`, which is worked out without either formula. `tolerance`
    is the reference's own uncertainty. A remark finds no fault, so it has no `printed` number.
    """

    id: str
    kind: Literal["error", "scan", "condition", "remark"]
    where: str
    topic: str
    as_printed: str
    as_corrected: str
    example: str
    printed: float
    corrected: float
    reference: float
    relation: Literal["equals", "at least"] = "equals"
    tolerance: float = 0.0


def errata_claims(evidence: Evidence, source: str, standards: Standards) -> Iterator[Judged]:
    for row in evidence[source].itertuples():
        slack = row.tolerance + standards.formula_tolerance * abs(row.reference)
        printed, ours = row.printed - row.reference, row.corrected - row.reference
        one_sided, remark = row.relation == "at least", row.kind == "remark"
        passes = (bool(x >= -slack and (one_sided or x <= slack)) for x in (printed, ours))
        excess, whose = (ours, "our") if remark else (printed, "the printed")
        yield Judged(
            row.id,
            row.where,
            row.topic,
            source,
            f"For {row.example}: {whose} value less the reference is {'at least ' * one_sided}0",
            Estimate(excess, excess - row.tolerance, excess + row.tolerance),
            formula_verdict(next(passes), next(passes), ERRATA_KINDS[row.kind]),
            row.kind,
        )
