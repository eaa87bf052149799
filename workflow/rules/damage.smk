# The damage in the distributed Indian Pines cube. These rules load both cubes themselves, so that
# they say the same whichever scene or cube the config gives the papers.

DAMAGE_SEEDS = list(range(config["first_seed"], config["first_seed"] + 5))[
    : config["seeds"]
]


# Count the cube's bytes, its damaged values by band, and its principal components.
use rule job as damage with:
    output:
        bytes="results/jimenez/damage.csv",
        bands="results/jimenez/damage_bands.csv",
        components="results/jimenez/damage_components.csv",
    log:
        "logs/jimenez/damage.log",
    params:
        call=call("damage.measures.evidence"),


# Score an SVM, a random forest, LDA and QDA on both cubes.
use rule job as damage_classifiers with:
    output:
        "results/jimenez/damage_classifiers.csv",
    log:
        "logs/jimenez/damage_classifiers.log",
    params:
        call=call("damage.measures.classifiers", seeds=DAMAGE_SEEDS),


# Test whether the damage misleads projection pursuit's choice of features.
use rule job as damage_mechanism with:
    output:
        "results/jimenez/damage_mechanism.csv",
    log:
        "logs/jimenez/damage_mechanism.log",
    params:
        call=call(
            "damage.measures.mechanism",
            seeds=DAMAGE_SEEDS,
            n_features=config["n_features"],
        ),
