"""Verdicts follow the evidence."""

import numpy as np
import pytest

from hyperpursuit.studies.ledger import ledger
from hyperpursuit.studies.verdicts import MEANINGS


@pytest.fixture
def evidence(references):
    return {key: table.copy() for key, table in references.items()}


@pytest.fixture
def judge(evidence, config):
    return lambda: ledger(evidence, **config["claims"]).set_index("id")


def test_the_ledger_is_complete(judge, references):
    claims = judge()
    assert list(claims) == [
        "paper",
        "claim",
        "evidence",
        "criterion",
        "value",
        "low",
        "high",
        "verdict",
    ]
    assert claims.index.is_unique
    assert {f"H{n}" for n in range(1, 14)} | {f"J{n}" for n in range(1, 8)} < set(claims.index)
    assert set(claims["verdict"]) <= set(MEANINGS)
    assert set(claims["evidence"]) < {f"results/{key}.csv" for key in references}
    assert all((claims["low"] <= claims["value"]) & (claims["value"] <= claims["high"]))
    assert claims["verdict"].tolist() == references["claims"]["verdict"].tolist()
    assert "OCR" in claims.loc["H5", "claim"]
    assert "OCR" not in claims.loc["H9", "claim"]


@pytest.mark.parametrize(
    ("lead", "elsewhere", "verdict"),
    [
        (0.2, 0.2, "reproduced"),
        (0.0, 0.0, "not reproduced"),
        (0.05, 0.05, "inconclusive"),
        (0.2, 0.05, "reproduced"),
        (0.2, 0.0, "choice-dependent"),
        (0.0, 0.2, "choice-dependent"),
    ],
)
def test_an_aviris_verdict_follows_its_split(lead, elsewhere, verdict, evidence, judge):
    before = judge()
    scores, study = evidence["jimenez/fig19"], evidence["jimenez/choices"]
    wobble = 0.01 * (-1) ** scores["seed"]
    changed = 0.5 + (scores["features"] == "PPDA") * (lead + wobble)
    scores["accuracy"] = np.where(scores["split"] == "fields", changed, scores["accuracy"])
    study.loc[study["split"] == "fields", ["difference", "low", "high"]] = elsewhere + np.array(
        [0, -0.01, 0.01]
    )
    after = judge()
    assert after.loc["fig19-da-ml-fields", "verdict"] == verdict
    assert after.loc["fig19-da-ml-fields", "value"] == pytest.approx(lead)
    assert after.loc["fig19-da-ml-random"].equals(before.loc["fig19-da-ml-random"])


@pytest.mark.parametrize(
    ("id", "source", "change", "before", "after"),
    [
        ("H2", "haralick/errata", "printed = reference", "corrected", "reproduced"),
        ("H2", "haralick/errata", "corrected = printed", "corrected", "not reproduced"),
        ("J2", "jimenez/errata", "printed = 2 * reference", "corrected", "reproduced"),
        (
            "table1-normal",
            "haralick/table1",
            "printed = 1.001 * printed",
            "reproduced",
            "corrected",
        ),
        (
            "table1-gamma",
            "haralick/table1",
            "sampled = 1.1 * sampled",
            "corrected",
            "not reproduced",
        ),
        ("table2-normal", "haralick/table2", "exact = exact - 0.01", "reproduced", "inconclusive"),
        (
            "bound-is-below",
            "haralick/bound_by_distance",
            "exact = exact - 0.01",
            "reproduced",
            "not reproduced",
        ),
        (
            "bound-rises",
            "haralick/bound_by_distance",
            "bound = 1 - bound",
            "reproduced",
            "not reproduced",
        ),
        ("bahadur", "haralick/bahadur", "upper = lower", "reproduced", "not reproduced"),
        ("II.A", "jimenez/fig01", "fraction = 1 - fraction", "reproduced", "not reproduced"),
        (
            "II.E-peak-random",
            "jimenez/hughes",
            "accuracy = n_features / 200",
            "reproduced",
            "not reproduced",
        ),
        (
            "simulation2-crossing",
            "jimenez/fig14",
            "dimension = dimension + 3",
            "illustrated",
            "not reproduced",
        ),
        ("case2-bound", "jimenez/cases", "printed_bound = ratio / 2", "reproduced", "corrected"),
    ],
)
def test_a_verdict_changes_with_its_evidence(id, source, change, before, after, evidence, judge):
    assert judge().loc[id, "verdict"] == before
    evidence[source] = evidence[source].eval(change)
    assert judge().loc[id, "verdict"] == after
