# snakemake --profile profiles/slurm
# Add your site's `slurm_partition` and `slurm_account` under `default-resources`.
executor: slurm
jobs: 100
keep-going: true # One node's fault should not stop the other jobs.
group-components:
  tiny: 12
# Seconds that a shared file system may take to show a finished file.
latency-wait: 30
slurm-init-seconds-before-status-checks: 10
# This needs no accounting database. The executor turns to sacct where jobs leave the queue too soon.
slurm-status-command: squeue
