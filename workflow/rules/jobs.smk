# The kinds of job. Other rules inherit their defaults from here, through `use rule`.


# Call a function of hyperpursuit.studies with the rule's named inputs and its settings. With named
# outputs, the function returns a dict of those names. A job on a user's scene may hold all of it.
rule job:
    log:
        "logs/job.log",
    conda:
        "../envs/jobs.yaml"
    resources:
        mem_mb=lambda w, input: 1000
        + int(8 * input.size_mb) * (scene_of(w) in PLAN.own_scenes),
        runtime=120,
    script:
        "../../scripts/compute.py"


rule plot:
    """Draw one figure of workflow/outputs.yaml, from CSV files alone."""
    input:
        lambda w: [f"results/{key}.csv" for key in CATALOGUE[w.key].data],
    output:
        png=shown("results/{key}.png"),
        pdf="results/{key}.pdf",
    log:
        "logs/{key}_plot.log",
    wildcard_constraints:
        key=one_of(key for key in CATALOGUE if CATALOGUE[key].plot),
    group:
        "tiny"
    conda:
        "../envs/jobs.yaml"
    resources:
        mem_mb=1000,
        runtime=2,
    params:
        call=lambda w: describe_call(
            ROOT / "scripts" / "plot.py", CATALOGUE[w.key].plot
        )(w),
        caption=lambda w: CATALOGUE[w.key].caption,
    script:
        "../../scripts/plot.py"


# Write one table of workflow/outputs.yaml as Markdown and LaTeX.
use rule job as typeset_table with:
    input:
        table="results/{key}.csv",
    output:
        md=shown("results/{key}.md"),
        tex="results/{key}.tex",
    log:
        "logs/{key}_table.log",
    wildcard_constraints:
        key=one_of(key for key in CATALOGUE if not CATALOGUE[key].plot),
    group:
        "tiny"
    resources:
        mem_mb=1000,
        runtime=2,
    params:
        call=call("report.pages.typeset", lambda w: CATALOGUE[w.key].layout),
        caption=lambda w: CATALOGUE[w.key].caption,
