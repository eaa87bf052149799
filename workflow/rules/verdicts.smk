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
        tables=of_papers(CHECKED),
        pictures=[path for path in of_papers(PRESENTED) if path.endswith(".png")],
        template=ROOT / "workflow" / "report" / "report.md",
        deviations=ROOT / "docs" / "deviations.md",
    output:
        "results/report.html",
    log:
        "logs/report.log",
    conda:
        ENVIRONMENT
    params:
        catalogue={key: output._asdict() for key, output in CATALOGUE.items()},
        config=config,
        provenance=provenance(ROOT),
        code=code_of("scripts/write_report.py"),
    script:
        "../../scripts/write_report.py"
