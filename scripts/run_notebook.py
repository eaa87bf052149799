"""Run one notebook, and keep it both as a notebook and as a page."""

from pathlib import Path
from typing import TYPE_CHECKING

import nbformat

from hyperpursuit.report.notebooks import execute, notebook_page
from hyperpursuit.workflow.files import read, write
from hyperpursuit.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    notebook = execute(read(snakemake.input.notebook), Path.cwd())
    write(snakemake.output.ipynb, nbformat.writes(notebook))
    write(snakemake.output.html, notebook_page(notebook))
