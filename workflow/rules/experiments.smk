# Jimenez & Landgrebe (1998) on a real scene. Fits and scores are cached under
# results/cache/{scene}/. The tables made from them go to results/{folder}/, which is
# results/jimenez/ for the paper's scene and results/scenes/NAME/ for any other.


# Draw training and test pixels for every split and seed.
use rule job as draws with:
    input:
        names=cached(lambda w: "names" if scene_of(w) in PLAN.own_scenes else []),
        scene=cached("scene"),
    output:
        "results/cache/{scene}/experiment{experiment}/draws.pickle",
    log:
        "logs/{scene}/experiment{experiment}/draws.log",
    params:
        call=call("jimenez.draws.draw", lambda w: PLAN.draws(w.scene, w.experiment)),


# Fit the chains with or without projection pursuit, under one set of choices. These are the
# longest jobs, so they go first, and no core idles at the end.
use rule job as fit with:
    input:
        scene=cached(lambda w: PLAN.cube_of(w.choice)),
        draws=cached("experiment{experiment}/draws"),
    output:
        "results/cache/{scene}/experiment{experiment}/{choice}/{family}_fits.pickle",
    log:
        "logs/{scene}/experiment{experiment}/{choice}/{family}_fits.log",
    priority: 1
    params:
        call=call(
            "jimenez.fits.fit",
            lambda w: PLAN.fit(w.experiment, w.family, w.choice, w.scene)
            | PLAN.draws_of(w.choice),
        ),


# Classify the scene with each fitted chain, and score the test pixels.
use rule job as score with:
    input:
        scene=cached(lambda w: PLAN.cube_of(w.choice)),
        draws=cached("experiment{experiment}/draws"),
        fits=cached("experiment{experiment}/{choice}/{family}_fits"),
    output:
        "results/cache/{scene}/experiment{experiment}/{choice}/{family}_scores.pickle",
    log:
        "logs/{scene}/experiment{experiment}/{choice}/{family}_scores.log",
    params:
        call=call("jimenez.scores.score", **config["classifiers"]),


# Join the fits or the scores of a run whose seeds are spread over several jobs.
use rule job as join_batches with:
    input:
        parts=cached(
            lambda w: [
                f"experiment{w.experiment}/{batch}/{w.family}_{w.stage}"
                for batch in PLAN.batch_names(w.choice)
            ]
        ),
    output:
        "results/cache/{scene}/experiment{experiment}/{choice}/{family}_{stage}.pickle",
    log:
        "logs/{scene}/experiment{experiment}/{choice}/{family}_{stage}.log",
    wildcard_constraints:
        choice=one_of(filter(PLAN.batch_names, [FIXED, DAMAGED])),
        stage="fits|scores",
    params:
        call=call("jimenez.comparisons.join_batches"),


ruleorder: join_batches > fit > score


# Count each class's pixels, for table1 and table2.
use rule job as sample_counts with:
    input:
        scene=cached("scene"),
        draws=cached("experiment{experiment}/draws"),
    output:
        "results/{folder}/table{experiment}.csv",
    log:
        "logs/{folder}/table{experiment}.log",
    params:
        call=call("jimenez.draws.sample_counts"),


# Name the cube, and find each split's largest class.
use rule job as setting with:
    input:
        scene=cached("scene"),
        distributed=cached("distributed"),
        draws=cached(["experiment1/draws", "experiment2/draws"]),
    output:
        "results/{folder}/setting.csv",
    log:
        "logs/{folder}/setting.log",
    params:
        call=call(
            "jimenez.scenes.setting",
            lambda w: {
                "title": scene_of(w).replace("_", " ").title(),
                "original": "original" in config["scenes"][scene_of(w)],
            },
        ),


# List the accuracies of Experiment 1.
use rule job as fig18 with:
    input:
        scores=cached(
            ["experiment1/fixed/direct_scores", "experiment1/fixed/pursuit_scores"]
        ),
    output:
        "results/{folder}/fig18.csv",
    log:
        "logs/{folder}/fig18.log",
    params:
        call=call("jimenez.comparisons.accuracies"),


# Map the scene with the first draw of Experiment 1.
use rule job as fig18_maps with:
    input:
        scene=cached("scene"),
        draws=cached("experiment1/draws"),
        fits=cached(["experiment1/fixed/direct_fits", "experiment1/fixed/pursuit_fits"]),
    output:
        "results/{folder}/fig18_maps.csv",
    log:
        "logs/{folder}/fig18_maps.log",
    params:
        call=call("jimenez.scores.maps", **config["classifiers"]),


# List the accuracies of Experiment 2.
use rule job as fig19 with:
    input:
        scores=cached(
            ["experiment2/fixed/direct_scores", "experiment2/fixed/pursuit_scores"]
        ),
    output:
        "results/{folder}/fig19.csv",
    log:
        "logs/{folder}/fig19.log",
    params:
        call=call("jimenez.comparisons.accuracies"),


# Map the scene with the first draw of Experiment 2.
use rule job as fig19_maps with:
    input:
        scene=cached("scene"),
        draws=cached("experiment2/draws"),
        fits=cached(["experiment2/fixed/direct_fits", "experiment2/fixed/pursuit_fits"]),
    output:
        "results/{folder}/fig19_maps.csv",
    log:
        "logs/{folder}/fig19_maps.log",
    params:
        call=call("jimenez.scores.maps", **config["classifiers"]),


# Average the accuracies of Experiment 1 over the seeds.
use rule job as means with:
    input:
        table="results/{folder}/fig18.csv",
    output:
        "results/{folder}/means.csv",
    log:
        "logs/{folder}/means.log",
    params:
        call=call("jimenez.comparisons.mean_accuracies"),


# Project real classes on random lines.
use rule job as scene_projections with:
    input:
        scene=cached("scene"),
    output:
        fig08="results/{folder}/fig08.csv",
        fig10="results/{folder}/fig10.csv",
    log:
        "logs/{folder}/scene_projections.log",
    params:
        call=call(
            "jimenez.projections.scene_projections",
            lambda w: {"classes": config["scenes"][scene_of(w)]["projected_classes"]},
            **pick(config["projections"], "dimensions", "directions", "bins", "seed"),
        ),


# Trace accuracy against the number of features.
use rule job as hughes with:
    input:
        names=cached(lambda w: "names" if scene_of(w) in PLAN.own_scenes else []),
        scene=cached("scene"),
    output:
        "results/{folder}/hughes.csv",
    log:
        "logs/{folder}/hughes.log",
    params:
        call=call(
            "jimenez.sample_size.hughes",
            lambda w: PLAN.draws(scene_of(w), 1, study=True),
            **config["hughes"],
        ),


# Put each erratum to a numerical test.
use rule job as jimenez_errata with:
    input:
        scene=cached("scene"),
        first=cached("experiment1/draws"),
        second=cached("experiment2/draws"),
    output:
        "results/{folder}/errata.csv",
    log:
        "logs/{folder}/errata.log",
    params:
        call=call(
            "jimenez.errata.errata",
            n_features=config["n_features"],
            seed=config["errata_seed"],
        ),
