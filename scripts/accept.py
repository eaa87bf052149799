"""Make the rebuilt tables the references."""

from pathlib import Path
from typing import TYPE_CHECKING

from hyperpursuit.workflow.jobs import logged
from hyperpursuit.workflow.references import accept

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    accept(snakemake.input.tables, snakemake.input.pictures, Path(snakemake.params.root))
