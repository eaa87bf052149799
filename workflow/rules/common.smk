import glob
import re
import shlex
import sys

from hyperpursuit.replication.aviris.records import FIXED, REPAIRED
from hyperpursuit.report.catalogue import data_of, load_catalogue
from hyperpursuit.workflow.config import validate
from hyperpursuit.workflow.dependencies import fingerprint, module_files
from hyperpursuit.workflow.files import key_of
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

# Snakemake puts this path into shell commands unquoted, which fails in a folder with a space.
sys.executable = shlex.quote(sys.executable)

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
    | {
        f"results/{folder}/pursuit_groups.csv"
        for folder, scene in SCENE_FOLDERS.items()
        if scene not in PLAN.own_scenes
    }
)
PAPERS = ["haralick", "jimenez"]
NOTEBOOKS = [f"results/notebooks/{paper}.html" for paper in PAPERS]
README_FIGURES = [
    "jimenez/fig18",
    "jimenez/fig18_repaired",
    "jimenez/training_size",
    "comparison/maps",
    "comparison/ablation",
]
EXAMPLE = expand(
    "results/example/{name}",
    name=[
        "scene.tif",
        "train.tif",
        "train.tif.aux.xml",
        "test.tif",
        "test.tif.aux.xml",
    ],
)
CONTESTS = PLAN.contests()
COMPARISON_TABLES = ["draws", "means", "ratios", "gains", "ablation", "maps"]
REPORT_TITLES = {"comparison": "auto against its peers"} | {
    folder: f"The paper's comparison on {scene}"
    for folder, scene in SCENE_FOLDERS.items()
    if folder != "jimenez"
}
SCENE_REPORTS = [
    f"results/{folder}/report.html" for folder in SCENE_FOLDERS if folder != "jimenez"
]
LOCKS = []


def in_folder(folder, paths):
    return [path for path in paths if path.startswith(f"results/{folder}/")]


def of_papers(paths):
    return [path for paper in PAPERS for path in in_folder(paper, paths)]


CHECKED = [*of_papers(TABLES), *in_folder("comparison", TABLES), "results/claims.csv"]


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    scene=one_of(config["scenes"]),
    folder=one_of(SCENE_FOLDERS),
    experiment="1|2",
    family="direct|pursuit",
    choice=r"[\w.=@-]+",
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
    return cached("repaired" if w.choice.startswith(REPAIRED) else "scene")(w)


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
        **PLAN.fit(w.experiment, w.family, w.choice, w.scene),
    )


def shown_tables(w):
    return [f"results/{name}.csv" for name in data_of(w.key, CATALOGUE[w.key])]


def paper_of(w):
    return {"haralick": "Haralick (1977)", "jimenez": "Jimenez & Landgrebe (1998)"}.get(
        Path(w.key).parent.as_posix(), "Beyond the papers"
    )


def pictures(paths):
    return [path for path in paths if path.endswith(".png")]


def reference(path):
    return str(ROOT / "results" / "expected" / Path(path).relative_to("results"))


def reference_pictures():
    keys = map(key_of, pictures(in_folder("comparison", PRESENTED)))
    return [f"results/cache/.references/{key}.png" for key in keys]


def entries(*folders):
    return {
        key: output._asdict()
        for key, output in CATALOGUE.items()
        if key.rpartition("/")[0] in folders
    }


def plot_call(w):
    return call(f"plots.{CATALOGUE[w.key].plot}", "scripts/plot.py")


def own_files(w):
    """A scene's two files, and the companions that hold their pixels, names or attributes."""
    named = [Path(PLAN.own_files(w.scene)[key]) for key in ("cube", "labels")]
    for path in named:
        if not path.exists() and str(path) not in EXAMPLE:
            sys.exit(f"Error: scenes.{w.scene}: {path.absolute()} does not exist.")
    stems = [
        (path.parent, glob.escape(path.stem))
        for path in named
        if str(path) not in EXAMPLE
    ]
    beside = [
        file
        for folder, stem in stems
        for file in [*folder.glob(stem), *folder.glob(f"{stem}.*")]
    ]
    return sorted({str(path) for path in [*named, *filter(Path.is_file, beside)]})


def study_call(scene, module, function, **settings):
    """Call a function for a scene with listed classes, or its twin that counts them itself."""
    own = scene in PLAN.own_scenes
    name = f"own_classes.{function}_own" if own else f"{module}.{function}"
    return call(f"replication.aviris.{name}", **settings)


def memory(w, input):
    """Megabytes for a job that may hold a whole scene, and a few maps of it."""
    scene = w.get("scene") or SCENE_FOLDERS.get(w.get("folder"))
    return 1000 + (int(8 * input.size_mb) if scene in PLAN.own_scenes else 0)


def from_classifiers():
    """The tables whose accuracies count pixels, where one pixel can tip on rounding."""
    names = [key for key, output in CATALOGUE.items() if output.counts_pixels]
    return [f"{name}.csv" for name in [*names, "claims", "comparison/draws"]]


def notebook_inputs(w):
    """The ledger, and every table and picture in the paper's folder."""
    own = [
        path for path in [*TABLES, *PRESENTED] if path.startswith(f"results/{w.paper}/")
    ]
    return [
        "results/claims.csv",
        *(path for path in own if path.endswith((".csv", ".png"))),
    ]
