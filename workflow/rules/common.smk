import re
import sys

from hyperpursuit.replication.aviris.records import FIXED, REPAIRED
from hyperpursuit.workflow.catalogue import data_of, key_of, load_catalogue
from hyperpursuit.workflow.config import validate
from hyperpursuit.workflow.dependencies import fingerprint, module_files
from hyperpursuit.workflow.lock import lock_folder
from hyperpursuit.workflow.provenance import provenance
from hyperpursuit.workflow.plan import EXPERIMENTS, Plan


def or_stop(function, *arguments):
    """Call a function; show its complaint about the user's input without a traceback."""
    try:
        return function(*arguments)
    except ValueError as error:
        sys.exit(f"Error: {error}")


or_stop(validate, config, ROOT / "workflow" / "config.schema.yaml")

ENVIRONMENT = str(ROOT / "environment.yml")
PLAN = Plan(config)
CATALOGUE = load_catalogue(ROOT / "workflow" / "outputs.yaml", config)
PRESENTED = [
    f"results/{key}.{suffix}"
    for key, output in CATALOGUE.items()
    for suffix in output.formats
]
SCENE_FOLDERS = {
    "jimenez" if scene == config["paper_scene"] else f"scenes/{scene}": scene
    for scene in config["scenes"]
}
TABLES = sorted(
    {f"results/{name}.csv" for item in CATALOGUE.items() for name in data_of(*item)}
    | {f"results/{folder}/pursuit_groups.csv" for folder in SCENE_FOLDERS}
)
CHECKED = [*TABLES, "results/claims.csv"]
PAPERS = ["haralick", "jimenez"]
NOTEBOOKS = [f"results/notebooks/{paper}.html" for paper in PAPERS]
README_FIGURES = ["fig18", "fig18_repaired", "training_size"]
LOCKS = []


def one_of(names):
    return "|".join(map(re.escape, names))


wildcard_constraints:
    scene=one_of(config["scenes"]),
    folder=one_of(SCENE_FOLDERS),
    experiment="1|2",
    family="direct|pursuit",
    choice=r"[\w.=-]+",
    train=r"\d+",


def hold_lock():
    LOCKS.append(or_stop(lock_folder, Path(".snakemake")))


def code_of(script, *modules):
    """A digest of a script and all the library code it runs. As a param, it triggers reruns."""
    files = [file for name in modules for file in module_files(f"hyperpursuit.{name}")]
    return fingerprint(ROOT / script, *files)


def call(function, script="scripts/compute.py", **settings):
    """Describe a call of the library: its function, its settings and the code behind it."""
    return {
        "function": function,
        "settings": settings,
        "code": code_of(script, function),
    }


def pick(*keys, section=config):
    return {key: section[key] for key in keys}


def haralick_call(function, section):
    shared = pick("shapes", "r0", section=config["haralick"])
    return call(
        f"replication.haralick.{function}", **shared, **config["haralick"][section]
    )


def scene_of(wildcards):
    return wildcards.get("scene") or SCENE_FOLDERS[wildcards.folder]


def cached(name):
    """An input function for a file in the cache of the scene that a job is about."""
    return lambda w: f"results/cache/{scene_of(w)}/{name.format(**w)}.pickle"


def cached_each(*names):
    return lambda w: [cached(name)(w) for name in names]


def both_experiments(name):
    return cached_each(*(f"experiment{number}/{name}" for number in EXPERIMENTS))


def both_families(number, stage, choice=FIXED):
    return cached_each(
        *(
            f"experiment{number}/{choice}/{family}_{stage}"
            for family in ("direct", "pursuit")
        )
    )


def scene_of_run(w):
    return cached("repaired" if w.choice == REPAIRED else "scene")(w)


def each_run(family, stage, changing=("direct", "pursuit")):
    """An input function for one family's fits or scores in every run of the choices study."""

    def files(w):
        runs = [
            (run["experiment"], run["choice"])
            for run in PLAN.runs(scene_of(w), changing)
        ]
        names = [
            f"experiment{n}/{PLAN.source(n, family, c)}/{family}_{stage}"
            for n, c in runs
        ]
        return cached_each(*names)(w)

    return files


def each_training_size(w):
    return [
        cached(f"experiment{number}/size{train}")(w)
        for number in EXPERIMENTS
        for train in PLAN.experiment(scene_of(w), number)["training_sizes"]
    ]


def fit_call(w):
    file = {"direct": "chains", "pursuit": "pursuit_chains"}[w.family]
    return call(
        f"replication.aviris.{file}.fit_{w.family}",
        seeds=PLAN.seeds_of(w.choice),
        **PLAN.fit(w.experiment, w.family, w.choice),
    )


def shown_tables(w):
    return [f"results/{name}.csv" for name in data_of(w.key, CATALOGUE[w.key])]


def paper_of(w):
    return {"haralick": "Haralick (1977)", "jimenez": "Jimenez & Landgrebe (1998)"}.get(
        Path(w.key).parent.as_posix(), "Other scenes"
    )


def of_papers(paths):
    """Leave out the files of scenes other than the paper's."""
    return [path for path in paths if not path.startswith("results/scenes/")]


def from_classifiers():
    """The tables whose accuracies count pixels, where one pixel can tip on rounding."""
    names = [key for key, output in CATALOGUE.items() if output.counts_pixels]
    return [f"{name}.csv" for name in [*names, "claims"]]


def notebook_inputs(w):
    """The ledger, and every table and picture in the paper's folder."""
    own = [
        path for path in [*TABLES, *PRESENTED] if path.startswith(f"results/{w.paper}/")
    ]
    return [
        "results/claims.csv",
        *(path for path in own if path.endswith((".csv", ".png"))),
    ]
