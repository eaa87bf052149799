# Studies that explain the results on a real scene. None of them is in the paper.


rule score_training_size:
    """Fit and score every chain with one number of training pixels a class."""
    input:
        scene=cached("scene"),
    output:
        "results/cache/{scene}/experiment{experiment}/size{train}.pickle",
    log:
        "logs/{scene}/experiment{experiment}/size{train}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        call=lambda w: call(
            "replication.aviris.training_size.score_size",
            experiment=int(w.experiment),
            train=int(w.train),
            plan=PLAN.draws(w.scene, w.experiment, study=True),
            extraction=PLAN.extraction(),
            pursuit=PLAN.pursuit(),
            **pick("control_shrinkage"),
        ),
    script:
        "../../scripts/compute.py"


rule training_size:
    """List the accuracies at every training size."""
    input:
        parts=each_training_size,
    output:
        "results/{folder}/training_size.csv",
    log:
        "logs/{folder}/training_size.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.gather.gather"),
    script:
        "../../scripts/compute.py"


rule choices:
    """Judge the paper's comparisons under each alternative choice."""
    input:
        direct=each_run("direct", "scores"),
        pursuit=each_run("pursuit", "scores"),
    output:
        "results/{folder}/choices.csv",
    log:
        "logs/{folder}/choices.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=lambda w: call(
            "replication.aviris.choices.comparisons_by_choice",
            runs=PLAN.runs(scene_of(w)),
            substantial_gain=config["claims"]["substantial_gain"],
        ),
    script:
        "../../scripts/compute.py"


rule index_accuracy:
    """Set the projection index beside test accuracy, and list all band groups."""
    input:
        fits=each_run("pursuit", "fits", changing=["pursuit"]),
        scores=each_run("pursuit", "scores", changing=["pursuit"]),
    output:
        "results/{folder}/index_accuracy.csv",
        "results/{folder}/pursuit_groups.csv",
    log:
        "logs/{folder}/index_accuracy.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=lambda w: call(
            "replication.aviris.choices.index_and_accuracy",
            runs=PLAN.runs(scene_of(w), ["pursuit"]),
            seeds=PLAN.study_seeds,
        ),
    script:
        "../../scripts/compute.py"


rule band_groups:
    """Set the band groups beside the class spectra."""
    input:
        scene=cached("scene"),
        draws=both_experiments("draws"),
        fits=both_experiments("fixed/pursuit_fits"),
    output:
        "results/{folder}/band_groups.csv",
    log:
        "logs/{folder}/band_groups.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.band_groups.band_groups"),
    script:
        "../../scripts/compute.py"


rule diagnostics:
    """Break the accuracies down by class, and count rejections."""
    input:
        draws=both_experiments("draws"),
        direct=both_experiments("fixed/direct_scores"),
        pursuit=both_experiments("fixed/pursuit_scores"),
    output:
        "results/{folder}/per_class.csv",
        "results/{folder}/kappa.csv",
        "results/{folder}/rejected.csv",
        "results/{folder}/confusion1.csv",
        "results/{folder}/confusion2.csv",
    log:
        "logs/{folder}/diagnostics.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "replication.aviris.diagnostics.diagnostics",
            threshold=config["classifiers"]["threshold"],
        ),
    script:
        "../../scripts/compute.py"


rule radii:
    """Hold real Mahalanobis radii against the normal and Pearson VII laws."""
    input:
        scene=cached("scene"),
        draws=cached("experiment1/draws"),
        fits=cached("experiment1/fixed/pursuit_fits"),
    output:
        "results/{folder}/radii.csv",
        "results/{folder}/radii_misfit.csv",
    log:
        "logs/{folder}/radii.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.ellipses.radii", **config["radii"]),
    script:
        "../../scripts/compute.py"


rule class_pairs:
    """Hold Haralick's accuracies against those of real class pairs."""
    input:
        scene=cached("scene"),
        draws=both_experiments("draws"),
        fits=both_experiments("fixed/pursuit_fits"),
    output:
        "results/{folder}/class_pairs.csv",
    log:
        "logs/{folder}/class_pairs.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.aviris.ellipses.class_pairs"),
    script:
        "../../scripts/compute.py"
