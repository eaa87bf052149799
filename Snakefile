from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")

# Code, default config and references lie beside this file, wherever the run's folder is.
ROOT = Path(workflow.basedir)


configfile: ROOT / "config" / "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/haralick.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/damage.smk"
include: "workflow/rules/own_scenes.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/benchmark.smk"
include: "workflow/rules/presentation.smk"
include: "workflow/rules/verdicts.smk"
include: "workflow/rules/references.smk"


onstart:
    hold_lock()


rule all:
    """Build every figure and table, the verdicts, the notebooks and the report."""
    default_target: True
    input:
        of_papers([*TABLES, *PRESENTED]),
        rules.scenes.input,
        EXAMPLE,
        NOTEBOOKS,
        "results/report.html",
