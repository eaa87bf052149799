# The committed reference numbers, and the docs' tables of them. These rules have no output, so they
# run whenever they are asked for.

CHECKED = [
    *CATALOGUE.within("haralick", "jimenez", "comparison", "areas").tables,
    "results/claims.csv",
]
# In these tables one pixel can tip on rounding.
COUNTING_PIXELS = ["claims"] + [
    key
    for output in CATALOGUE.values()
    if output.counts_pixels
    for key in [*output.data, *output.also]
]
DOC_FIGURES = [
    "jimenez/fig19",
    "jimenez/damage",
    "jimenez/damage_mechanism",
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


# Do the same for the panel, which `check` leaves out as it needs downloads.
use rule accept as accept_panel with:
    input:
        keyed_tables=CATALOGUE.within("panel").tables,
        keyed_pictures=["results/panel/accuracy.png"],
    log:
        "logs/accept_panel.log",


# Do the same for the studies of the estimate and of `suggest`.
use rule accept as accept_fieldwork with:
    input:
        keyed_tables=CATALOGUE.within("fieldwork").tables,
        keyed_pictures=["results/fieldwork/labelling.png"],
    log:
        "logs/accept_fieldwork.log",
