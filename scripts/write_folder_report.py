"""Write the report of one folder."""

from typing import TYPE_CHECKING

from hyperpursuit.report.catalogue import Output
from hyperpursuit.report.folder import exhibits, folder_report
from hyperpursuit.workflow.files import read_keyed, write
from hyperpursuit.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    catalogue = {key: Output(**entry) for key, entry in params.catalogue.items()}
    blocks = exhibits(catalogue, read_keyed(files.tables), read_keyed(files.pictures))
    write(snakemake.output[0], folder_report(params.title, blocks))
