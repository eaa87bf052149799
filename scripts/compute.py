"""Call the rule's library function with its named inputs and settings; write what it returns."""

from typing import TYPE_CHECKING

from hyperpursuit.studies.runner.jobs import library_function, logged, read_inputs, write_outputs

if TYPE_CHECKING:
    from snakemake.script import snakemake

with logged(snakemake.log[0]):
    call = snakemake.params.call
    function = library_function(call["function"])
    result = function(**read_inputs(snakemake.input), **call["settings"])
    write_outputs(snakemake.output, result)
if not snakemake.output:
    print(result)
