# Jimenez & Landgrebe (1998), sections II and III: the numbers that need no scene.


rule volumes:
    """Work out volumes and angles."""
    output:
        "results/jimenez/fig01.csv",
        "results/jimenez/fig02.csv",
        "results/jimenez/fig05.csv",
    log:
        "logs/jimenez/volumes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.simulated.volumes.volumes", **config["geometry"]),
    script:
        "../../scripts/compute.py"


rule concentration:
    """Sample the lengths of random vectors."""
    output:
        "results/jimenez/fig03.csv",
        "results/jimenez/fig04.csv",
    log:
        "logs/jimenez/concentration.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "replication.simulated.concentration.concentration",
            **config["concentration"],
        ),
    script:
        "../../scripts/compute.py"


rule simulated_projections:
    """Project simulated classes on random lines."""
    output:
        "results/jimenez/fig07.csv",
        "results/jimenez/fig09.csv",
    log:
        "logs/jimenez/simulated_projections.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "replication.projections.simulated_projections", **config["projections"]
        ),
    script:
        "../../scripts/compute.py"


rule simulation1:
    """Simulate classes whose covariances matter most."""
    output:
        "results/jimenez/fig11.csv",
        "results/jimenez/fig12.csv",
        "results/jimenez/fig13.csv",
    log:
        "logs/jimenez/simulation1.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "replication.simulated.moments.simulation",
            ratio=("mean", "covariance"),
            **config["simulation1"],
        ),
    script:
        "../../scripts/compute.py"


rule simulation2:
    """Simulate classes whose means matter most."""
    output:
        "results/jimenez/fig14.csv",
        "results/jimenez/fig15.csv",
        "results/jimenez/fig16.csv",
    log:
        "logs/jimenez/simulation2.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "replication.simulated.moments.simulation",
            ratio=("covariance", "mean"),
            **config["simulation2"],
        ),
    script:
        "../../scripts/compute.py"


rule cases:
    """Hold the ratios of Cases 1 and 2 against their bounds."""
    output:
        "results/jimenez/cases.csv",
    log:
        "logs/jimenez/cases.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.simulated.cases.cases", **config["cases"]),
    script:
        "../../scripts/compute.py"
