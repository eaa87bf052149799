"""Draw one figure from its tables."""

from typing import TYPE_CHECKING

from hyperpursuit.render.style import render
from hyperpursuit.workflow.files import read, write
from hyperpursuit.workflow.jobs import library_function, logged

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    plot = library_function(snakemake.params.call["function"])
    files = render(plot, *map(read, snakemake.input), formats=snakemake.output.keys())
    for suffix, content in files.items():
        write(snakemake.output[suffix], content)
