# Beyond the papers: `auto` against its peers. Tuning the SVM takes minutes, so this is a target of
# its own, and the default report shows its committed references.


rule comparison:
    """Compare `auto` with a tuned SVM and a random forest, and take it apart."""
    input:
        in_folder("comparison", [*TABLES, *PRESENTED]),
        "results/comparison/report.html",


rule contest:
    """Run every contender on one case and split, for one batch of seeds."""
    input:
        scene=f"results/cache/{config['paper_scene']}/scene.pickle",
    output:
        "results/cache/.comparison/{case}-{split}-{batch}.pickle",
    log:
        "logs/comparison/{case}-{split}-{batch}.log",
    wildcard_constraints:
        case=r"\d+",
        split="fields|random",
        batch=r"\d+",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        call=lambda w: call(
            "experiments.contest.contest", **CONTESTS[w.case, w.split, w.batch]
        ),
    script:
        "../../scripts/compute.py"


rule contest_summary:
    """Sum up the contests."""
    input:
        contests=[
            f"results/cache/.comparison/{'-'.join(key)}.pickle" for key in CONTESTS
        ],
    output:
        expand("results/comparison/{name}.csv", name=COMPARISON_TABLES),
    log:
        "logs/comparison/summary.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "experiments.summary.summarise_contests",
            **pick("targets", "shown_case", section=config["comparison"]),
        ),
    script:
        "../../scripts/compute.py"


rule plot_reference:
    """Draw a figure of the comparison from its committed numbers, for the default report."""
    input:
        lambda w: [reference(path) for path in shown_tables(w)],
    output:
        png="results/cache/.references/{key}.png",
    log:
        "logs/references/{key}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=plot_call,
    script:
        "../../scripts/plot.py"
