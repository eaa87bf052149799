"""The claims of Jimenez & Landgrebe (1998)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from hyperpursuit.studies.intervals import Estimate, mean_interval, summarise
from hyperpursuit.studies.jimenez.comparisons import COMPARISONS, as_printed
from hyperpursuit.studies.jimenez.plan import FIXED, OPEN_CHOICE, SPLITS
from hyperpursuit.studies.verdicts import Evidence, Judged, Standards, formula_verdict, measured

# A trend counts if it at least halves a quantity, or moves an accuracy by a percentage point.
_HALF, _POINT = 0.5, 0.01


def jimenez_claims(evidence: Evidence, standards: Standards) -> list[Judged]:
    return [
        *_geometry(evidence),
        *_hughes(evidence),
        *_projections(evidence),
        *_simulations(evidence),
        *_cases(evidence, standards),
        *_experiments(evidence, standards),
    ]


def _geometry(evidence: Evidence) -> Iterator[Judged]:
    source = "jimenez/fig01"
    yield measured(
        "II.A", "Section II.A, Fig 1", "A cube's volume moves into its corners",
        source, "The share of the cube that its ball fills, in the highest dimension,",
        _at_highest(evidence[source])["fraction"], below=0.001,
    )  # fmt: skip
    source = "jimenez/fig02"
    for id, body, column in [("II.B", "A ball", "sphere"), ("II.C", "An ellipsoid", "ellipsoid")]:
        yield measured(
            id, f"Section {id}" + ", Fig 2" * (id == "II.B"),
            f"{body}'s volume moves into an outer shell",
            source, "The shell's share of the volume, in the highest dimension,",
            _at_highest(evidence[source])[column], above=0.9, reconstructed=id == "II.C",
        )  # fmt: skip
    for law, figure in [("normal", 3), ("uniform", 4)]:
        source = f"jimenez/fig0{figure}"
        lengths = _at_highest(evidence[source].query("statistic == 'r'"))
        yield measured(
            f"II.C-{law}", f"Section II.C, Fig {figure}",
            f"{law.title()} points gather in a thin shell, far from the origin",
            source, "Their length's standard deviation over its mean, in the highest dimension,",
            lengths["sample_sd"] / lengths["sample_mean"], below=0.1,
        )  # fmt: skip
    source = "jimenez/fig05"
    yield measured(
        "II.D", "Section II.D, Fig 5", "The diagonals turn nearly orthogonal to the axes",
        source, "The angle in degrees, in the highest dimension,",
        _at_highest(evidence[source])["degrees"], above=85,
    )  # fmt: skip


def _hughes(evidence: Evidence) -> Iterator[Judged]:
    source = "jimenez/hughes"
    for place, (split, scores) in enumerate(_by_split(evidence[source])):
        by_size = [
            part.pivot(index="seed", columns="n_features", values="accuracy")
            for _, part in scores.groupby("train")
        ]
        # The middle count is fixed by position: taking the best would let test pixels choose.
        falls = [size.iloc[:, size.shape[1] // 2] - size.iloc[:, -1] for size in by_size]
        gain = (by_size[-1] - by_size[0]).dropna(axis=1)
        rows = [
            measured(
                f"II.E-peak-{split}", "Section II.E",
                f"With limited samples, features past some point cost accuracy ({split} split)",
                source,
                "The accuracy lost from the middle feature count to the highest, averaged over "
                "the training sizes,",
                mean_interval(np.mean(falls, axis=0)), above=_POINT,
            ),
            measured(
                f"II.E-samples-{split}", "Section II.E",
                f"More features need more samples ({split} split)",
                source,
                "How much more the largest training size gains over the smallest with many "
                "features than with the fewest",
                mean_interval(gain.iloc[:, -1] - gain.iloc[:, 0]), above=_POINT,
            ),
        ]  # fmt: skip
        yield from (row._replace(kind="other split") if place else row for row in rows)


def _projections(evidence: Evidence) -> Iterator[Judged]:
    for name, what, figure in [("uniform", "a uniform class", 7), ("real", "a real class", 8)]:
        source, where = f"jimenez/fig0{figure}", f"Section II.F, Fig {figure}"
        low, high = evidence[source].sort_values("dimension").iloc[0], _at_highest(evidence[source])
        # The paper allows a normal or a mixture, so the one that comes nearer serves.
        shrinking = min(_ratio(high, low, "ks"), _ratio(high, low, "ks_mixture"))
        yield measured(
            f"II.F-{name}", where,
            f"Random projections of {what} grow more normal as the dimension rises",
            source,
            "Their Kolmogorov–Smirnov distance from a normal, or from a mixture of two, in the "
            "highest dimension over that in the lowest,",
            shrinking, below=_HALF,
        )  # fmt: skip
        yield measured(
            f"II.F-{name}-close", where,
            f"In high dimensions, random projections of {what} are close to a normal or a mixture "
            "of normals",
            source,
            "Against the limit of a Kolmogorov–Smirnov test at 5%, their distance from a mixture "
            "of two normals",
            _estimate(high, "ks_mixture"), below=1.36 / np.sqrt(high["samples"]),
        )  # fmt: skip
    for name, figure in [("simulated", 9), ("real", 10)]:
        source = f"jimenez/fig{figure:02}"
        yield measured(
            f"II.F-two-{name}", f"Section II.F, Fig {figure}",
            f"A random projection can lose the separation of two {name} classes",
            source,
            "The Bhattacharyya distance on a random line over that on the best line, in the "
            "highest dimension,",
            _estimate(_at_highest(evidence[source]), "retained"), below=_HALF, reconstructed=True,
        )  # fmt: skip


def _simulations(evidence: Evidence) -> Iterator[Judged]:
    def leads(source: str) -> pd.DataFrame:
        return evidence[source].assign(lead=lambda scores: scores["Min Dist"] - scores["ML Cov"])

    def ratio_claim(number: int, figure: int, leader: str) -> Judged:
        source = f"jimenez/fig{figure}"
        ratio = evidence[source].query("source == 'sample'").sort_values("dimension").iloc[:, -1]
        return measured(
            f"simulation{number}-ratio", f"Section III, Figs {figure - 1} and {figure}",
            f"In simulation {number}, the {leader} term gains on the other as dimensions are added",
            source, "The other term's ratio to it, in the highest dimension over the lowest,",
            ratio.iloc[-1] / ratio.iloc[0], below=_HALF, reconstructed=True,
        )  # fmt: skip

    lead = leads("jimenez/fig11").pivot(index="draw", columns="dimension", values="lead")
    yield measured(
        "simulation1-crossing", "Section III, Fig 11",
        "Where covariances differ throughout, ML Cov overtakes Min Dist",
        "jimenez/fig11",
        "The lesser of Min Dist's lead in the lowest dimension and ML Cov's in the highest",
        mean_interval(np.minimum(lead.iloc[:, 0], -lead.iloc[:, -1])),
        above=_POINT, reconstructed=True,
    )  # fmt: skip
    yield ratio_claim(1, 13, "covariance")
    ahead = summarise(leads("jimenez/fig14"), ["dimension"], "lead").set_index("dimension") > 0
    crossings = [ahead.index[ahead[column]].min() for column in ("lead", "high", "low")]
    yield measured(
        "simulation2-crossing", "Section III, Fig 14",
        "Where means differ throughout, Min Dist overtakes ML Cov after six dimensions",
        "jimenez/fig14", "The first dimension in which it leads",
        Estimate(*np.nan_to_num(crossings, nan=np.inf)), above=6, below=8, reconstructed=True,
    )  # fmt: skip
    yield ratio_claim(2, 16, "mean")


def _cases(evidence: Evidence, standards: Standards) -> Iterator[Judged]:
    source, limit = "jimenez/cases", 1 + standards.formula_tolerance
    for number, leader, examples, note in [
        (1, "covariance", ["Case 1", "Counter-example"], " (erratum J2)"),
        (2, "mean", ["Case 2"], ""),
    ]:
        rows, where = evidence[source].query("case in @examples"), f"Section III, Case {number}"
        printed, ours = ((rows["ratio"] / rows[name]).max() for name in ("printed_bound", "bound"))
        verdict = formula_verdict(
            printed <= limit, ours <= limit, "see erratum" if note else "corrected"
        )
        yield Judged(
            f"case{number}-bound", where,
            f"The bound on the ratio of the two terms holds under the stated conditions{note}",
            source, "In our examples, the true ratio over the printed bound is at most 1",
            # One example can refute a bound, but none can confirm it.
            Estimate.exact(printed), "illustrated" if verdict == "reproduced" else verdict,
        )  # fmt: skip
        yield measured(
            f"case{number}-limit", where,
            f"If {leader}s differ in every dimension, the {leader} term comes to dominate",
            source, "The other term's ratio to it, in the highest dimension,",
            _at_highest(rows[rows["case"] == examples[0]])["ratio"], below=0.1, reconstructed=True,
        )  # fmt: skip


def _experiments(evidence: Evidence, standards: Standards) -> Iterator[Judged]:
    """Judge each comparison on each split, and again under every choice open to the authors."""
    study = evidence["jimenez/choices"]
    for comparison in COMPARISONS:
        source = f"jimenez/{comparison.table}"
        table = evidence[source]
        if "choice" in table:
            table = table[
                (table["choice"] == FIXED) & (table["experiment"] == comparison.experiment)
            ]
        splits = list(_by_split(as_printed(table)))
        for place, (split, scores) in enumerate(splits):
            runs = as_printed(
                study[(study["comparison"] == comparison.id) & (study["split"] == split)]
            )
            varied = runs.loc[runs["role"] == OPEN_CHOICE, ["difference", "low", "high"]]
            transfer = split == "fields" and place > 0
            setting = "transfer to other fields, not claimed" if transfer else f"{split} split"
            row = measured(
                f"{comparison.id}-{split}", f"Section V, Fig {17 + comparison.experiment}",
                f"{comparison.claim} ({runs['classes'].iloc[0]} classes, {setting})",
                source, f"{comparison.quantity}, paired over seeds,", comparison.estimate(scores),
                above=comparison.margin(standards.substantial_gain),
                alternatives=[Estimate(*other) for other in varied.to_numpy()],
            )  # fmt: skip
            yield row._replace(kind="other split") if place else row


def _by_split(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Return each split's rows, our best reading of the paper first."""
    return sorted(table.groupby("split"), key=lambda group: SPLITS.index(group[0]))


def _at_highest(table: pd.DataFrame) -> pd.Series:
    return table.iloc[table["dimension"].argmax()]


def _estimate(row: pd.Series, name: str) -> Estimate:
    return Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"])


def _ratio(over: pd.Series, under: pd.Series, name: str) -> Estimate:
    """Return the ratio of two independent means, whose relative margins add in squares."""
    ratio = over[name] / under[name]
    margin = ratio * np.hypot(*(row[f"{name}_high"] / row[name] - 1 for row in (over, under)))
    return Estimate(ratio, ratio - margin, ratio + margin)
