"""The claims of Jimenez & Landgrebe (1998)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from hyperpursuit.studies.intervals import Estimate, mean_interval, summarise
from hyperpursuit.studies.jimenez.comparisons import COMPARISONS
from hyperpursuit.studies.jimenez.draws import REDUCED
from hyperpursuit.studies.jimenez.plan import FIXED
from hyperpursuit.studies.verdicts import Evidence, Judged, Standards, formula_verdict, measured


def geometry_claims(evidence: Evidence) -> Iterator[Judged]:
    def last(source: str, column: str) -> float:
        return _at_highest(evidence[source])[column]

    yield measured(
        "II.A",
        "A cube's volume moves into its corners",
        "jimenez/fig01",
        "The ball's share in the highest dimension",
        last("jimenez/fig01", "fraction"),
        below=0.001,
    )
    for id, body, column in [("II.B", "A ball", "sphere"), ("II.C", "An ellipsoid", "ellipsoid")]:
        yield measured(
            id,
            f"{body}'s volume moves into an outer shell",
            "jimenez/fig02",
            "The shell's share in the highest dimension",
            last("jimenez/fig02", column),
            above=0.9,
        )
    for law, source in [("normal", "jimenez/fig03"), ("uniform", "jimenez/fig04")]:
        lengths = _at_highest(evidence[source].query("statistic == 'r'"))
        yield measured(
            f"II.C-{law}",
            f"{law.title()} points gather in a thin shell, far from the origin",
            source,
            "Their length's standard deviation over its mean, in the highest dimension,",
            lengths["sample_sd"] / lengths["sample_mean"],
            below=0.1,
        )
    yield measured(
        "II.D",
        "The diagonals turn nearly orthogonal to the axes",
        "jimenez/fig05",
        "The angle in degrees, in the highest dimension,",
        last("jimenez/fig05", "degrees"),
        above=85,
    )


def hughes_claims(evidence: Evidence) -> Iterator[Judged]:
    source = "jimenez/hughes"
    for split, scores in evidence[source].groupby("split"):
        by_size = [
            part.pivot(index="seed", columns="n_features", values="accuracy")
            for _, part in scores.groupby("train")
        ]
        # The middle count is fixed by position: taking the best would let test pixels choose.
        rise, fall = (
            np.mean(
                [size.iloc[:, size.shape[1] // 2] - size.iloc[:, end] for size in by_size], axis=0
            )
            for end in (0, -1)
        )
        yield measured(
            f"II.E-peak-{split}",
            f"With few samples, accuracy peaks and then falls as features are added "
            f"({split} split)",
            source,
            "The lesser of the middle feature count's leads over the lowest and the highest, "
            "averaged over training sizes,",
            mean_interval(np.minimum(rise, fall)),
            above=0,
        )
        gain = (by_size[-1] - by_size[0]).dropna(axis=1)
        yield measured(
            f"II.E-samples-{split}",
            f"More features need more samples ({split} split)",
            source,
            "The gain from the smallest training size to the largest, at the most features "
            "less that at the fewest,",
            mean_interval(gain.iloc[:, -1] - gain.iloc[:, 0]),
            above=0,
        )


def projection_claims(evidence: Evidence) -> Iterator[Judged]:
    for name, what, source in [
        ("uniform", "a uniform class", "jimenez/fig07"),
        ("real", "a real class", "jimenez/fig08"),
    ]:
        low, high = evidence[source].sort_values("dimension").iloc[0], _at_highest(evidence[source])
        # The directions are drawn apart for each dimension, so the two margins add in squares.
        fall = low["ks"] - high["ks"]
        margin = np.hypot(low["ks_high"] - low["ks"], high["ks_high"] - high["ks"])
        yield measured(
            f"II.F-{name}",
            f"Random projections of {what} grow more normal with the dimension",
            source,
            "The fall in Kolmogorov–Smirnov distance, from the lowest dimension to the highest,",
            Estimate(fall, fall - margin, fall + margin),
            above=0,
        )
        yield measured(
            f"II.F-{name}-close",
            f"In high dimensions, random projections of {what} are close to normal",
            source,
            "The Kolmogorov–Smirnov distance, in the highest dimension,",
            Estimate(high["ks"], high["ks_low"], high["ks_high"]),
            below=0.05,
        )
    for name, source in [("simulated", "jimenez/fig09"), ("real", "jimenez/fig10")]:
        kept = _at_highest(evidence[source])[["retained", "retained_low", "retained_high"]]
        yield measured(
            f"II.F-two-{name}",
            f"A random projection merges two {name} classes",
            source,
            "The share of their Bhattacharyya distance that it keeps, in the highest dimension,",
            Estimate(*kept),
            below=0.1,
            reconstructed=name == "simulated",
        )


def simulation_claims(evidence: Evidence) -> Iterator[Judged]:
    def leads(source: str) -> pd.DataFrame:
        return evidence[source].assign(lead=lambda scores: scores["Min Dist"] - scores["ML Cov"])

    lead = leads("jimenez/fig11").pivot(index="draw", columns="dimension", values="lead")
    yield measured(
        "simulation1-crossing",
        "Where covariances differ throughout, ML Cov overtakes Min Dist",
        "jimenez/fig11",
        "The lesser of Min Dist's lead in the lowest dimension and ML Cov's in the highest",
        mean_interval(np.minimum(lead.iloc[:, 0], -lead.iloc[:, -1])),
        above=0,
        reconstructed=True,
    )
    ahead = summarise(leads("jimenez/fig14"), ["dimension"], "lead").set_index("dimension") > 0
    crossings = (ahead.index[ahead[column]].min() for column in ("lead", "high", "low"))
    yield measured(
        "simulation2-crossing",
        "Where means differ throughout, Min Dist overtakes ML Cov after six dimensions",
        "jimenez/fig14",
        "The first dimension in which it leads",
        Estimate(*np.nan_to_num(list(crossings), nan=np.inf)),
        above=6,
        below=8,
        reconstructed=True,
    )
    for number, source, leader in [
        (1, "jimenez/fig13", "covariance"),
        (2, "jimenez/fig16", "mean"),
    ]:
        ratio = evidence[source].query("source == 'sample'").sort_values("dimension").iloc[:, -1]
        yield measured(
            f"simulation{number}-ratio",
            f"In simulation {number}, the {leader} term gains on the other",
            source,
            "Their ratio in the highest dimension, over that in the lowest,",
            ratio.iloc[-1] / ratio.iloc[0],
            below=0.5,
            reconstructed=True,
        )


def case_claims(evidence: Evidence, standards: Standards) -> Iterator[Judged]:
    source, limit = "jimenez/cases", 1 + standards.formula_tolerance
    for number, leader, examples in [
        (1, "covariance", ["Case 1", "Counter-example"]),
        (2, "mean", ["Case 2"]),
    ]:
        rows = evidence[source][evidence[source]["case"].isin(examples)]
        printed, ours = (
            (rows["ratio"] / rows[bound]).max() for bound in ("printed_bound", "bound")
        )
        yield Judged(
            f"case{number}-bound",
            f"Case {number}'s bound holds under the paper's conditions",
            source,
            "The true ratio over the printed bound is at most 1",
            Estimate.exact(printed),
            formula_verdict(printed <= limit, ours <= limit),
        )
        yield measured(
            f"case{number}-limit",
            f"Case {number}: if {leader}s differ throughout, the {leader} term dominates",
            source,
            "The other term's ratio to it, in the highest dimension,",
            _at_highest(rows[rows["case"] == examples[0]])["ratio"],
            below=0.1,
            reconstructed=True,
        )


def _at_highest(table: pd.DataFrame) -> pd.Series:
    return table.iloc[table["dimension"].argmax()]


def experiment_claims(evidence: Evidence, standards: Standards) -> Iterator[Judged]:
    """Judge each comparison on each split, as printed, and again under every other choice."""
    study = evidence["jimenez/choices"]
    for comparison in COMPARISONS:
        source = f"jimenez/fig{17 + comparison.experiment}"
        for split, scores in evidence[source].groupby("split"):
            panels = [scores]
            if "kept" in scores:
                panels = [scores[scores["kept"] != REDUCED], scores[scores["kept"] == REDUCED]]
            as_printed, *others = map(comparison.estimate, panels)
            runs = study[(study["comparison"] == comparison.id) & (study["split"] == split)]
            varied = runs.loc[runs["choice"] != FIXED, ["difference", "low", "high"]]
            yield measured(
                f"{comparison.id}-{split}",
                f"{comparison.claim} ({runs['classes'].iloc[0]} classes, {split} split)",
                source,
                f"{comparison.quantity}, paired over seeds,",
                as_printed,
                above=comparison.margin(standards.substantial_gain),
                alternatives=[*others, *(Estimate(*row) for row in varied.to_numpy())],
            )
