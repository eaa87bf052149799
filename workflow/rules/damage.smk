# The damage in the distributed cube, and Figs 18 and 19 again without it. No verdict uses these.


rule repair:
    """Restore the cube's damaged bytes, without using any label."""
    input:
        scene=cached("scene"),
    output:
        "results/cache/{scene}/repaired.pickle",
    log:
        "logs/{scene}/repair.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("repair.repair"),
    script:
        "../../scripts/compute.py"


rule damage:
    """Count the cube's bytes."""
    input:
        scene=cached("scene"),
        repaired=cached("repaired"),
    output:
        "results/{folder}/damage.csv",
    log:
        "logs/{folder}/damage.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.damage.byte_counts"),
    script:
        "../../scripts/compute.py"


use rule fig18 as fig18_repaired with:
    input:
        scores=both_families(1, "scores", REPAIRED),
    output:
        "results/{folder}/fig18_repaired.csv",
    log:
        "logs/{folder}/fig18_repaired.log",


use rule fig18 as fig19_repaired with:
    input:
        scores=both_families(2, "scores", REPAIRED),
    output:
        "results/{folder}/fig19_repaired.csv",
    log:
        "logs/{folder}/fig19_repaired.log",


rule repaired_comparisons:
    """Judge the paper's comparisons on the repaired cube."""
    input:
        direct=both_experiments("repaired/direct_scores"),
        pursuit=both_experiments("repaired/pursuit_scores"),
    output:
        "results/{folder}/repaired_comparisons.csv",
    log:
        "logs/{folder}/repaired_comparisons.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=lambda w: call(
            "replication.aviris.choices.comparisons_by_choice",
            runs=[PLAN.run(scene_of(w), n, REPAIRED) for n in EXPERIMENTS],
            substantial_gain=config["claims"]["substantial_gain"],
        ),
    script:
        "../../scripts/compute.py"
