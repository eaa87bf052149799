"""Run what the docs show."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from snakemake.utils import update_config

from hyperpursuit import open_scene
from hyperpursuit.core.presets import METHODS
from hyperpursuit.studies.runner.config import validate

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOP = ROOT / "docs/classify.md"
CI = (ROOT / ".ci/run").read_text()
# These take minutes, or install things. `.ci/run` runs each, in the form on the right.
IN_CI = {
    "python3 -m venv": None,
    "snakemake comparison": "-- comparison check",
    "snakemake check": "-- comparison check",
    "pip install .": '/pip" install -q -c requirements.lock',
    "sudo profiles/slurm/": "with-local-cluster.sh",
}
# These take minutes, and pass or fail nothing. Snakemake only plans them.
PLANNED = ("snakemake benchmark", "snakemake accept", "snakemake panel", "snakemake fieldwork")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def commands(page):
    text = "".join(blocks(page, "sh")).replace("\\\n", "")
    return [line.partition("  #")[0].strip() for line in text.splitlines() if line.strip()]


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Run commands in a folder that looks like a clone, with the example exported."""
    folder = tmp_path_factory.mktemp("clone")
    for item in ROOT.iterdir():
        if item.name != "results" and item.name != "logs" and not item.name.startswith("."):
            (folder / item.name).symlink_to(item)
    (folder / "results").mkdir()
    (folder / "results/expected").symlink_to(ROOT / "results/expected")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(command):
        result = subprocess.run(
            ["bash", "-c", command], cwd=folder, env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        )  # fmt: skip
        assert result.returncode == 0, f"{command}\n{result.stdout}"
        return result.stdout

    run("snakemake example")
    run.folder = folder
    return run


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) and p != LOOP], ids=lambda p: p.name
)
def test_the_commands_run(page, shell):
    for command in commands(page):
        if command == "bash .ci/run":  # It runs these tests, so they cannot run it.
            assert command.removeprefix("bash ") in (ROOT / ".github/workflows/ci.yml").read_text()
        elif start := next((start for start in IN_CI if command.startswith(start)), None):
            assert (IN_CI[start] or command) in CI
        else:
            shell(command.replace(".venv/bin/", "") + " -n" * command.startswith(PLANNED))


def test_the_first_page_leads_from_a_scene_to_areas_that_hold_the_truth(shell):
    steps = commands(LOOP)
    printed = {step.split()[1]: shell(step) for step in steps}
    assert [*printed][:6] == ["info", "suggest", "docs/visit.py", "classify", "sample", "assess"]
    summary = json.loads(shell(next(s for s in steps if " assess " in s) + " --json"))
    mapped, true = (
        open_scene(shell.folder / name).read().filled(0)
        for name in ("map.tif", "results/example/truth.tif")
    )
    assert summary["points"] == 400 and summary["area"] == (true > 0).sum()
    # The intervals may each miss, one time in twenty, but not by their own width.
    checks = [((mapped == true)[true > 0].mean(), summary["accuracy"])]
    checks += [((true == entry["number"]).sum(), entry) for entry in summary["classes"]]
    for truth, interval in checks:
        low, high = interval["low"], interval["high"]
        assert abs(truth - (low + high) / 2) < high - low


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_examples_run(page, shell, monkeypatch):
    monkeypatch.chdir(shell.folder)
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert "class_map" not in names or names["class_map"].shape == (145, 145)


def test_the_configs_shown_are_valid(config):
    shown = [yaml.safe_load(block) for page in PAGES for block in blocks(page, "yaml")]
    assert shown
    for overlay in shown:
        update_config(config, overlay)
        validate(config, ROOT / "workflow/config.schema.yaml")


def test_every_method_and_option_is_documented(shell):
    page = (ROOT / "docs/classify.md").read_text(encoding="utf-8")
    options = set(re.findall(r"--[a-z-]+", shell("hyperpursuit classify --help"))) - {"--help"}
    assert [name for name in [*options, *METHODS] if f"`{name}" not in page] == []


def test_links_lead_somewhere():
    links = [
        (p, to)
        for p in PAGES
        for to in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text(encoding="utf-8"))
    ]
    assert links
    assert [to for page, to in links if not (page.parent / to).exists()] == []
