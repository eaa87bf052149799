"""What `check` lets through, and what it does not."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from PIL import Image

from hyperpursuit.errors import InputError
from hyperpursuit.studies.runner.jobs import read
from hyperpursuit.studies.runner.references import (
    Tolerances,
    accept,
    check,
    compare_all,
    record_timings,
)

TABLE = pd.DataFrame(
    {"seed": [0, 1], "bands": ["4 9", "5 9"], "accuracy": [0.5, 0.6], "index": [0.1, np.nan]}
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
        ("index", [0.10000001, np.nan], None),
        ("index", [0.1001, np.nan], "column index: got 0.1001, expected 0.1"),
        ("bands", ["4 9", "6 9"], "got 6 9, expected 5 9"),
        ("seed", [0, 2], "got 2, expected 1"),
        ("extra", [0, 0], "has the columns"),
    ],
)
def test_one_changed_cell(column, values, message, tolerances):
    lines = compare_all({"a": TABLE.assign(**{column: values})}, {"a": TABLE}, tolerances, ["a"])
    assert len(lines) == bool(message)
    assert all(message in line for line in lines)


def test_only_tables_that_count_pixels_get_the_accuracy_tolerance(tolerances):
    assert compare_all({"a": TABLE.assign(accuracy=[0.501, 0.6])}, {"a": TABLE}, tolerances, [])


def test_missing_rows_and_files(tolerances):
    lines = compare_all({"a": TABLE[:1], "new": TABLE}, {"a": TABLE, "old": TABLE}, tolerances, [])
    assert sorted(line.partition(":")[0] for line in lines) == ["a.csv", "new.csv", "old.csv"]


def test_readme_drift_fails_and_accept_mends_it(references, config, tmp_path):
    readme, arguments = read(ROOT / "README.md"), (str(tmp_path), config["tolerances"], [])
    shutil.copytree(ROOT / "results/expected", tmp_path / "results/expected")
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    drifted = readme.replace("<!-- headline -->\n", "<!-- headline -->\n1")
    (tmp_path / "README.md").write_text(drifted, encoding="utf-8")
    with pytest.raises(InputError, match=r"README\.md: line \d+: got"):
        check(references, *arguments)
    (tmp_path / "results/expected/stale.csv").write_text("a\n1\n")
    Image.new("RGB", (1400, 700)).save(png := io.BytesIO(), "PNG")
    accept(references, {"jimenez/figure": png.getvalue()}, str(tmp_path))
    check(references, *arguments)
    assert read(tmp_path / "README.md") == readme
    with Image.open(tmp_path / "docs/images/figure.png") as image:
        assert image.size == (1000, 500)


def test_timings_go_into_the_page_only_in_a_checkout(tmp_path, monkeypatch):
    page = shutil.copytree(ROOT / "docs", tmp_path / "docs") / "speed.md"
    before, tables = read(page), {"benchmark/large": "| new |\n"}
    record_timings(tables, str(tmp_path))
    assert read(page) == before
    monkeypatch.chdir(tmp_path)
    record_timings(tables, str(tmp_path))
    assert "<!-- benchmark/large -->\n| new |\n<!-- /benchmark/large -->" in read(page)
