# Read the scenes. All then go through the rules of experiments.smk.


# Export the paper's scene and one fields split as GeoTIFFs, for the command line.
use rule job as example with:
    input:
        scene=PAPER_SCENE,
    output:
        scene="results/example/scene.tif",
        train="results/example/train.tif",
        train_names="results/example/train.tif.aux.xml",
        test="results/example/test.tif",
        test_names="results/example/test.tif.aux.xml",
        truth="results/example/truth.tif",
        truth_names="results/example/truth.tif.aux.xml",
    log:
        "logs/example.log",
    params:
        call=call(
            "jimenez.scenes.example",
            classes=PLAN.example_classes(),
            guard=config["guard"],
            seed=config["first_seed"],
        ),


# Read a scene whose classes the config lists, verify its checksums, and repair any damage.
use rule job as scene with:
    output:
        scene="results/cache/{scene}/scene.pickle",
        distributed="results/cache/{scene}/distributed.pickle",
    log:
        "logs/{scene}/scene.log",
    wildcard_constraints:
        scene=one_of(set(config["scenes"]) - set(PLAN.own_scenes)),
    params:
        call=call(
            "jimenez.scenes.listed_scene",
            lambda w: pick(config["scenes"][w.scene], "files", "repaired", "original"),
        ),
        content=lambda w: content_digests(*PLAN.user_files(w.scene)),


# Read a user's scene and labels, in any format. Their content decides on a rerun, not their dates.
use rule job as own_scene with:
    input:
        lambda w: [
            str(path)
            for path in PLAN.user_files(w.scene)
            if path.exists() or path.as_posix() in rules.example.output
        ],
    output:
        scene="results/cache/{scene}/scene.pickle",
        names="results/cache/{scene}/names.pickle",
    log:
        "logs/{scene}/scene.log",
    wildcard_constraints:
        scene=one_of(PLAN.own_scenes),
    params:
        call=call("jimenez.scenes.own_scene", lambda w: PLAN.own_settings(w.scene)),
        content=lambda w: content_digests(
            *(
                path
                for path in PLAN.user_files(w.scene)
                if path.as_posix() not in rules.example.output
            )
        ),


rule scenes:
    """Build the results and the report of every scene but the paper's."""
    input:
        CATALOGUE.within("scenes").files,
        [
            f"results/{folder}/report.html"
            for folder in PLAN.folders
            if folder != "jimenez"
        ],
