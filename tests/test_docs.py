import doctest
import re

import pytest
from conftest import ROOT

from hyperpursuit.elliptical import custom
from hyperpursuit.estimators import classifiers

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "docs/library.md"], ids=lambda p: p.name
)
def test_the_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert names["class_map"].shape == (145, 145)


@pytest.mark.parametrize("module", [classifiers, custom])
def test_the_docstring_examples_hold(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def test_links_lead_somewhere():
    links = [
        (p, to)
        for p in PAGES
        for to in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text(encoding="utf-8"))
    ]
    assert links
    assert [to for page, to in links if not (page.parent / to).exists()] == []


def test_ci_runs_the_readmes_commands():
    commands = re.findall(r"^python3 -m venv .*", PAGES[0].read_text(encoding="utf-8"), re.M)
    assert len(commands) == 2
    assert all(command in (ROOT / ".ci/run").read_text() for command in commands)
