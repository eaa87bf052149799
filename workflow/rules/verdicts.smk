# The ledger of claims, the notebooks and the report.


rule claims:
    """Judge every claim from the result tables."""
    input:
        tables=of_papers(TABLES),
    output:
        "results/claims.csv",
    log:
        "logs/claims.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "claims.ledger.ledger",
            keys=[key_of(path) for path in of_papers(TABLES)],
            **config["claims"],
        ),
    script:
        "../../scripts/compute.py"


rule notebook:
    """Run one notebook against the built results."""
    input:
        notebook=ROOT / "notebooks" / "{paper}.py",
        results=notebook_inputs,
    output:
        ipynb="results/notebooks/{paper}.ipynb",
        html="results/notebooks/{paper}.html",
    log:
        "logs/notebooks/{paper}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        code=lambda w: [
            code_of("scripts/run_notebook.py"),
            code_of(f"notebooks/{w.paper}.py"),
        ],
    script:
        "../../scripts/run_notebook.py"


rule full_report:
    """Write the report as one self-contained page."""
    input:
        tables=[
            *of_papers(TABLES),
            "results/claims.csv",
            *map(reference, in_folder("comparison", TABLES)),
        ],
        pictures=[*pictures(of_papers(PRESENTED)), *reference_pictures()],
        template=ROOT / "workflow" / "report" / "report.md",
        deviations=ROOT / "docs" / "deviations.md",
    output:
        "results/report.html",
    log:
        "logs/report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        catalogue=entries(*PAPERS, "comparison"),
        config=config,
        provenance=provenance(ROOT),
        code=code_of("scripts/write_report.py"),
    script:
        "../../scripts/write_report.py"


rule folder_report:
    """Write the report of another scene, or of the comparison."""
    input:
        tables=lambda w: in_folder(w.place, TABLES),
        pictures=lambda w: pictures(in_folder(w.place, PRESENTED)),
    output:
        "results/{place}/report.html",
    log:
        "logs/{place}/report.log",
    wildcard_constraints:
        place=one_of(REPORT_TITLES),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        title=lambda w: REPORT_TITLES[w.place],
        catalogue=lambda w: entries(w.place),
        code=code_of("scripts/write_folder_report.py"),
    script:
        "../../scripts/write_folder_report.py"
