"""Which scenes a campaign has, and what each of its jobs depends on."""

import glob
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from hyperpursuit.errors import InputError
from hyperpursuit.io.atomic import distinct_names


class Campaign:
    """The config's section `maps`. No file is touched until a job of the campaign is planned."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self._options = {k: v for k, v in config.items() if k not in ("scenes", "model", "train")}
        self._patterns, self.train = _listed(config.get("scenes")), _listed(config.get("train"))
        self._stored, self._mask = _listed(config.get("model")), _listed(config.get("mask"))
        self.model = config.get("model", "results/maps/model.npz")

    def names(self) -> list[str]:
        return list(self._scenes)

    def fit_settings(self) -> dict[str, Any]:
        return {"scenes": self._labelled, "train": self.train, "options": self._options}

    def fit_files(self) -> list[Path]:
        return [*map(Path, [*self._labelled.values(), *self.train, *self._mask])]

    def scene_settings(self, name: str) -> dict[str, Any]:
        settings = {"scene": self._scenes[name], "folder": f"results/maps/scenes/{name}"}
        return settings | {"options": self._options} | ({} if self.train else {"model": self.model})

    def scene_files(self, name: str) -> list[Path]:
        return [*map(Path, [self._scenes[name], *self._stored, *self._mask])]

    @cached_property
    def _scenes(self) -> dict[str, str]:
        if not self._patterns or bool(self.train) == bool(self._stored):
            raise InputError("Give maps.scenes, and either maps.model or maps.train, in a config.")
        paths: list[str] = []
        for pattern in self._patterns:
            found = [pattern] if Path(pattern).exists() else glob.glob(pattern, recursive=True)  # noqa: PTH207  # It may be absolute.
            if not found and glob.escape(pattern) != pattern:
                raise InputError(f"maps.scenes: no file matches {pattern}. Check the pattern.")
            paths += sorted(found) or [pattern]
        paths = list(dict.fromkeys(paths))
        # A name becomes a wildcard, and so part of a command on a cluster.
        names = distinct_names([re.sub(r"[^\w./\\-]", "_", path) for path in paths])
        return dict(zip(names, paths, strict=True))

    @cached_property
    def _labelled(self) -> dict[str, str]:
        from hyperpursuit.studies.campaign.jobs import labelled_scenes  # Slow to import.

        return labelled_scenes(self._scenes, self.train, self._options)


def _listed(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else value or []
