"""Judge every claim."""

from collections.abc import Sequence

import pandas as pd

from hyperpursuit.claims import haralick, high_dimensions
from hyperpursuit.claims.errata import errata_claims
from hyperpursuit.claims.experiments import experiment_claims
from hyperpursuit.claims.verdicts import Standards

PAPERS = {"haralick": "Haralick 1977", "jimenez": "Jimenez & Landgrebe 1998"}


def ledger(tables: Sequence[pd.DataFrame], keys: Sequence[str], **settings: float) -> pd.DataFrame:
    """Return one row a claim. `keys` names each table by its path under results/, less ".csv"."""
    evidence, standards = dict(zip(keys, tables, strict=True)), Standards(**settings)
    judged = [
        *experiment_claims(evidence, standards),
        *high_dimensions.geometry_claims(evidence),
        *high_dimensions.hughes_claims(evidence),
        *high_dimensions.projection_claims(evidence),
        *high_dimensions.simulation_claims(evidence),
        *high_dimensions.case_claims(evidence, standards),
        *errata_claims(evidence, "jimenez/errata", standards),
        *haralick.table_claims(evidence, standards),
        *haralick.text_claims(evidence, standards),
        *errata_claims(evidence, "haralick/errata", standards),
    ]
    return pd.DataFrame(
        {
            "id": row.id,
            "paper": PAPERS[row.evidence.partition("/")[0]],
            "claim": row.claim,
            "evidence": f"results/{row.evidence}.csv",
            "criterion": row.criterion,
            **row.estimate._asdict(),
            "verdict": row.verdict,
        }
        for row in judged
    )
