# Snakemake reads this by itself, so that plain `snakemake` works.
cores: all
scheduler: greedy # Every job takes one core, so there is nothing for a solver to optimise.
# A killed run resumes: its unfinished jobs rerun, and the Snakefile's lock does not outlive it.
rerun-incomplete: true
nolock: true
