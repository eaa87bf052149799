# The accuracy estimate, the confidence and `suggest`, on the scenes of the target `panel`.

FIELDWORK = config["fieldwork"]


rule fieldwork:
    """Measure how honest the estimate is, and how many labels `suggest` saves."""
    input:
        CATALOGUE.within("fieldwork").files,


# Set the estimate and the confidence beside the truth, on one scene.
use rule job as fieldwork_estimates with:
    input:
        scene=PANEL_SCENE,
    output:
        "results/cache/.fieldwork/{site}/estimates.pickle",
    log:
        "logs/fieldwork/{site}/estimates.log",
    params:
        call=call(
            "fieldwork.estimates.estimate_draws",
            lambda w: {"name": PANEL_SCENES[w.site]},
            seeds=list(range(FIELDWORK["estimate_seeds"])),
        ),


# Add labels in rounds, by each strategy, on one scene.
use rule fieldwork_estimates as fieldwork_curves with:
    output:
        "results/cache/.fieldwork/{site}/curves.pickle",
    log:
        "logs/fieldwork/{site}/curves.log",
    params:
        call=call(
            "fieldwork.curves.labelling_curves",
            lambda w: {"name": PANEL_SCENES[w.site]},
            seeds=list(range(FIELDWORK["curve_seeds"])),
            **pick(FIELDWORK, "random_labels", "chosen_labels"),
        ),


# Sum up the estimates.
use rule job as fieldwork_estimate_summary with:
    input:
        draws=expand(
            "results/cache/.fieldwork/{site}/estimates.pickle", site=PANEL_SCENES
        ),
    output:
        draws="results/fieldwork/draws.csv",
        estimates="results/fieldwork/estimates.csv",
        scenes="results/fieldwork/scenes.csv",
    log:
        "logs/fieldwork/estimates.log",
    params:
        call=call("fieldwork.estimates.summarise_estimates"),


# Sum up the curves.
use rule job as fieldwork_curve_summary with:
    input:
        draws=expand("results/cache/.fieldwork/{site}/curves.pickle", site=PANEL_SCENES),
    output:
        curves="results/fieldwork/curves.csv",
        savings="results/fieldwork/savings.csv",
    log:
        "logs/fieldwork/curves.log",
    params:
        call=call("fieldwork.curves.summarise_curves"),
