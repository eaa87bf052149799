"""Write the report."""

from typing import TYPE_CHECKING

from hyperpursuit.report.catalogue import Output
from hyperpursuit.report.replication import replication_report
from hyperpursuit.workflow.files import read, read_keyed, write
from hyperpursuit.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    page = replication_report(
        read(files.template),
        read(files.deviations),
        read_keyed(files.tables),
        read_keyed(files.pictures),
        {key: Output(**entry) for key, entry in params.catalogue.items()},
        params.config,
        params.provenance,
    )
    write(snakemake.output[0], page)
