# Figures and typeset tables, as listed in workflow/outputs.yaml. They read only CSV files.


rule plot:
    """Draw one figure."""
    input:
        shown_tables,
    output:
        png=report(
            "results/{key}.png",
            caption="../report/caption.rst",
            category=paper_of,
            labels=lambda w: {"Title": CATALOGUE[w.key].title},
        ),
        pdf="results/{key}.pdf",
    log:
        "logs/{key}_plot.log",
    wildcard_constraints:
        key=one_of(key for key in CATALOGUE if CATALOGUE[key].plot),
    group:
        "tiny"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=2,
    params:
        call=plot_call,
        caption=lambda w: CATALOGUE[w.key].caption,
    script:
        "../../scripts/plot.py"


rule typeset_table:
    """Write one table as Markdown and LaTeX."""
    input:
        shown_tables,
    output:
        md=report(
            "results/{key}.md",
            caption="../report/caption.rst",
            category=paper_of,
            labels=lambda w: {"Title": CATALOGUE[w.key].title},
        ),
        tex="results/{key}.tex",
    log:
        "logs/{key}_table.log",
    wildcard_constraints:
        key=one_of(key for key in CATALOGUE if not CATALOGUE[key].plot),
    group:
        "tiny"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=2,
    params:
        layout=lambda w: CATALOGUE[w.key].layout,
        caption=lambda w: CATALOGUE[w.key].caption,
        code=code_of("scripts/typeset_table.py"),
    script:
        "../../scripts/typeset_table.py"
