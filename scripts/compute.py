"""Call the rule's library function with its named inputs and settings; write what it returns."""

from typing import TYPE_CHECKING

from hyperpursuit.workflow.files import read, write
from hyperpursuit.workflow.jobs import library_function, logged

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    call = snakemake.params.call
    inputs = {
        name: read(paths) if isinstance(paths, str) else [read(path) for path in paths]
        for name, paths in snakemake.input.items()
    }
    result = library_function(call["function"])(**inputs, **call["settings"])
    results = result if len(snakemake.output) > 1 else [result]
    for path, content in zip(snakemake.output, results, strict=True):
        write(path, content)
