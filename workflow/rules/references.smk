# The committed reference numbers, and the docs' tables of them. These rules have no output, so they
# run whenever they are asked for.

CHECKED = [
    *CATALOGUE.within("haralick", "jimenez", "comparison").tables,
    "results/jimenez/pursuit_groups.csv",
    "results/claims.csv",
]
# In these tables one pixel can tip on rounding.
COUNTING_PIXELS = [key for key in CATALOGUE if CATALOGUE[key].counts_pixels] + [
    "claims",
    "comparison/draws",
]
DOC_FIGURES = [
    "jimenez/fig18",
    "jimenez/fig18_repaired",
    "jimenez/training_size",
    "comparison/maps",
    "comparison/ablation",
]


# Fail unless every rebuilt table, and the docs, agree with the references.
use rule job as check with:
    input:
        keyed_tables=CHECKED,
    log:
        "logs/check.log",
    params:
        call=call(
            "runner.references.check",
            root=str(ROOT),
            tolerances=config["tolerances"],
            counting_pixels=COUNTING_PIXELS,
        ),


# Make the rebuilt tables the references, and rewrite the docs' tables and images.
use rule job as accept with:
    input:
        keyed_tables=CHECKED,
        keyed_pictures=expand("results/{key}.png", key=DOC_FIGURES),
    log:
        "logs/accept.log",
    params:
        call=call("runner.references.accept", root=str(ROOT)),
