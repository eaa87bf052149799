from pathlib import Path

from snakemake.utils import min_version

min_version("9.6.3")

# Code, default config and references lie beside this file, wherever the run's folder is.
ROOT = Path(workflow.basedir)


configfile: ROOT / "config" / "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/jobs.smk"
include: "workflow/rules/haralick.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/scenes.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/side_studies.smk"
include: "workflow/rules/damage.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/panel.smk"
include: "workflow/rules/fieldwork.smk"
include: "workflow/rules/maps.smk"
include: "workflow/rules/areas.smk"
include: "workflow/rules/benchmark.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/references.smk"


onstart:
    LOCKS.append(or_stop(lock_folder, Path(".snakemake")))


rule all:
    """Build every figure and table, the verdicts, the notebooks and the report."""
    default_target: True
    input:
        PAPERS.files,
        rules.scenes.input,
        rules.example.output,
        expand(
            "results/notebooks/{paper}.html", paper=["haralick", "jimenez", "analyst"]
        ),
        "results/report.html",
