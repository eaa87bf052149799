"""Write one table as Markdown and as LaTeX."""

from typing import TYPE_CHECKING

from hyperpursuit.render.tables import to_latex, to_markdown
from hyperpursuit.workflow.files import read, write
from hyperpursuit.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    table = read(snakemake.input[0])
    write(snakemake.output.md, to_markdown(table, **snakemake.params.layout))
    write(snakemake.output.tex, to_latex(table, **snakemake.params.layout))
