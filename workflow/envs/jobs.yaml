# What `snakemake --sdm conda` builds for the jobs. Snakemake reads a copy of this file in another
# folder, so the Snakefile tells pip where the clone is, through the variable below.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c ${HYPERPURSUIT_CLONE}/requirements.lock
      - -e ${HYPERPURSUIT_CLONE}
