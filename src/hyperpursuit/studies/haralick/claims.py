"""The claims of Haralick (1977)."""

from collections.abc import Iterator

import pandas as pd

from hyperpursuit.studies.intervals import Estimate
from hyperpursuit.studies.verdicts import Evidence, Judged, Standards, formula_verdict, measured

_ERRATUM_OF_ROW = {
    (1, "Gamma"): "H2",
    (1, "Pearson II"): "H3",
    (2, "General"): "H5",
    (2, "Pearson VII"): "H4",
    (2, "Gamma"): "H5",
}
_SECTION = "Section “Correct classification bound”"


def haralick_claims(evidence: Evidence, standards: Standards) -> list[Judged]:
    return [*_tables(evidence, standards), *_text(evidence, standards.formula_tolerance)]


def _tables(evidence: Evidence, standards: Standards) -> Iterator[Judged]:
    tolerance, errors = standards.formula_tolerance, standards.standard_errors
    for number, what in [(1, "constant and covariance scale are"), (2, "bound is")]:
        source = f"haralick/table{number}"
        for form, rows in evidence[source].groupby("form", sort=False):
            printed, ours = (
                abs(rows[column] / rows["quadrature"] - 1).max(skipna=False)
                for column in ("printed", "corrected")
            )
            pairs = [("sampled", "corrected")] + [("linear_rule", "exact")] * (number == 2)
            sampled = all(
                all(abs(rows[draw] - rows[value]) <= errors * rows[f"{draw}_se"] + tolerance)
                for draw, value in pairs
            )
            erratum = _ERRATUM_OF_ROW.get((number, form))
            yield Judged(
                f"table{number}-{form.lower().replace(' ', '-')}",
                f"Table {number}",
                f"{form} form: the {what} right as printed"
                + f" (erratum {erratum})" * bool(erratum),
                source,
                f"The printed value's relative error against quadrature is below {tolerance:g}; "
                f"so is ours, which also lies within {errors:g} standard errors of sampling",
                Estimate.exact(printed),
                formula_verdict(
                    printed < tolerance,
                    ours < tolerance and sampled,
                    "see erratum" if erratum else "corrected",
                ),
            )


def _text(evidence: Evidence, tolerance: float) -> Iterator[Judged]:
    source = "haralick/quadratic_rule"
    yield measured(
        "quadratic-rule", _SECTION,
        "For a decreasing f and equal determinants, the quadratic rule is the likelihood rule",
        source, "The largest share of simulated points on which the two differ",
        1 - evidence[source].query("monotone")["agreement"].min(), below=tolerance,
    )  # fmt: skip
    source = "haralick/bound_by_distance"
    curves = evidence[source]
    yield measured(
        "bound-is-below", _SECTION, "The bound never exceeds the exact accuracy",
        source, "The largest excess of the bound over the exact accuracy",
        (curves["bound"] - curves["exact"]).max(), below=tolerance,
    )  # fmt: skip
    steps = curves.assign(step=curves.groupby(["form", "N"])["bound"].diff())
    rises = steps[steps["N"] == steps["N"].min()].groupby("form")["step"].sum()
    yield measured(
        "bound-rises", _SECTION, "The bound rises with the distance r0",
        source,
        "The worst fall along any curve or, if none falls, the least rise of any form's curve in "
        "the lowest dimension,",
        fall if (fall := steps["step"].min()) < -tolerance else rises.min(), above=0.1,
    )  # fmt: skip
    source = "haralick/feature_selection"
    yield measured(
        "feature-selection", _SECTION, "The distance r0 is a good basis for selecting features",
        source, "The rank correlation of r0 and simulated accuracy, over all subsets of one size,",
        evidence[source][["r0", "linear_rule"]].rank().corr().iloc[0, 1],
        above=0.95, reconstructed=True,
    )  # fmt: skip
    source = "haralick/wilson_hilferty"
    yield measured(
        "wilson-hilferty", _SECTION,
        "The Wilson–Hilferty formula approximates the normal form's bound",
        source, "Its largest error in 10 or more dimensions",
        evidence[source].query("N >= 10")["error"].abs().max(), below=0.005,
    )  # fmt: skip
    source = "haralick/binomial_identity"
    even = evidence[source].query("N % 2 == 0")
    yield measured(
        "binomial-identity", _SECTION,
        "The Pearson VII bound is a binomial tail (for even N: erratum H10)",
        source, "The largest difference between the two",
        (even["binomial"] - even["exact"]).abs().max(), below=tolerance,
    )  # fmt: skip
    source = "haralick/bahadur"
    tails = evidence[source].query("above_mean")
    ratios = pd.concat([tails["lower"] / tails["exact"], tails["exact"] / tails["upper"]])
    yield measured(
        "bahadur", _SECTION,
        "Bahadur's bounds enclose the binomial tail (above its mean: erratum H11)",
        source, "The largest relative breach of either bound", ratios.max() - 1, below=tolerance,
    )  # fmt: skip
