# Haralick (1977): the numbers.


# Check Tables 1 and 2 by quadrature and by sampling.
use rule job as haralick_tables with:
    output:
        table1="results/haralick/table1.csv",
        table2="results/haralick/table2.csv",
    log:
        "logs/haralick/tables.log",
    params:
        call=call(
            "haralick.tables.tables",
            **pick(config["haralick"], "shapes", "r0"),
            **config["haralick"]["tables"],
        ),


# Trace the bound and the exact accuracy.
use rule job as haralick_curves with:
    output:
        bound_by_distance="results/haralick/bound_by_distance.csv",
        bound_by_dimension="results/haralick/bound_by_dimension.csv",
    log:
        "logs/haralick/curves.log",
    params:
        call=call(
            "haralick.text.curves",
            **pick(config["haralick"], "shapes", "r0"),
            **config["haralick"]["curves"],
        ),


# Test the three shortcuts for evaluating the bound.
use rule job as haralick_shortcuts with:
    output:
        wilson_hilferty="results/haralick/wilson_hilferty.csv",
        binomial_identity="results/haralick/binomial_identity.csv",
        bahadur="results/haralick/bahadur.csv",
    log:
        "logs/haralick/shortcuts.log",
    params:
        call=call("haralick.text.shortcuts", **config["haralick"]["shortcuts"]),


# Simulate the quadratic rule and feature selection.
use rule job as haralick_rules with:
    output:
        quadratic_rule="results/haralick/quadratic_rule.csv",
        feature_selection="results/haralick/feature_selection.csv",
    log:
        "logs/haralick/rules.log",
    params:
        call=call(
            "haralick.text.rules",
            **pick(config["haralick"], "shapes", "r0"),
            **config["haralick"]["rules"],
        ),


# Put each erratum to a numerical test.
use rule job as haralick_errata with:
    output:
        "results/haralick/errata.csv",
    log:
        "logs/haralick/errata.log",
    params:
        call=call("haralick.errata.errata"),
