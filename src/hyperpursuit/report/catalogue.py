"""The list of figures and tables, with their captions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from jinja2 import StrictUndefined, Template


class Output(NamedTuple):
    """A figure if it names a `plot` function, else a table. See workflow/outputs.yaml."""

    title: str
    caption: str
    plot: str | None = None
    data: Sequence[str] | None = None
    headings: Mapping[str, str] = {}
    math: Sequence[str] = ()
    number_format: str = ".5g"
    counts_pixels: bool = False

    @property
    def layout(self) -> dict[str, Any]:
        """The arguments that typeset a table."""
        return {"headings": self.headings, "math": self.math, "number_format": self.number_format}

    @property
    def formats(self) -> tuple[str, ...]:
        return ("png", "pdf") if self.plot else ("md", "tex")


def load_catalogue(file: Path, config: Mapping[str, Any]) -> dict[str, Output]:
    """Return every output of this config, keyed by its path under results/, less the suffix."""
    text = Template(file.read_text(encoding="utf-8"), undefined=StrictUndefined).render(config)
    groups = yaml.safe_load(text)
    folders = {"haralick": groups["haralick"], "jimenez": groups["jimenez"] | groups["scene"]}
    folders |= {name: groups[name] for name in ("comparison", "benchmark")}
    folders |= {
        f"scenes/{name}": groups["scene" if "files" in scene else "own_scene"]
        for name, scene in config["scenes"].items()
        if name != config["paper_scene"]
    }
    return {
        f"{folder}/{name}": Output(**entry)
        for folder, entries in folders.items()
        for name, entry in entries.items()
    }


def data_of(key: str, output: Output) -> list[str]:
    """Return the keys of the CSV files that an output shows."""
    folder = key.rpartition("/")[0]
    return [key] if output.data is None else [f"{folder}/{name}" for name in output.data]
