# `auto` against eight baselines on six real scenes. This target alone downloads files.

import yaml

from hyperpursuit.studies.panel.scenes import SCENES

SOURCES = yaml.safe_load((ROOT / "workflow" / "panel_sources.yaml").read_bytes())
PANEL = config["panel"]
PANEL_SCENES = {name.lower().replace(" ", "_"): name for name in SCENES}
PANEL_SCENE = "results/cache/.panel/{site}/scene.pickle"


panel_draws = lambda w: {
    "name": PANEL_SCENES[w.site],
    "protocols": ["points", "patches"],
    "seeds": list(range(PANEL["first_seed"], PANEL["first_seed"] + PANEL["seeds"])),
}


wildcard_constraints:
    site=one_of(PANEL_SCENES),


rule panel:
    """Compare `auto` with eight baselines, DA and PPDA on six real scenes."""
    input:
        CATALOGUE.within("panel").files,
        "results/panel/report.html",


# Load a scene from the config's folder, or download its files.
use rule job as panel_scene with:
    output:
        PANEL_SCENE,
    log:
        "logs/panel/{site}/scene.log",
    params:
        call=call(
            "panel.sources.fetched_scene",
            lambda w: {
                "name": PANEL_SCENES[w.site],
                "source": SOURCES.get(PANEL_SCENES[w.site], {}),
            },
            folder=PANEL["folder"] or "results/cache/.panel/files",
            download=not PANEL["folder"],
        ),


# Run the baselines on one scene.
use rule job as panel_baselines with:
    input:
        scene=PANEL_SCENE,
    output:
        "results/cache/.panel/{site}/baselines.pickle",
    log:
        "logs/panel/{site}/baselines.log",
    params:
        call=call("panel.baseline_draws.baseline_draws", panel_draws),


# Run DA and PPDA on the same pixels.
use rule panel_baselines as panel_chains with:
    output:
        "results/cache/.panel/{site}/chains.pickle",
    log:
        "logs/panel/{site}/chains.log",
    params:
        call=call("panel.ours.chain_draws", panel_draws),


# Run `auto` on the same pixels.
use rule panel_baselines as panel_auto with:
    output:
        "results/cache/.panel/{site}/auto.pickle",
    log:
        "logs/panel/{site}/auto.log",
    params:
        call=call("panel.ours.auto_draws", panel_draws),


# Leave out each class in turn.
use rule panel_baselines as panel_novelty with:
    output:
        "results/cache/.panel/{site}/novelty.pickle",
    log:
        "logs/panel/{site}/novelty.log",
    params:
        call=call("panel.ours.novelty_draws", panel_draws),


# Apply a model to a part of its scene, after simulated changes of light and calibration.
use rule panel_baselines as panel_dates with:
    output:
        "results/cache/.panel/{site}/dates.pickle",
    log:
        "logs/panel/{site}/dates.log",
    params:
        call=call(
            "panel.dates.other_dates",
            lambda w: {
                "name": PANEL_SCENES[w.site],
                "seeds": panel_draws(w)["seeds"][:3],
            },
        ),


# Average those over the seeds.
use rule job as dates with:
    input:
        draws=expand("results/cache/.panel/{site}/dates.pickle", site=PANEL_SCENES),
    output:
        "results/panel/dates.csv",
    log:
        "logs/panel/dates.log",
    params:
        call=call("panel.dates.mean_accuracies"),


# Sum up the panel.
use rule job as panel_summary with:
    input:
        accuracies=expand(
            "results/cache/.panel/{site}/{side}.pickle",
            site=PANEL_SCENES,
            side=["auto", "baselines", "chains"],
        ),
        novelty=expand("results/cache/.panel/{site}/novelty.pickle", site=PANEL_SCENES),
    output:
        **{
            name: f"results/panel/{name}.csv"
            for name in ["draws", "means", "cases", "ratios", "chains", "novelty"]
        },
    log:
        "logs/panel/summary.log",
    params:
        call=call("panel.summary.summarise_panel"),
