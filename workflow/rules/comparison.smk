# Beyond the papers: `auto` against three baselines. Tuning the SVM takes minutes, so this is a target of
# its own, and the default report shows its committed references.

CONTESTS = PLAN.contests()


rule comparison:
    """Compare `auto` with a tuned SVM and a random forest, and take it apart."""
    input:
        CATALOGUE.within("comparison").files,
        "results/comparison/report.html",


# Run the baselines on one case and split, for one batch of seeds.
use rule job as baseline_contest with:
    input:
        scene=PAPER_SCENE,
    output:
        "results/cache/.comparison/baselines-{case}-{split}-{batch}.pickle",
    log:
        "logs/comparison/baselines-{case}-{split}-{batch}.log",
    wildcard_constraints:
        case=r"\d+",
        split="fields|random",
        batch=r"\d+",
    priority: 1
    params:
        call=call(
            "comparison.contest.baseline_contest",
            lambda w: CONTESTS[w.case, w.split, w.batch],
        ),


# Run `auto` on the same pixels. A change to it leaves the baselines' results as they are.
use rule baseline_contest as auto_contest with:
    output:
        "results/cache/.comparison/auto-{case}-{split}-{batch}.pickle",
    log:
        "logs/comparison/auto-{case}-{split}-{batch}.log",
    params:
        call=call(
            "comparison.ours.auto_contest",
            lambda w: CONTESTS[w.case, w.split, w.batch],
        ),


# Sum up the contests.
use rule job as contest_summary with:
    input:
        contests=[
            f"results/cache/.comparison/{side}-{'-'.join(key)}.pickle"
            for key in CONTESTS
            for side in ("baselines", "auto")
        ],
    output:
        draws="results/comparison/draws.csv",
        means="results/comparison/means.csv",
        ratios="results/comparison/ratios.csv",
        gains="results/comparison/gains.csv",
        ablation="results/comparison/ablation.csv",
        maps="results/comparison/maps.csv",
    log:
        "logs/comparison/summary.log",
    params:
        call=call(
            "comparison.summary.summarise_contests",
            **pick(config["comparison"], "shown_case"),
        ),


# Draw a figure from its committed numbers, for the default report.
use rule plot as plot_reference with:
    input:
        lambda w: [reference(key) for key in CATALOGUE[w.key].data],
    output:
        png="results/cache/.references/{key}.png",
    log:
        "logs/references/{key}.log",
