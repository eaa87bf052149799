# Studies that explain the results on a real scene. None of them is in the paper.


# Fit and score every chain with one number of training pixels a class.
use rule job as score_training_size with:
    input:
        scene=cached("scene"),
    output:
        "results/cache/{scene}/experiment{experiment}/size{train}.pickle",
    log:
        "logs/{scene}/experiment{experiment}/size{train}.log",
    priority: 1
    params:
        call=call(
            "jimenez.sample_size.score_size",
            lambda w: {
                "experiment": int(w.experiment),
                "train": int(w.train),
                "plan": PLAN.draws(w.scene, w.experiment, study=True),
            },
            extraction=PLAN.extraction(),
            pursuit=PLAN.pursuit(),
            control_shrinkage=config["control_shrinkage"],
        ),


# List the accuracies at every training size.
use rule job as training_size with:
    input:
        parts=cached(
            lambda w: [
                f"experiment{n}/size{train}"
                for n in EXPERIMENTS
                for train in PLAN.experiment(scene_of(w), n)["training_sizes"]
            ]
        ),
    output:
        "results/{folder}/training_size.csv",
    log:
        "logs/{folder}/training_size.log",
    params:
        call=call("jimenez.comparisons.gather"),


# Measure how nearly normal the classes are in each chain's features.
use rule job as normality with:
    input:
        scene=cached("scene"),
        draws=cached(["experiment1/draws", "experiment2/draws"]),
        fits=each_run("fits"),
    output:
        "results/{folder}/normality.csv",
    log:
        "logs/{folder}/normality.log",
    params:
        call=call("jimenez.radii.normality", run_names()),


# Judge the paper's comparisons under each other choice, and against the modern baseline.
use rule job as choices with:
    input:
        scores=each_run("scores"),
        normality="results/{folder}/normality.csv",
    output:
        "results/{folder}/choices.csv",
    log:
        "logs/{folder}/choices.log",
    params:
        call=call(
            "jimenez.comparisons.comparisons_by_choice",
            run_names(),
            **pick(config["claims"], "substantial_gain"),
        ),


# Repeat Figs 18 and 19 on the cube as distributed.
use rule job as damaged_cube with:
    input:
        scores=each_run("scores", damaged=True),
    output:
        fig18_damaged="results/{folder}/fig18_damaged.csv",
        fig19_damaged="results/{folder}/fig19_damaged.csv",
        damaged_comparisons="results/{folder}/damaged_comparisons.csv",
    log:
        "logs/{folder}/damaged_cube.log",
    params:
        call=call(
            "jimenez.comparisons.damaged_cube",
            run_names(damaged=True),
            **pick(config["claims"], "substantial_gain"),
        ),


# Set the projection index beside test accuracy, and list all band groups.
use rule job as index_accuracy with:
    input:
        fits=each_run("fits", families=["pursuit"]),
        scores=each_run("scores", families=["pursuit"]),
    output:
        index_accuracy="results/{folder}/index_accuracy.csv",
        pursuit_groups="results/{folder}/pursuit_groups.csv",
    log:
        "logs/{folder}/index_accuracy.log",
    params:
        call=call(
            "jimenez.diagnostics.index_and_accuracy",
            run_names(families=["pursuit"]),
            seeds=PLAN.study_seeds,
        ),


# Set the band groups beside the class spectra.
use rule job as band_groups with:
    input:
        scene=cached("scene"),
        draws=cached(["experiment1/draws", "experiment2/draws"]),
        fits=cached(
            ["experiment1/fixed/pursuit_fits", "experiment2/fixed/pursuit_fits"]
        ),
    output:
        "results/{folder}/band_groups.csv",
    log:
        "logs/{folder}/band_groups.log",
    params:
        call=call("jimenez.diagnostics.band_groups"),


# Break the accuracies down by class, and count rejections.
use rule job as diagnostics with:
    input:
        draws=cached(["experiment1/draws", "experiment2/draws"]),
        direct=cached(
            ["experiment1/fixed/direct_scores", "experiment2/fixed/direct_scores"]
        ),
        pursuit=cached(
            ["experiment1/fixed/pursuit_scores", "experiment2/fixed/pursuit_scores"]
        ),
    output:
        per_class="results/{folder}/per_class.csv",
        kappa="results/{folder}/kappa.csv",
        rejected="results/{folder}/rejected.csv",
        confusion1="results/{folder}/confusion1.csv",
        confusion2="results/{folder}/confusion2.csv",
    log:
        "logs/{folder}/diagnostics.log",
    params:
        call=call(
            "jimenez.diagnostics.diagnostics",
            **pick(config["classifiers"], "threshold"),
        ),


# Hold real Mahalanobis radii against the normal and Pearson VII laws.
use rule job as radii with:
    input:
        scene=cached("scene"),
        draws=cached("experiment1/draws"),
        fits=cached("experiment1/fixed/pursuit_fits"),
    output:
        radii="results/{folder}/radii.csv",
        radii_misfit="results/{folder}/radii_misfit.csv",
    log:
        "logs/{folder}/radii.log",
    params:
        call=call("jimenez.radii.radii", **config["radii"]),


# Hold Haralick's accuracies against those of real class pairs.
use rule job as class_pairs with:
    input:
        scene=cached("scene"),
        draws=cached(["experiment1/draws", "experiment2/draws"]),
        fits=cached(
            ["experiment1/fixed/pursuit_fits", "experiment2/fixed/pursuit_fits"]
        ),
    output:
        "results/{folder}/class_pairs.csv",
    log:
        "logs/{folder}/class_pairs.log",
    params:
        call=call("jimenez.radii.class_pairs"),
