"""Judge every claim."""

import pandas as pd

from hyperpursuit.studies.haralick import claims as haralick
from hyperpursuit.studies.jimenez import claims as jimenez
from hyperpursuit.studies.jimenez.claims import experiment_claims
from hyperpursuit.studies.verdicts import Evidence, Standards, errata_claims

PAPERS = {"haralick": "Haralick 1977", "jimenez": "Jimenez & Landgrebe 1998"}


def ledger(tables: Evidence, **settings: float) -> pd.DataFrame:
    """Return one row a claim."""
    evidence, standards = tables, Standards(**settings)
    judged = [
        *experiment_claims(evidence, standards),
        *jimenez.geometry_claims(evidence),
        *jimenez.hughes_claims(evidence),
        *jimenez.projection_claims(evidence),
        *jimenez.simulation_claims(evidence),
        *jimenez.case_claims(evidence, standards),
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
