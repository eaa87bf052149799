# Speed, beside the peers. The times differ from run to run, so they have no references.


rule benchmark:
    """Time us and the peers side by side. Needs the `benchmark` extra, and an idle machine."""
    input:
        in_folder("benchmark", PRESENTED),


rule timings:
    """Take every measurement in one job, which holds all the cores."""
    output:
        expand("results/benchmark/{name}.csv", name=["speed", "growth", "limits"]),
    log:
        "logs/benchmark.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=16_000,
        runtime=60,
    params:
        python=sys.executable,
        folder=lambda w: str(ROOT / "benchmarks"),
        code=lambda w: fingerprint(*sorted((ROOT / "benchmarks").glob("*.py"))),
    shell:
        # These two variables can hold the peers' BLAS below its best.
        "env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE "
        "{params.python} {params.folder:q} {output:q} > {log:q}"
