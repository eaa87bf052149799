"""Turn the config into the settings of each job on a scene."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

Config = dict[str, Any]  # Not that of runner.config, whose jsonschema would slow every job.

EXPERIMENTS = (1, 2)
# Where an experiment has the first split, that is our best reading of the paper; else the second.
SPLITS = ("within", "fields", "random")
# The run whose choices were fixed in advance, and the same run on the cube as distributed.
FIXED, DAMAGED = "fixed", "damaged"
# What any other run changes: something that the paper leaves open, or that it does not mention.
OPEN_CHOICE, BASELINE = "open choice", "modern baseline"
# In place of a number of features: as many as a method finds informative.
REDUCED = "reduced"
# Experiment 1 shows both methods, in full and reduced; Experiment 2 only DA, reduced.
_CHAINS = {
    1: {"methods": ["DB", "DA"], "keep_all": True},
    2: {"methods": ["DA"], "keep_all": False},
}
_FAMILIES = ("direct", "pursuit")
_OWN_FILES = ("cube", "labels", "mask")
_OWN_TRAINING = 50
_PURSUIT_CHOICES = ("candidates", "search", "refine")


def role_of(choice: str) -> str:
    if "=" not in choice:
        return choice
    return BASELINE if choice.startswith("shrinkage=") else OPEN_CHOICE


def choice_name(choice: str) -> str:
    """Put a run's name, such as "shrinkage=0.1", into words."""
    name, _, value = choice.partition("=")
    if name == "shrinkage":
        return f"{100 * float(value):g}% shrinkage"
    if name == "refine":
        return "refined weights" if value == "true" else "unrefined weights"
    return f"{value.replace('_', ' ')} {name}" if value else "main run"


class Plan:
    """The runs of one config: the fixed choices, and each alternative tried alone."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.own_scenes = [name for name, scene in config["scenes"].items() if "files" not in scene]
        # Each scene, by its folder under results/.
        self.folders = {
            "jimenez" if name == config["paper_scene"] else f"scenes/{name}": name
            for name in config["scenes"]
        }
        self.seeds = list(range(config["first_seed"], config["first_seed"] + config["seeds"]))
        self.study_seeds = self.seeds[: config["study_seeds"]]
        self._alternatives = {
            f"{name}={str(value).lower()}": config["choices"] | {name: value}
            for name, values in config["alternatives"].items()
            for value in values
        }
        self._choices = {FIXED: config["choices"], DAMAGED: config["choices"]} | self._alternatives

    def draws_of(self, choice: str) -> Config:
        """Return which draws a run fits, or one of its batches, such as "fixed@2"."""
        seeds = self.study_seeds if choice in self._alternatives else self.seeds
        if "@" in choice:
            seeds = self._batches(self.seeds)[int(choice.partition("@")[2])]
        return {"seeds": seeds, "all_splits": role_of(choice) != OPEN_CHOICE}

    def batch_names(self, choice: str) -> list[str]:
        """Return the batches of a run with all the seeds, or nothing if one job takes them."""
        count = len(self._batches(self.seeds))
        return [f"{choice}@{batch}" for batch in range(count) if count > 1]

    def contests(self) -> dict[tuple[str, str, str], Config]:
        """Return the settings of each job of the comparison, by case, split and batch."""
        own, guard = self._config["comparison"], self._config["guard"]
        seeds = list(range(own["first_seed"], own["first_seed"] + own["seeds"]))
        return {
            (str(place), split, str(batch)): {
                "case": case, "split": split, "seeds": some, "guard": guard,
            }
            for place, case in enumerate(own["cases"])
            for split in ("fields", "random")
            for batch, some in enumerate(self._batches(seeds))
        }  # fmt: skip

    def _batches(self, seeds: list[int]) -> list[list[int]]:
        size = self._config["seeds_per_job"]
        return [seeds[start : start + size] for start in range(0, len(seeds), size)]

    def user_files(self, scene: str) -> list[Path]:
        """Return the files that the config names for a scene, except those inside a package."""
        entry = self._config["scenes"][scene]
        if "files" in entry:
            paths = [file["path"] for file in entry["files"].values() if "package" not in file]
            return [Path(path).expanduser() for path in [*paths, entry.get("original")] if path]
        return [Path(entry[key]).expanduser() for key in _OWN_FILES if key in entry]

    def own_settings(self, scene: str) -> Config:
        """Return the settings that read a user's scene."""
        entry = self._config["scenes"][scene]
        paths = dict(zip(_OWN_FILES, map(str, self.user_files(scene)), strict=False))
        return {key: value for key, value in entry.items() if key != "train"} | paths

    def cube_of(self, choice: str) -> str:
        """Return the name, in the cache, of the scene that a run uses."""
        return "distributed" if choice.startswith(DAMAGED) else "scene"

    def example_classes(self) -> list[Config]:
        """The example has few labels: the classes of Experiment 1, with 30 pixels each."""
        classes = self.experiment(self._config["paper_scene"], 1)["classes"]
        return [entry | {"train": min(entry["train"], 30)} for entry in classes]

    def experiment(self, scene: str, number: int | str) -> Config:
        return self._config["scenes"][scene][f"experiment{number}"]

    def draws(self, scene: str, number: int | str, study: bool = False) -> dict[str, Any]:
        """Return the settings that draw an experiment's training and test pixels."""
        if scene in self.own_scenes:
            counts = {"per_class": self._config["scenes"][scene].get("train", _OWN_TRAINING)}
        else:
            counts = {"classes": self.experiment(scene, number)["classes"]}
        return counts | {
            "seeds": self.study_seeds if study else self.seeds,
            "guard": self._config["guard"],
        }

    def extraction(self, choice: str = FIXED) -> dict[str, Any]:
        """Return the settings that DA and DBFE take in every experiment."""
        shared = {key: self._config[key] for key in ("n_features", "eigenvalue_share")}
        return shared | {"shrinkage": self._choices[choice]["shrinkage"]}

    def pursuit(self, choice: str = FIXED) -> dict[str, Any]:
        return {key: self._choices[choice][key] for key in _PURSUIT_CHOICES}

    def fit(self, number: int | str, family: str, choice: str, scene: str = "") -> dict[str, Any]:
        """Return just the settings that the "direct" or the "pursuit" chains depend on."""
        choice = choice.partition("@")[0]
        if family == "pursuit" and role_of(choice) == BASELINE:
            choice = FIXED  # The baseline is what projection pursuit is held against.
        settings = _CHAINS[int(number)] | self.extraction(choice)
        if scene in self.own_scenes:
            settings |= {"keep_all": False, "rescue_shrinkage": self._config["control_shrinkage"]}
        if family == "pursuit":
            # Its second stage keeps every feature or none past the rank: completion is moot.
            return settings | {"pursuit": self.pursuit(choice)}
        if settings["keep_all"]:
            settings["completion"] = self._choices[choice]["completion"]
        return settings

    def runs(
        self, scene: str, families: Sequence[str] = _FAMILIES, damaged: bool = False
    ) -> dict[str, Config]:
        """Return the fixed runs and those that differ, or else the runs on the damaged cube.

        A key starts the names of a run's fits and scores in the cache. Its value names the run in
        a table.
        """
        return {
            f"experiment{n}/{choice}/{family}": {
                "experiment": n,
                "classes": len(self.experiment(scene, n)["classes"]),
                "choice": choice,
            }
            for n in EXPERIMENTS
            for choice in ([DAMAGED] if damaged else [FIXED, *self._alternatives])
            for family in families
            if "=" not in choice or self.fit(n, family, choice) != self.fit(n, family, FIXED)
        }
