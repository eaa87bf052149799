"""What the Snakemake rules and their scripts need: config, calls, files and checks."""
