import re
import sys
from functools import partial

from hyperpursuit.errors import InputError
from hyperpursuit.studies.jimenez.plan import DAMAGED, EXPERIMENTS, FIXED, Plan
from hyperpursuit.studies.campaign.plan import Campaign
from hyperpursuit.studies.runner.calls import (
    content_digests,
    describe_call,
    fingerprint,
)
from hyperpursuit.studies.runner.catalogue import load_catalogue
from hyperpursuit.studies.runner.config import validate
from hyperpursuit.studies.runner.run import lock_folder, prepare_jobs, provenance


def or_stop(function, *arguments):
    """Call a function; show its complaint about the user's input without a traceback."""
    try:
        return function(*arguments)
    except InputError as error:
        sys.exit(f"Error: {error}")


or_stop(validate, config, ROOT / "workflow" / "config.schema.yaml")
prepare_jobs(ROOT)

PLAN = Plan(config)
CATALOGUE = load_catalogue(ROOT / "workflow" / "outputs.yaml", config)
PAPERS = CATALOGUE.within("haralick", "jimenez")
PAPER_SCENE = f"results/cache/{config['paper_scene']}/scene.pickle"
LOCKS = []

# call("module.function", **settings) names what scripts/compute.py runs.
call = partial(describe_call, ROOT / "scripts" / "compute.py")


def pick(section, *keys):
    return {key: section[key] for key in keys if key in section}


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def scene_of(w):
    return w.get("scene") or PLAN.folders.get(w.get("folder"))


def cached(names):
    """An input function for files in the cache of a job's scene: a name, a list, or a function."""
    path = lambda w, name: f"results/cache/{scene_of(w)}/{name.format(**w)}.pickle"
    paths = lambda w, found: (
        path(w, found) if isinstance(found, str) else [path(w, name) for name in found]
    )
    return lambda w: paths(w, names(w) if callable(names) else names)


def each_run(stage, **which):
    """An input function for the "fits" or the "scores" of the runs that `PLAN.runs` lists."""
    return cached(
        lambda w: [f"{run}_{stage}" for run in PLAN.runs(scene_of(w), **which)]
    )


def run_names(**which):
    return lambda w: {"runs": list(PLAN.runs(scene_of(w), **which).values())}


def shown(path):
    """List an output of workflow/outputs.yaml in Snakemake's own report."""
    return report(
        path,
        caption="../report/caption.rst",
        category=lambda w: w.key.rpartition("/")[0],
        labels=lambda w: {"Title": CATALOGUE[w.key].title},
    )


def reference(key):
    return str(ROOT / "results" / "expected" / f"{key}.csv")


wildcard_constraints:
    scene=one_of(config["scenes"]),
    folder=one_of(PLAN.folders),
    experiment="1|2",
    family="direct|pursuit",
    choice=r"[\w.=@-]+",
    train=r"\d+",
