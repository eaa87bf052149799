"""What `check` lets through, and what it does not."""

import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from PIL import Image

from hyperpursuit.workflow.comparison import Tolerances, compare_all
from hyperpursuit.workflow.references import accept, check

TABLE = pd.DataFrame(
    {"seed": [0, 1], "bands": ["4 9", "5 9"], "accuracy": [0.5, 0.6], "ks": [0.1, np.nan]}
)


@pytest.fixture
def tolerances(config):
    return Tolerances(**config["tolerances"])


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        ("accuracy", [0.5019, 0.6], None),
        (
            "accuracy",
            [0.5, 0.6021],
            "a.csv: row 2 (line 3), column accuracy: got 0.6021, expected 0.6",
        ),
        ("accuracy", [np.nan, 0.6], "row 1 (line 2), column accuracy: got nan"),
        ("accuracy", [0.5, "oops"], "row 2 (line 3), column accuracy: got oops"),
        ("ks", [0.10000001, np.nan], None),
        ("ks", [0.1001, np.nan], "column ks: got 0.1001, expected 0.1"),
        ("bands", ["4 9", "6 9"], "got 6 9, expected 5 9"),
        ("seed", [0, 2], "got 2, expected 1"),
        ("extra", [0, 0], "has the columns"),
    ],
)
def test_one_changed_cell(column, values, message, tolerances):
    lines = compare_all(
        {"a.csv": TABLE.assign(**{column: values})}, {"a.csv": TABLE}, tolerances, ["a.csv"]
    )
    assert len(lines) == bool(message)
    assert all(message in line for line in lines)


def test_only_tables_that_count_pixels_get_the_accuracy_tolerance(tolerances):
    assert compare_all(
        {"a.csv": TABLE.assign(accuracy=[0.501, 0.6])}, {"a.csv": TABLE}, tolerances, []
    )


def test_missing_rows_and_files(tolerances):
    lines = compare_all({"a": TABLE[:1], "new": TABLE}, {"a": TABLE, "old": TABLE}, tolerances, [])
    assert sorted(line.partition(":")[0] for line in lines) == ["a", "new", "old"]


def test_readme_drift_fails_and_accept_mends_it(tolerances, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "results/expected", tmp_path / "results")
    monkeypatch.chdir(tmp_path)
    paths = [str(file.relative_to(tmp_path)) for file in tmp_path.rglob("*.csv")]
    root, readme = tmp_path / "project", (ROOT / "README.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "results/expected", root / "results/expected")
    shutil.copytree(ROOT / "docs", root / "docs")
    before, marker, after = readme.partition("**: ")
    (root / "README.md").write_text(f"{before}{marker}1{after}", encoding="utf-8")
    with pytest.raises(ValueError, match=r"README\.md: line \d+: got"):
        check(paths, root, tolerances, [])
    (root / "results/expected/stale.csv").write_text("a\n1\n")
    Image.new("RGB", (1400, 700)).save("figure.png")
    accept(paths, ["figure.png"], root)
    check(paths, root, tolerances, [])
    assert (root / "README.md").read_text(encoding="utf-8") == readme
    with Image.open(root / "docs/images/figure.png") as image:
        assert image.size == (1000, 500)
