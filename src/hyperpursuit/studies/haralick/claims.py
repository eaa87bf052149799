"""The claims of Haralick (1977)."""

from collections.abc import Iterator

import pandas as pd

from hyperpursuit.studies.intervals import Estimate
from hyperpursuit.studies.verdicts import (
    Evidence,
    Judged,
    Standards,
    formula_verdict,
    measured,
    ocr_note,
)

_ERRATUM_OF_ROW = {
    (1, "Gamma"): "H2",
    (1, "Pearson II"): "H3",
    (2, "General"): "H5",
    (2, "Pearson VII"): "H4",
    (2, "Gamma"): "H5",
}


def table_claims(evidence: Evidence, standards: Standards) -> Iterator[Judged]:
    ocr = evidence["haralick/errata"].set_index("id")["ocr"]
    tolerance = standards.formula_tolerance
    for number, what in [(1, "constant and covariance scale are"), (2, "bound is")]:
        source = f"haralick/table{number}"
        for form, rows in evidence[source].groupby("form", sort=False):
            printed, ours = (
                abs(rows[c] / rows["quadrature"] - 1).max(skipna=False)
                for c in ("printed", "corrected")
            )
            pairs = [("sampled", "corrected")] + [("linear_rule", "exact")] * (number == 2)
            sampled = all(
                all(
                    abs(rows[draw] - rows[value])
                    <= standards.standard_errors * rows[f"{draw}_se"] + tolerance
                )
                for draw, value in pairs
            )
            note = ocr_note(ocr.get(_ERRATUM_OF_ROW.get((number, form)), ""))
            yield Judged(
                f"table{number}-{form.lower().replace(' ', '-')}",
                f"Table {number}, {form} form: the {what} right as printed{note}",
                source,
                f"The printed value's relative error against quadrature is below {tolerance:g}; "
                f"so is ours, which also lies within {standards.standard_errors:g} standard "
                "errors of sampling",
                Estimate.exact(printed),
                formula_verdict(printed < tolerance, ours < tolerance and sampled),
            )


def text_claims(evidence: Evidence, standards: Standards) -> Iterator[Judged]:
    tolerance = standards.formula_tolerance
    source = "haralick/bound_by_distance"
    curves = evidence[source]
    yield measured(
        "bound-is-below",
        "The bound never exceeds the exact accuracy",
        source,
        "The largest excess of the bound",
        (curves["bound"] - curves["exact"]).max(),
        below=tolerance,
    )
    yield measured(
        "bound-rises",
        "The bound rises with the distance r0",
        source,
        "The least step along any curve",
        curves.groupby(["form", "N"])["bound"].diff().min(),
        above=-tolerance,
    )
    source = "haralick/wilson_hilferty"
    errors = evidence[source].query("N >= 10")["error"]
    yield measured(
        "wilson-hilferty",
        "The Wilson–Hilferty formula approximates the normal form's bound",
        source,
        "Its largest error in 10 or more dimensions",
        errors.abs().max(),
        below=0.005,
    )
    source = "haralick/binomial_identity"
    even = evidence[source].query("N % 2 == 0")
    yield measured(
        "binomial-identity",
        "For even N, the Pearson VII bound is a binomial tail",
        source,
        "The largest difference",
        (even["binomial"] - even["exact"]).abs().max(),
        below=tolerance,
    )
    source = "haralick/bahadur"
    tails = evidence[source].query("above_mean")
    breach = pd.concat([tails["lower"] / tails["exact"], tails["exact"] / tails["upper"]]).max() - 1
    yield measured(
        "bahadur",
        "Above the mean, Bahadur's bounds enclose the binomial tail",
        source,
        "The largest relative breach of either",
        breach,
        below=tolerance,
    )
    source = "haralick/quadratic_rule"
    yield measured(
        "quadratic-rule",
        "For a monotone f and equal determinants, the quadratic rule is optimal",
        source,
        "The largest share of points on which it departs from the likelihood rule",
        1 - evidence[source].query("monotone")["agreement"].min(),
        below=tolerance,
    )
    source = "haralick/feature_selection"
    ranks = evidence[source][["r0", "linear_rule"]].rank()
    yield measured(
        "feature-selection",
        "Among sets of one size, r0 picks the more accurate features",
        source,
        "The rank correlation of r0 and simulated accuracy",
        ranks.corr().iloc[0, 1],
        above=0.95,
    )
