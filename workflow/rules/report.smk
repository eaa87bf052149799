# The ledger of claims, the notebooks and the reports.

# The default report shows these from their committed numbers, which take long to rebuild.
QUOTED = CATALOGUE.within("comparison")


# Judge every claim from the result tables.
use rule job as claims with:
    input:
        keyed_tables=PAPERS.tables,
    output:
        "results/claims.csv",
    log:
        "logs/claims.log",
    params:
        call=call("ledger.ledger", **config["claims"]),


# Run one notebook against the built results.
use rule job as notebook with:
    input:
        lambda w: CATALOGUE.within(w.paper).tables + CATALOGUE.within(w.paper).pictures,
        "results/claims.csv",
        source=ROOT / "notebooks" / "{paper}.py",
    output:
        ipynb="results/notebooks/{paper}.ipynb",
        html="results/notebooks/{paper}.html",
    log:
        "logs/notebooks/{paper}.log",
    wildcard_constraints:
        paper="haralick|jimenez",
    params:
        call=call("report.notebooks.run_notebook"),
        code=lambda w: fingerprint(ROOT / "notebooks" / f"{w.paper}.py"),


# This goes first, so that it compiles the kernels of `auto` while another job compiles those of PP.
use rule notebook as analyst_notebook with:
    input:
        rules.example.output,
        source=ROOT / "notebooks" / "{paper}.py",
    wildcard_constraints:
        paper="analyst",
    priority: 2


# Write the report as one self-contained page.
use rule job as full_report with:
    input:
        keyed_tables=[
            *PAPERS.tables,
            "results/claims.csv",
            *(reference(key) for output in QUOTED.values() for key in output.data),
        ],
        keyed_pictures=PAPERS.pictures
        + [
            f"results/cache/.references/{key}.png"
            for key in QUOTED
            if QUOTED[key].plot
        ],
        keyed_templates=sorted((ROOT / "workflow" / "report").glob("*.md")),
        deviations=ROOT / "docs" / "deviations.md",
    output:
        "results/report.html",
    log:
        "logs/report.log",
    params:
        call=call(
            "report.pages.replication_report",
            entries=PAPERS.entries | QUOTED.entries,
            config=config,
            provenance=provenance(ROOT),
        ),


# Write the report of another scene, of the comparison or of the panel.
use rule job as folder_report with:
    input:
        keyed_tables=lambda w: CATALOGUE.within(w.place).tables,
        keyed_pictures=lambda w: CATALOGUE.within(w.place).pictures,
    output:
        "results/{place}/report.html",
    log:
        "logs/{place}/report.log",
    wildcard_constraints:
        place=r"comparison|panel|scenes/\w+",
    params:
        call=call(
            "report.pages.folder_report",
            lambda w: {
                "folder": w.place,
                "entries": CATALOGUE.within(w.place).entries,
            },
        ),
