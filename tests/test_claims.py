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
        "where",
        "kind",
    ]
    assert claims.index.is_unique
    assert {f"H{n}" for n in range(1, 14)} | {f"J{n}" for n in range(1, 8)} < set(claims.index)
    assert set(claims["verdict"]) <= set(MEANINGS)
    assert set(claims["evidence"]) < {f"results/{key}.csv" for key in references}
    assert all((claims["low"] <= claims["value"]) & (claims["value"] <= claims["high"]))
    assert claims["verdict"].tolist() == references["claims"]["verdict"].tolist()
    assert all(claims["where"].str.contains("Section|Table"))


def test_each_fault_counts_once_and_only_errors_count_as_corrected(judge):
    claims = judge()
    by_verdict = {verdict: " ".join(rows.index) for verdict, rows in claims.groupby("verdict")}
    assert by_verdict["corrected"] == "H1 H2 H4 J1 J2"
    assert by_verdict["scan error"] == "H3 H5 H6 H7 H8"
    assert by_verdict["needs a condition"] == "H9 H10 H11 H12 J4 J6 J7"
    assert by_verdict["remark"] == "H13 J3 J5"
    assert all(claims.query("verdict == 'see erratum'")["claim"].str.contains(r"erratum [HJ]\d"))


def test_each_claim_on_the_scene_counts_on_one_split(judge):
    counted = judge().query("kind == 'claim'").filter(regex="^fig", axis=0).index
    assert {(id[:5], id.rpartition("-")[2]) for id in counted} == {
        ("fig18", "fields"),
        ("fig19", "within"),
    }


def test_the_threshold_claim_of_fig_18_is_the_direct_difference(evidence, judge):
    means = evidence["jimenez/fig18"].query("split == 'fields' and kept == '22'")
    means = means.groupby(["classifier", "features"])["accuracy"].mean()
    for classifier, id in [("ML-2%", "ml2"), ("ECHO-2%", "echo2")]:
        gain = means[classifier, "PPDA"] - means[classifier, "DA"]
        assert judge().loc[f"fig18-da-{id}-fields", "value"] == pytest.approx(gain)


def test_neither_shrinkage_nor_the_reduced_panel_sways_a_verdict(evidence, judge):
    before, study = judge()["verdict"], evidence["jimenez/choices"]
    ours = study["choice"].str.startswith("shrinkage") | study.eval(
        "experiment == 1 and kept == 'reduced'"
    )
    for extreme in (-1.0, 1.0):
        study.loc[ours, ["difference", "low", "high"]] = extreme
        assert judge()["verdict"].equals(before)


def test_a_slight_trend_is_not_reproduced(evidence, judge):
    table = evidence["jimenez/fig07"]
    for name in ("ks", "ks_mixture"):
        table[name] = table["dimension"].map({1: 0.112, 10: 0.122, 100: 0.103})
        table[f"{name}_high"] = table[name] + 0.002
    assert judge().loc["II.F-uniform", "verdict"] == "not reproduced"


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
    scores["accuracy"] = np.where(scores["split"] == "within", changed, scores["accuracy"])
    study.loc[study["split"] == "within", ["difference", "low", "high"]] = elsewhere + np.array(
        [0, -0.01, 0.01]
    )
    after = judge()
    assert after.loc["fig19-da-ml-within", "verdict"] == verdict
    assert after.loc["fig19-da-ml-within", "value"] == pytest.approx(lead)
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
            "see erratum",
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
        (
            "bound-rises",
            "haralick/bound_by_distance",
            "bound = 0.5",
            "reproduced",
            "not reproduced",
        ),
        ("J5", "jimenez/errata", "corrected = -1", "remark", "not reproduced"),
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
        ("case2-bound", "jimenez/cases", "printed_bound = ratio / 2", "illustrated", "corrected"),
    ],
)
def test_a_verdict_changes_with_its_evidence(id, source, change, before, after, evidence, judge):
    assert judge().loc[id, "verdict"] == before
    evidence[source] = evidence[source].eval(change)
    assert judge().loc[id, "verdict"] == after
