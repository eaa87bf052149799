"""Draw one figure from its tables."""

from typing import TYPE_CHECKING

from hyperpursuit.render.style import render
from hyperpursuit.studies.runner.jobs import library_function, logged, read, write_outputs

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    plot = library_function(snakemake.params.call["function"])
    formats = snakemake.output.keys()
    write_outputs(snakemake.output, render(plot, *map(read, snakemake.input), formats=formats))
