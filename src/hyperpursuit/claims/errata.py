"""The verdicts on the errata of either paper."""

from collections.abc import Iterator

from hyperpursuit.claims.verdicts import Evidence, Judged, Standards, formula_verdict, ocr_note
from hyperpursuit.studies.intervals import Estimate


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
