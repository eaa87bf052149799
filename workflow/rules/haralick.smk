# Haralick (1977): the numbers.


rule haralick_tables:
    """Check Tables 1 and 2 by quadrature and by sampling."""
    output:
        "results/haralick/table1.csv",
        "results/haralick/table2.csv",
    log:
        "logs/haralick/tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=haralick_call("tables.tables", "tables"),
    script:
        "../../scripts/compute.py"


rule haralick_curves:
    """Trace the bound and the exact accuracy."""
    output:
        "results/haralick/bound_by_distance.csv",
        "results/haralick/bound_by_dimension.csv",
    log:
        "logs/haralick/curves.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=haralick_call("curves.curves", "curves"),
    script:
        "../../scripts/compute.py"


rule haralick_shortcuts:
    """Test the three shortcuts for evaluating the bound."""
    output:
        "results/haralick/wilson_hilferty.csv",
        "results/haralick/binomial_identity.csv",
        "results/haralick/bahadur.csv",
    log:
        "logs/haralick/shortcuts.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call(
            "replication.haralick.shortcuts.shortcuts",
            **config["haralick"]["shortcuts"],
        ),
    script:
        "../../scripts/compute.py"


rule haralick_rules:
    """Simulate the quadratic rule and feature selection."""
    output:
        "results/haralick/quadratic_rule.csv",
        "results/haralick/feature_selection.csv",
    log:
        "logs/haralick/rules.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=haralick_call("rules.rules", "rules"),
    script:
        "../../scripts/compute.py"


rule haralick_errata:
    """Put each erratum to a numerical test."""
    output:
        "results/haralick/errata.csv",
    log:
        "logs/haralick/errata.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        call=call("replication.haralick.errata.errata"),
    script:
        "../../scripts/compute.py"
