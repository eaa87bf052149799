# Speed, beside the peers. The times differ from run to run, so they have no references.

TIMINGS = CATALOGUE.within("benchmark")


# Time us and the peers side by side, and rewrite the tables of docs/speed.md. This needs the
# `benchmark` extra, and an idle machine.
use rule job as benchmark with:
    input:
        TIMINGS.files,
        keyed_tables=[file for file in TIMINGS.files if file.endswith(".md")],
    log:
        "logs/benchmark/page.log",
    params:
        call=call("runner.references.record_timings", root=str(ROOT)),


rule timings:
    """Take the measurements of one table, in a job that holds all the cores."""
    output:
        "results/benchmark/{table}.csv",
    log:
        "logs/benchmark/{table}.log",
    conda:
        "../envs/jobs.yaml"
    threads: workflow.cores
    resources:
        mem_mb=16_000,
        runtime=60,
    params:
        folder=lambda w: str(ROOT / "benchmarks"),
        code=lambda w: fingerprint(*sorted((ROOT / "benchmarks").glob("*.py"))),
    script:
        "../../scripts/benchmark.py"
