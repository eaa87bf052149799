"""What the Snakemake rules and their scripts need: config, files, dependencies and checks."""
