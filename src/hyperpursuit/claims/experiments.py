"""The claims of Jimenez & Landgrebe (1998), section V: Figs 18 and 19."""

from collections.abc import Iterator

from hyperpursuit.claims.verdicts import Evidence, Judged, Standards, measured
from hyperpursuit.replication.aviris.comparisons import COMPARISONS
from hyperpursuit.replication.aviris.records import FIXED, REDUCED
from hyperpursuit.studies.intervals import Estimate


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
