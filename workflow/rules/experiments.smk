# Jimenez & Landgrebe (1998) on a real scene. Fits and scores are cached under
# results/cache/{scene}/. The tables made from them go to results/{folder}/, which is
# results/jimenez/ for the paper's scene and results/scenes/NAME/ for any other.


rule scene:
    """Read a scene and verify its checksums."""
    output:
        "results/cache/{scene}/scene.pickle",
    log:
        "logs/{scene}/scene.log",
    wildcard_constraints:
        scene=one_of(name for name in config["scenes"] if name not in PLAN.own_scenes),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=lambda w: call(
            "io.indian_pines.read_scene", files=config["scenes"][w.scene]["files"]
        ),
    script:
        "../../scripts/compute.py"


rule draws:
    """Draw training and test pixels for both splits and every seed."""
    input:
        scene=cached("scene"),
    output:
        "results/cache/{scene}/experiment{experiment}/draws.pickle",
    log:
        "logs/{scene}/experiment{experiment}/draws.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=15,
    params:
        call=lambda w: study_call(
            w.scene, "draws", "draw", **PLAN.draws(w.scene, w.experiment)
        ),
    script:
        "../../scripts/compute.py"


rule fit:
    """Fit the chains with or without projection pursuit, under one set of choices."""
    input:
        scene=scene_of_run,
        draws=cached("experiment{experiment}/draws"),
    output:
        "results/cache/{scene}/experiment{experiment}/{choice}/{family}_fits.pickle",
    log:
        "logs/{scene}/experiment{experiment}/{choice}/{family}_fits.log",
    priority: 1  # The longest jobs go first, so that no core idles at the end.
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=120,
    params:
        call=fit_call,
    script:
        "../../scripts/compute.py"


rule score:
    """Classify the scene with each fitted chain, and score the test pixels."""
    input:
        scene=scene_of_run,
        draws=cached("experiment{experiment}/draws"),
        fits=cached("experiment{experiment}/{choice}/{family}_fits"),
    output:
        "results/cache/{scene}/experiment{experiment}/{choice}/{family}_scores.pickle",
    log:
        "logs/{scene}/experiment{experiment}/{choice}/{family}_scores.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=120,
    params:
        call=call("replication.aviris.scoring.score", **config["classifiers"]),
    script:
        "../../scripts/compute.py"


rule join_batches:
    """Join the fits or the scores of a run whose seeds are spread over several jobs."""
    input:
        parts=lambda w: [
            f"results/cache/{w.scene}/experiment{w.experiment}/{batch}/{w.family}_{w.stage}.pickle"
            for batch in PLAN.batch_names(w.choice)
        ],
    output:
        "results/cache/{scene}/experiment{experiment}/{choice}/{family}_{stage}.pickle",
    log:
        "logs/{scene}/experiment{experiment}/{choice}/{family}_{stage}.log",
    wildcard_constraints:
        choice=one_of(filter(PLAN.batch_names, [FIXED, REPAIRED])),
        stage="fits|scores",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.gather.join_batches"),
    script:
        "../../scripts/compute.py"


ruleorder: join_batches > fit > score


rule mean_accuracies:
    """Average the accuracies of Experiment 1 over the seeds."""
    input:
        table="results/{folder}/fig18.csv",
    output:
        "results/{folder}/means.csv",
    log:
        "logs/{folder}/means.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.paper.mean_accuracies"),
    script:
        "../../scripts/compute.py"


rule sample_counts:
    """Count each class's pixels."""
    input:
        scene=cached("scene"),
        draws=cached("experiment{experiment}/draws"),
    output:
        "results/{folder}/table{experiment}.csv",
    log:
        "logs/{folder}/table{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=15,
    params:
        call=call("replication.aviris.paper.sample_counts"),
    script:
        "../../scripts/compute.py"


rule fig18:
    """List the accuracies of Experiment 1."""
    input:
        scores=both_families(1, "scores"),
    output:
        "results/{folder}/fig18.csv",
    log:
        "logs/{folder}/fig18.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.paper.accuracies"),
    script:
        "../../scripts/compute.py"


use rule fig18 as fig19 with:
    input:
        scores=both_families(2, "scores"),
    output:
        "results/{folder}/fig19.csv",
    log:
        "logs/{folder}/fig19.log",


rule fig18_maps:
    """Map the scene with the first draw of Experiment 1."""
    input:
        scene=cached("scene"),
        draws=cached("experiment1/draws"),
        fits=both_families(1, "fits"),
    output:
        "results/{folder}/fig18_maps.csv",
    log:
        "logs/{folder}/fig18_maps.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=15,
    params:
        call=call("replication.aviris.scoring.maps", **config["classifiers"]),
    script:
        "../../scripts/compute.py"


use rule fig18_maps as fig19_maps with:
    input:
        scene=cached("scene"),
        draws=cached("experiment2/draws"),
        fits=both_families(2, "fits"),
    output:
        "results/{folder}/fig19_maps.csv",
    log:
        "logs/{folder}/fig19_maps.log",


rule scene_projections:
    """Project real classes on random lines."""
    input:
        scene=cached("scene"),
    output:
        "results/{folder}/fig08.csv",
        "results/{folder}/fig10.csv",
    log:
        "logs/{folder}/scene_projections.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=lambda w: call(
            "replication.projections.scene_projections",
            classes=config["scenes"][scene_of(w)]["projected_classes"],
            **pick(
                "dimensions",
                "directions",
                "bins",
                "seed",
                section=config["projections"],
            ),
        ),
    script:
        "../../scripts/compute.py"


rule hughes:
    """Trace accuracy against the number of features."""
    input:
        scene=cached("scene"),
    output:
        "results/{folder}/hughes.csv",
    log:
        "logs/{folder}/hughes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=120,
    params:
        call=lambda w: study_call(
            scene_of(w),
            "hughes",
            "hughes",
            **config["hughes"] | PLAN.draws(scene_of(w), 1, study=True),
        ),
    script:
        "../../scripts/compute.py"


rule jimenez_errata:
    """Put each erratum to a numerical test."""
    input:
        scene=cached("scene"),
        first=cached("experiment1/draws"),
        second=cached("experiment2/draws"),
    output:
        "results/{folder}/errata.csv",
    log:
        "logs/{folder}/errata.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "replication.jimenez_errata.errata",
            n_features=config["n_features"],
            seed=config["errata_seed"],
        ),
    script:
        "../../scripts/compute.py"
