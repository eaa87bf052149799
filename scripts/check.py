"""Compare the rebuilt tables with the references."""

from pathlib import Path
from typing import TYPE_CHECKING

from hyperpursuit.workflow.comparison import Tolerances
from hyperpursuit.workflow.jobs import logged
from hyperpursuit.workflow.references import check

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    params = snakemake.params
    check(snakemake.input, Path(params.root), Tolerances(**params.tolerances), params.classified)
print(f"All {len(snakemake.input)} tables and the docs agree with results/expected/.")
