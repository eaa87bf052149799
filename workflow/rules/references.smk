# The committed reference numbers, and the README's summary of them. These rules have no output,
# so they run whenever they are asked for.


rule check:
    """Fail unless every rebuilt table, and the README, agrees with the references."""
    input:
        CHECKED,
    log:
        "logs/check.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        root=lambda w: str(ROOT),
        tolerances=config["tolerances"],
        classified=from_classifiers(),
    script:
        "../../scripts/check.py"


rule accept:
    """Make the rebuilt tables the references, and bring the README up to date."""
    input:
        tables=CHECKED,
        pictures=expand("results/{name}.png", name=README_FIGURES),
    log:
        "logs/accept.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        root=lambda w: str(ROOT),
    script:
        "../../scripts/accept.py"
