# Users' own scenes. Once read, they go through the rules of experiments.smk.


rule scenes:
    """Build the results and the report of every scene but the paper's."""
    input:
        in_folder("scenes", [*TABLES, *PRESENTED]),
        SCENE_REPORTS,


rule own_scene:
    """Read a scene and its labels, in any format."""
    input:
        own_files,
    output:
        "results/cache/{scene}/scene.pickle",
    log:
        "logs/{scene}/scene.log",
    wildcard_constraints:
        scene=one_of(PLAN.own_scenes),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=15,
    params:
        call=lambda w: call("io.own.read_own_scene", **PLAN.own_files(w.scene)),
    script:
        "../../scripts/compute.py"


rule example:
    """Export the paper's scene and one fields split as GeoTIFFs, for the command line."""
    input:
        scene=f"results/cache/{config['paper_scene']}/scene.pickle",
    output:
        EXAMPLE,
    log:
        "logs/example.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "io.example.example_files",
            classes=PLAN.example_classes(),
            guard=config["guard"],
            seed=config["first_seed"],
        ),
    script:
        "../../scripts/compute.py"
