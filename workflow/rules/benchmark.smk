# Speed, beside the peers. The times differ from run to run, so they have no references.


rule benchmark:
    """Time us and the peers side by side. Needs the `benchmark` extra, and an idle machine."""
    input:
        CATALOGUE.within("benchmark").files,


rule timings:
    """Take every measurement in one job, which holds all the cores."""
    output:
        expand("results/benchmark/{name}.csv", name=["speed", "growth", "limits"]),
    log:
        "logs/benchmark.log",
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
