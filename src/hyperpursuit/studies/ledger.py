"""Judge every claim."""

import pandas as pd

from hyperpursuit.studies.haralick.claims import haralick_claims
from hyperpursuit.studies.jimenez.claims import jimenez_claims
from hyperpursuit.studies.verdicts import Evidence, Standards, errata_claims

PAPERS = {"haralick": "Haralick 1977", "jimenez": "Jimenez & Landgrebe 1998"}


def ledger(tables: Evidence, **settings: float) -> pd.DataFrame:
    """Return one row for each claim and each erratum, in the papers' own order."""
    standards = Standards(**settings)
    return pd.DataFrame(
        {
            "id": row.id,
            "paper": PAPERS[folder],
            "claim": row.claim,
            "evidence": f"results/{row.evidence}.csv",
            "criterion": row.criterion,
            **row.estimate._asdict(),
            "verdict": row.verdict,
            "where": row.where,
            "kind": row.kind,
        }
        for folder, claims in [("haralick", haralick_claims), ("jimenez", jimenez_claims)]
        for row in [
            *claims(tables, standards),
            *errata_claims(tables, f"{folder}/errata", standards),
        ]
    )
