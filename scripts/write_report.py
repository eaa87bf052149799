"""Write the report."""

from pathlib import Path
from typing import TYPE_CHECKING

from hyperpursuit.report.replication import replication_report
from hyperpursuit.workflow.catalogue import Output, key_of
from hyperpursuit.workflow.files import read, write
from hyperpursuit.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    page = replication_report(
        read(files.template),
        read(files.deviations),
        {key_of(path): read(path) for path in files.tables},
        {key_of(path): Path(path).read_bytes() for path in files.pictures},
        {key: Output(**entry) for key, entry in params.catalogue.items()},
        params.config,
        params.provenance,
    )
    write(snakemake.output[0], page)
