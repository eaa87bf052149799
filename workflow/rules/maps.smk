# A campaign: the target `maps`. The content of the user's files decides on a rerun, not their dates.

CAMPAIGN = Campaign(config["maps"])


# Fit one model to the labels in all the scenes.
use rule job as maps_fit with:
    output:
        model="results/maps/model.npz",
        labels="results/cache/maps/labels.pickle",
    log:
        "logs/maps/fit.log",
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        call=call("campaign.jobs.fit", lambda w: or_stop(CAMPAIGN.fit_settings)),
        content=lambda w: content_digests(*or_stop(CAMPAIGN.fit_files)),


# Map one scene. A scene that cannot be used gets a summary that says why, so that the rest go on.
use rule job as maps_scene with:
    input:
        unpack(lambda w: dict(rules.maps_fit.output.items()) if CAMPAIGN.train else {}),
    output:
        directory("results/maps/scenes/{name}"),
    log:
        "logs/maps/scenes/{name}.log",
    resources:
        mem_mb=1500,
        runtime=120,
    params:
        call=call("campaign.jobs.map_one", lambda w: CAMPAIGN.scene_settings(w.name)),
        content=lambda w: content_digests(*CAMPAIGN.scene_files(w.name)),


# Gather the maps into one table of areas and one mosaic.
use rule job as maps_gather with:
    input:
        folders=lambda w: expand(
            "results/maps/scenes/{name}", name=or_stop(CAMPAIGN.names)
        ),
    output:
        areas="results/maps/areas.csv",
        mosaic="results/maps/mosaic.vrt",
        faults="results/maps/faults.txt",
    log:
        "logs/maps/gather.log",
    params:
        call=call("campaign.jobs.gather", model=CAMPAIGN.model, root="results/maps"),


# Map every scene of `maps` in the config, and then name those that failed.
use rule job as maps with:
    input:
        faults=rules.maps_gather.output.faults,
    log:
        "logs/maps/maps.log",
    params:
        call=call("campaign.jobs.conclude"),


localrules:
    maps,
